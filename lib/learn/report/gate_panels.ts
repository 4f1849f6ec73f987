import { counted, shorten } from "../../platform/text.ts";
import type { LoggedEvent } from "../../state/events.ts";
import { withCommas } from "../health/actions.ts";
import { regressionsIn } from "../regressions.ts";
import { withCode } from "./drift_panels.ts";
import { type Content, legend, type Markup, markup, more, nothingYet, panel, table } from "./html.ts";
import { bucketsOf, chart, heightOf, timeLabel } from "./time_axis.ts";

/** From the bottom of a bar to its top. A stop that changed nothing was not judged, and is left out. */
const OUTCOMES: readonly (readonly [LoggedEvent["decision"], tone: string, label: string])[] = [
  ["let-go", "bad", "Let go"],
  ["blocked", "warn", "Blocked"],
  ["fixed", "good", "Fixed"],
  ["unverified", "unknown", "Unverified"],
  ["passed", "quiet", "Passed"],
];
const MAX_STEPS = 8;
const MAX_CAUSES = 5;
const MAX_LATEST = 25;

export function judgedStops(events: readonly LoggedEvent[]): LoggedEvent[] {
  return events.filter(({ decision }) => OUTCOMES.some(([outcome]) => outcome === decision));
}

export function countOf(stops: readonly LoggedEvent[], wanted: LoggedEvent["decision"]): number {
  return stops.filter(({ decision }) => decision === wanted).length;
}

/** A round number at or above `count`, whose half is whole. */
function ceilingOf(count: number): number {
  const step = Math.max(2, 10 ** Math.floor(Math.log10(count / 2)));
  return Math.ceil(count / step) * step;
}

export function timelinePanel(stops: readonly LoggedEvent[]): Markup {
  const [id, title] = ["timeline", "Stop gate"];
  if (stops.length === 0) {
    return panel(
      id,
      title,
      "What happened when an agent said it was done",
      nothingYet("No stop was checked yet. Install the gate with", "cai setup"),
    );
  }
  const buckets = bucketsOf(stops);
  const max = ceilingOf(Math.max(...buckets.all.map(({ items }) => items.length)));
  const bars = buckets.all.filter(({ items }) => items.length > 0).map(({ items, x, label }) => {
    const parts = OUTCOMES.map(([outcome, tone, name]) => ({ tone, name, count: countOf(items, outcome) })).filter((
      { count },
    ) => count);
    let below = 0;
    const rects = parts.map(({ tone, count }) => {
      const [bottom, top] = [heightOf(below, max), heightOf(below += count, max)];
      return markup`<rect class="${tone}" x="${x + buckets.width * 0.12}" y="${top}" width="${
        buckets.width * 0.76
      }" height="${bottom - top}"/>`;
    });
    return markup`<g><title>${label}: ${
      parts.map(({ name, count }) => `${count} ${name.toLowerCase()}`).join(", ")
    }</title>${rects}</g>`;
  });
  const totals = OUTCOMES.map(([outcome, tone, label]) =>
    [tone, markup`${label} <b>${withCommas(countOf(stops, outcome))}</b>`] as const
  );
  return panel(id, title, `What happened when an agent said it was done, ${buckets.unit}`, [
    chart("The stop gate's decisions over time", buckets, max, bars),
    legend(totals),
  ]);
}

function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(ms < 100_000 ? 1 : 0)} s`;
}

export function stepsPanel(stops: readonly LoggedEvent[]): Markup {
  const runs = stops.flatMap(({ steps }) => steps ?? []).filter(({ durationMs }) => durationMs > 0);
  const steps = [...Map.groupBy(runs, ({ name }) => name)].map(([name, own]) => {
    const times = own.map(({ durationMs }) => durationMs).sort((a, b) => a - b);
    const at = (share: number): number => times[Math.ceil(share * times.length) - 1]!;
    return { name, runs: own.length, median: at(0.5), slow: at(0.95) };
  }).sort((a, b) => b.median - a.median);
  const max = steps.slice(0, MAX_STEPS).reduce((most, { slow }) => Math.max(most, slow), 0);
  const rows = steps.slice(0, MAX_STEPS).map(({ name, runs, median, slow }) => [
    markup`<span class="path">${name}</span>`,
    markup`<svg class="bar accent" aria-hidden="true"><rect class="faint" width="${100 * slow / max}%"/><rect width="${
      100 * median / max
    }%"/></svg>`,
    duration(median),
    duration(slow),
    withCommas(runs),
  ]);
  const body = rows.length > 0
    ? [table(["Step", "", ">Median", ">95%", ">Runs"], rows), more(steps.length, rows.length)]
    : nothingYet("No step has run at a stop yet. See the plan with", "cai verify --list");
  return panel("steps", "Step times", "How long an agent waits for each check", body);
}

export function causesPanel(stops: readonly LoggedEvent[]): Markup {
  const causes = regressionsIn(stops);
  const rows = causes.slice(0, MAX_CAUSES).map(({ step, rule, catches }) => [
    markup`<span class="path">${rule ?? step}</span>`,
    markup`<span class="soft">${withCode(shorten(catches.at(-1)!.message, 90))}</span>`,
    withCommas(catches.length),
  ]);
  const body = rows.length > 0
    ? [table(["Cause", "Latest", ">Turns"], rows), more(causes.length, rows.length)]
    : nothingYet("Nothing was blocked yet. Causes that repeat become rules with", "cai learn review");
  return panel("causes", "Why agents were sent back", "Counted once for each turn", body);
}

export function latestPanel(stops: readonly LoggedEvent[]): Content {
  const notable = stops.filter(({ decision }) => decision !== "passed");
  const rows = notable.slice(-MAX_LATEST).reverse().map(({ ts, decision, problems, detail }) => {
    const [, tone, label] = OUTCOMES.find(([outcome]) => outcome === decision)!;
    const [first, ...rest] = problems ?? [];
    const place = first?.file && markup`<span class="path">${first.file}${first.line ? `:${first.line}` : ""}</span> `;
    return [
      markup`<time>${timeLabel(ts)}</time>`,
      markup`<b class="pill ${tone}">${label}</b>`,
      [
        place,
        withCode(shorten(first?.message ?? detail ?? "", 200)),
        rest.length > 0 && ` (and ${counted(rest.length, "other")})`,
      ],
    ];
  });
  return rows.length > 0 &&
    markup`<details id="latest"><summary>The gate's latest ${counted(rows.length, "intervention")}</summary>${
      table(["Time", "Outcome", "Cause"], rows)
    }</details>`;
}
