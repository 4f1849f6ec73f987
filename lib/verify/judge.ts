// Turns a step's run and its baselines into a report.
import { ancestorsOf } from "../platform/paths.ts";
import type { FileView } from "../project/ecosystems/ecosystem.ts";
import { inEvery } from "./baseline/base.ts";
import { compareFindings } from "./baseline/compare.ts";
import type { Edits } from "./baseline/edits.ts";
import type { Baseline } from "./baseline/measure.ts";
import { type Diagnostic, type Finding, toDiagnostic } from "./output/diagnostic.ts";
import { FAILURE_WORD } from "./output/formats.ts";
import { HIDDEN_UNTIL_FIXED, type LabelledDiagnostic, type StepReport } from "./report.ts";
import type { StepRun } from "./run/runner.ts";
import type { Scene } from "./scene.ts";
import type { Step } from "./step.ts";

/** Unread output is shown as its last lines, not as hundreds of diagnostics. */
const MAX_HINTS_SHOWN = 15;

export interface Past {
  baseline: Baseline;
  edits: Edits;
}

export function labelled(diagnostics: readonly Diagnostic[], label: LabelledDiagnostic["label"]): LabelledDiagnostic[] {
  return diagnostics.map((diagnostic) => ({ label, ...toDiagnostic(diagnostic) }));
}

export function skippedReport({ name, command, dir }: Step, reason: string): StepReport {
  return { name, command, cwd: dir, status: "skipped", durationMs: 0, reason, diagnostics: [] };
}

/** A finding is new only if it is new against every one of `pasts`. With none, all are new. */
export async function judgeStep(
  step: Step,
  run: StepRun,
  pasts: readonly Past[],
  view: Scene["view"],
): Promise<StepReport> {
  const { name, command, dir } = step;
  const report = {
    name,
    command,
    cwd: dir,
    durationMs: run.durationMs,
    output: run.output || undefined,
    cached: run.cached,
  };
  const measured = pasts.flatMap(({ baseline, edits }) => ("missing" in baseline ? [] : [{ ...baseline, edits }]));
  const comparisons = measured.map(({ findings, edits }) => compareFindings(findings, run.findings, edits));
  const [first = compareFindings([], run.findings), ...others] = comparisons;
  const unpaired = inEvery([first, ...others].map((comparison) => comparison.added), (finding) => finding);
  const added = new Set(step.phase === "adapter" && unpaired[0] ? withoutStrays(unpaired, await view()) : unpaired);

  // A step that hangs or cannot start is the agent's doing only if it finished before, and with time to spare.
  const finishedBefore = measured.length > 0 &&
    measured.every(({ unfinished, durationMs }) => !unfinished && !(run.timedOut && 2 * durationMs > run.durationMs));
  const foundNewError = measured.length > 0 && !step.notInstalled && [...added].some(({ file }) => file);
  if (run.unfinished && !finishedBefore && !foundNewError) {
    return { ...report, status: "unverified", reason: run.unfinished, diagnostics: [] };
  }
  return {
    ...report,
    status: run.passed ? "passed" : "failed",
    reason: measured.length === 0 && !run.passed
      ? `no baseline: ${whyUnmeasured(pasts)}`
      : run.unfinished ?? (added.size > 0 ? whyPartial(measured, run) : undefined),
    incomplete: run.incomplete,
    diagnostics: [
      ...labelled(shown(changedFirst([...added], pasts)), "REGRESSION"),
      ...labelled(shown([...first.inherited, ...first.added.filter((found) => !added.has(found))]), "PRE-EXISTING"),
      ...labelled(run.unfinished ? [] : first.fixed, "FIXED"),
    ],
  };
}

/** A linter may wander into build output, which nobody wrote and which the baseline lacks. */
function withoutStrays(findings: readonly Finding[], { files }: FileView): Finding[] {
  const listed = new Set(files);
  return findings.filter(({ file = "", source, rule = "" }) =>
    !source || /^TS\d/.test(rule) || [file, ...ancestorsOf(file)].some((path) => listed.has(path))
  );
}

function whyUnmeasured([past]: readonly Past[]): string {
  return past && "missing" in past.baseline ? past.baseline.missing : "there is no git history to compare with";
}

/** What a baseline did not get to may look new without being so. */
function whyPartial(baselines: readonly StepRun[], run: StepRun): string | undefined {
  const unfinished = baselines.find((baseline) => baseline.unfinished)?.unfinished;
  if (unfinished) return `no baseline: before the changes, ${unfinished}`;
  return baselines.some(({ incomplete }) => incomplete) && !run.incomplete ? HIDDEN_UNTIL_FIXED : undefined;
}

/** Only the first few fit into a reason, and the cause is most often in a file that was edited. */
function changedFirst(findings: readonly Finding[], [past]: readonly Past[]): Finding[] {
  const rank = ({ file = "", weight }: Finding): number => Number(weight === "cause" && !past?.edits.changed.has(file));
  return findings.toSorted((a, b) => rank(a) - rank(b));
}

function shown(findings: readonly Finding[]): readonly Finding[] {
  if (findings[0]?.weight !== "hint") return findings;
  const located = findings.filter(({ file }) => file);
  if (located.length > 0) return located;
  // What comes before the first word of failure is progress, unless that word is the closing summary.
  const start = findings.slice(0, -2).findIndex(({ message }) => FAILURE_WORD.test(message));
  return findings.slice(Math.max(0, start)).slice(-MAX_HINTS_SHOWN);
}

/** Marks failures that only echo another step's, so that the agent is shown the cause and nothing else. */
export function markEchoes(steps: readonly Step[], reports: readonly StepReport[]): void {
  const regressed = reports.filter(({ diagnostics }) => diagnostics.some(({ label }) => label === "REGRESSION"));
  const isLocated = ({ diagnostics }: StepReport): boolean =>
    diagnostics.some(({ label, file, rule }) => label === "REGRESSION" && (file || rule));
  for (const report of regressed) {
    const step = steps.find(({ name }) => name === report.name)!;
    // A build that failed left nothing to read; and unread output says less than a compiler's error.
    const explains = (cause: StepReport): boolean =>
      step.after?.includes(cause.name) || (!isLocated(report) && step.phase === "build" && cause.cwd === report.cwd);
    report.followsFrom = regressed.find((cause) =>
      cause !== report && !cause.followsFrom && isLocated(cause) && explains(cause)
    )?.name;
  }
}
