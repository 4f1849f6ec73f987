// The report: one page without scripts. Its policy forbids every request, even if escaping were to fail.
import { VERSION } from "../../platform/distribution.ts";
import { basename } from "../../platform/paths.ts";
import { counted } from "../../platform/text.ts";
import { dateOf, isTime } from "../../platform/time.ts";
import type { Project } from "../../project/project.ts";
import { readDriftRuns } from "../../state/drift_history.ts";
import { type LoggedEvent, readEvents } from "../../state/events.ts";
import { withCommas } from "../health/actions.ts";
import { assessHealth, START_TOKEN_BUDGET } from "../health/health.ts";
import type { Survey } from "../health/survey.ts";
import type { Health } from "../health/types.ts";
import { findingsPanel, trendPanel } from "./drift_panels.ts";
import { causesPanel, countOf, judgedStops, latestPanel, stepsPanel, timelinePanel } from "./gate_panels.ts";
import { type Content, Markup, markup, toneOfScore } from "./html.ts";
import { documentsPanel, mapPanel } from "./map_panel.ts";
import { STYLE } from "./style.ts";

/** How every report begins, so that one is never written over a file of another kind. */
export const REPORT_START = '<!doctype html>\n<html lang="en" data-generator="cai report">';
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

interface Figure {
  value: string;
  unit: string;
  /** How full its bar is, from 0 to 1. */
  share: number;
  tone: string;
}

function tile(title: string, figure: Figure | false, note: string): Markup {
  const { value, unit, share, tone } = figure || { value: "–", unit: "", share: 0, tone: "quiet" };
  return markup`<div class="tile"><h2>${title}</h2><b>${value}<small>${unit}</small></b>
    <svg class="bar ${tone}" aria-hidden="true"><rect class="faint" width="100%"/><rect width="${
    100 * Math.min(1, share)
  }%"/></svg>
    <p>${note}</p></div>`;
}

function shareOf(part: number, whole: number): Figure | false {
  const share = part / whole;
  return whole > 0 &&
    { value: withCommas(part), unit: `of ${withCommas(whole)}`, share, tone: toneOfScore(100 * share) };
}

function tiles({ overallScore, drift, files, tokenBudget }: Health, stops: readonly LoggedEvent[]): Content {
  const { fresh = [], warn = [], stale = [] } = Object.groupBy(files, ({ status }) => status);
  const [fixed, letGo] = [countOf(stops, "fixed"), countOf(stops, "let-go")];
  const hasDocuments = files.length > 0;
  return [
    tile(
      "Drift score",
      hasDocuments &&
        { value: String(overallScore), unit: "of 100", share: overallScore / 100, tone: toneOfScore(overallScore) },
      hasDocuments
        ? `${counted(drift.errors, "error")}, ${counted(drift.warnings, "warning")}`
        : "No documents to check",
    ),
    tile("Fresh documents", shareOf(fresh.length, files.length), `${warn.length} aging, ${stale.length} stale`),
    tile(
      "Blocked turns that were fixed",
      shareOf(fixed, fixed + letGo),
      `${withCommas(letGo)} let go, ${withCommas(stops.length)} stops checked`,
    ),
    tile(
      "Loaded in every session",
      hasDocuments && {
        value: withCommas(tokenBudget.atStart),
        unit: "tokens",
        share: tokenBudget.atStart / (2 * START_TOKEN_BUDGET),
        tone: { ok: "good", warn: "warn", critical: "bad" }[tokenBudget.status],
      },
      `${withCommas(tokenBudget.total)} in all documents`,
    ),
  ];
}

function actionsPanel({ actions }: Health): Content {
  const items = actions.map(({ text, command }) =>
    markup`<li><span>${text}${command && markup` <code>${command}</code>`}</span></li>`
  );
  return items.length > 0 &&
    markup`<section id="actions"><h2>Most worth doing</h2><ol class="actions">${items}</ol></section>`;
}

export async function reportPage(project: Project, survey: Survey): Promise<string> {
  const { root } = project;
  const [health, status, now] = [await assessHealth(project, survey), await project.status(), Date.now()];
  const stops = judgedStops(readEvents(root));
  const runs = [...readDriftRuns(root).filter(({ ts }) => isTime(ts)), { ts: now, score: health.overallScore }];
  const name = basename(root);
  const version = [status?.branch, status?.head?.slice(0, 7), dateOf(now)].filter(Boolean).join(" · ");
  return REPORT_START + markup`
    <head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
    <title>${name}: cai report</title><style>${new Markup(STYLE)}</style></head>
    <body><main>
    <header><h1>${name}<small class="soft">cai report</small></h1><p class="soft">${version}</p></header>
    ${tiles(health, stops)}${actionsPanel(health)}
    ${trendPanel(runs)}${timelinePanel(stops)}${stepsPanel(stops)}${causesPanel(stops)}
    ${mapPanel(survey, health)}${findingsPanel(survey.drift.issues)}${documentsPanel(survey, health)}${
    latestPanel(stops)
  }
    <footer>Made by cai ${VERSION} from the repository and this machine's logs. Times are in UTC.</footer>
    </main></body></html>
  `.source;
}
