// An old error can keep a tool from seeing others. Once it is mended, those are measured on the anchor with that mend.
import { judgeStep, type Past } from "../judge.ts";
import { diagnosticsOf, HIDDEN_UNTIL_FIXED, type StepReport } from "../report.ts";
import type { ResultStore } from "../run/results.ts";
import type { StepRun } from "../run/runner.ts";
import type { Scene } from "../scene.ts";
import type { Step } from "../step.ts";
import { openBase } from "./base.ts";
import { compareFindings } from "./compare.ts";
import { editsSince } from "./edits.ts";
import { measureBaselines } from "./measure.ts";
import { withMends } from "./mended.ts";

/** The reports, in which what was only hidden is pre-existing. The mend may be at fault, so the user is told of it. */
export async function judgeUncovered(
  reports: readonly StepReport[],
  runs: ReadonlyMap<Step, StepRun>,
  pasts: ReadonlyMap<string, readonly Past[]>,
  store: ResultStore,
  scene: Scene,
): Promise<StepReport[]> {
  const { runner: { root }, bases, snapshot, plan, view } = scene;
  const fixed = diagnosticsOf(reports.filter(({ reason }) => reason === HIDDEN_UNTIL_FIXED), "FIXED");
  const mend = await withMends(root, bases[0]!, fixed);
  if (!mend) return [...reports];
  const base = await openBase(root, mend.anchor, snapshot!);
  const regressionsIn = (report: StepReport): number => diagnosticsOf([report], "REGRESSION").length;
  // The same error also hid something from the other steps that compile.
  const failed = plan.steps.filter((step) =>
    reports.some((report) => report.name === step.name && regressionsIn(report))
  );
  const baselines = await measureBaselines(failed, [], base, store, scene);
  const edits = await editsSince(base, true);
  return await Promise.all(reports.map(async (report) => {
    const baseline = baselines.get(report.name);
    if (!baseline || "missing" in baseline || baseline.unfinished) return report;
    const [step, run] = [...runs].find(([{ name }]) => name === report.name)!;
    const findings = await mend.withoutEffects(baseline.findings);
    const judged = await judgeStep(step, run, [...pasts.get(step.name)!, {
      baseline: { ...baseline, findings },
      edits,
    }], view);
    const uncovered = regressionsIn(report) - regressionsIn(judged);
    // Only an error that is gone now can have hidden more from this baseline too.
    const isWhole = !baseline.incomplete && compareFindings(baseline.findings, run.findings, edits).fixed.length === 0;
    return { ...judged, reason: isWhole ? undefined : report.reason, uncovered: uncovered || undefined };
  }));
}
