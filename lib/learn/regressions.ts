// What the stop gate keeps sending the agent back for.
import { printable, shorten } from "../platform/text.ts";
import type { LoggedEvent } from "../state/events.ts";

export interface Regression {
  step: string;
  /** The tool's own name for the problem, if it gave one. */
  rule?: string;
  /** One for each turn in which it was caught, oldest first. Retries within a turn do not count again. */
  catches: { ts: number; text: string; message: string }[];
}

/** Messages that differ only in the names and numbers that they quote are about the same kind of mistake. */
function shapeOf(message: string): string {
  return message.replace(/'[^']*'|"[^"]*"|`[^`]*`|\d+/g, "_");
}

/** The most frequent first. */
export function regressionsIn(events: readonly LoggedEvent[]): Regression[] {
  const found = new Map<string, Regression>();
  const caughtThisTurn = new Map<string, Set<string>>();
  for (const { ts, session, decision, reentry, problems } of events) {
    if (decision === "error") continue;
    if (!reentry) caughtThisTurn.delete(session);
    if (decision !== "blocked") continue;
    const caught = caughtThisTurn.get(session) ?? new Set<string>();
    caughtThisTurn.set(session, caught);
    for (const { step, rule, file, line, message } of problems ?? []) {
      const key = JSON.stringify([step, rule ?? shapeOf(message)]);
      if (caught.has(key)) continue;
      caught.add(key);
      const regression = found.get(key) ?? { step, rule, catches: [] };
      found.set(key, regression);
      const said = shorten(printable(message), 160);
      regression.catches.push({ ts, message: said, text: file ? `${file}${line ? `:${line}` : ""}: ${said}` : said });
    }
  }
  return [...found.values()].sort((a, b) => b.catches.length - a.catches.length);
}

/** How a rule about it begins. The example that follows may change; this stays, and so makes the id. */
export function regressionLead({ step, rule, catches }: Regression): string {
  return `Do not introduce ${rule ?? `"${shapeOf(catches[0]!.message)}"`} (${step})`;
}

export function regressionText(regression: Regression): string {
  const lead = regressionLead(regression);
  return regression.rule ? `${lead}, as in: ${regression.catches[0]!.message}` : lead;
}
