// Runs the planned steps on the work tree and compares their failures with the baselines.
import { changedFiles } from "../platform/git_changes.ts";
import { snapshotEnvironment, takeSnapshot } from "../project/snapshot.ts";
import { currentStatus } from "../project/status.ts";
import { editsSince } from "./baseline/edits.ts";
import { type Baseline, measureBaselines } from "./baseline/measure.ts";
import { noteUnreached } from "./baseline/unreached.ts";
import { judgeStep, markEchoes, type Past, skippedReport } from "./judge.ts";
import type { Plan } from "./plan.ts";
import { HIDDEN_UNTIL_FIXED, type StepReport, UNAFFECTED, type VerifyReport } from "./report.ts";
import { secondTry } from "./run/flaky.ts";
import { ResultStore } from "./run/results.ts";
import { Runner, type StepRun } from "./run/runner.ts";
import { allEnded, runInOrder, withPrerequisites } from "./run/schedule.ts";
import { removeScratch } from "./run/sweep.ts";
import type { Scene } from "./scene.ts";
import type { Step } from "./step.ts";

export interface StepSelection {
  full?: boolean;
  skipAdapters?: boolean;
  /** Narrow per-file linters to the changed files. */
  changed?: boolean;
  /** Reuse passes and leave out unaffected packages, as a hook does. */
  reuse?: boolean;
}

/** The plan with each step that these options leave out marked as skipped. */
export function selectSteps(
  { steps, settings }: Pick<Plan, "steps" | "settings">,
  { full, skipAdapters, reuse }: StepSelection,
): Step[] {
  return steps.map((step) => {
    if (step.skipped) return step;
    if (step.phase === "test" && !full && !(reuse && settings.full)) {
      return { ...step, skipped: "tests run with --full" };
    }
    return step.phase === "adapter" && skipAdapters ? { ...step, skipped: "--skip-adapters" } : step;
  });
}

/** Call this while holding the gate's lock. */
export async function checkSteps(
  selection: StepSelection,
  scene: Scene,
): Promise<Pick<VerifyReport, "steps" | "rewritten">> {
  const { plan, bases, runner: { root } } = scene;
  const present = bases[0]?.changed.flatMap(({ newPath }) => newPath ?? []);
  let steps = selectSteps(plan, selection);
  if (selection.changed && present) {
    const { narrowStep } = await import("./run/narrow.ts");
    steps = steps.map((step) => narrowStep(step, present));
  }
  if (steps.some(({ compiles, skipped }) => compiles && !skipped)) {
    steps = await (await import("./run/stale_objects.ts")).withFreshObjects(steps, scene);
  }
  const active = steps.filter(({ skipped }) => !skipped);
  const due = selection.reuse && bases.length > 0 ? await affectedSteps(active, scene) : active;
  const store = new ResultStore(root, due, scene.runner.timeoutSeconds);
  removeScratch(root);
  const runs = await runSteps(due, selection, store, scene);
  const [rewritten, pasts] = await allEnded([storeRuns(runs, store, scene), measurePasts(runs, store, scene)]);

  let reports = await Promise.all(steps.map(async (step): Promise<StepReport> => {
    const run = runs.get(step);
    if (!run) return skippedReport(step, step.skipped ?? UNAFFECTED);
    return await noteUnreached(await judgeStep(step, run, pasts.get(step.name)!, scene.view), present ?? [], scene);
  }));
  if (reports.some(({ reason }) => reason === HIDDEN_UNTIL_FIXED)) {
    const { judgeUncovered } = await import("./baseline/uncovered.ts");
    reports = await judgeUncovered(reports, runs, pasts, store, scene);
  }
  if (selection.changed && present) {
    reports = reports.map((report, index) => markChanged(report, present, plan.steps.includes(steps[index]!)));
  }
  markEchoes(steps, reports);
  if (selection.reuse) {
    for (const [index, step] of steps.entries()) {
      reports[index] = await secondTry(step, reports[index]!, scene.runner);
    }
  }
  return { steps: reports, rewritten };
}

/** A narrowed step did not look at the other files, so it cannot say that they are fixed. */
function markChanged(report: StepReport, changed: readonly string[], isWhole: boolean): StepReport {
  const marked = report.diagnostics.map((found) => ({ ...found, inChangedFile: changed.includes(found.file ?? "") }));
  const diagnostics = marked.filter(({ label, inChangedFile }) => isWhole || inChangedFile || label !== "FIXED");
  return { ...report, diagnostics };
}

/** A step can have something new to say only if it is affected since each of the states in which it had not. */
async function affectedSteps(active: readonly Step[], scene: Scene): Promise<Step[]> {
  const { plan, snapshot, cleanAt, bases, runner: { root } } = scene;
  if (snapshot?.id === cleanAt?.id || bases.some(({ changedPaths }) => changedPaths.length === 0)) return [];
  if (active.every(({ scope = "." }) => scope === ".")) return [...active];
  const [{ affectedPackages }, states, view] = await Promise.all([
    import("./baseline/affected.ts"),
    scene.cleanStates(),
    scene.view(),
  ]);
  const tests = await Promise.all(
    states.map(({ changedPaths }) => affectedPackages(root, plan.packages, changedPaths, view)),
  );
  const affected = active.filter(({ scope = "." }) => tests.every((isAffected) => isAffected(scope)));
  return withPrerequisites(affected, active, ({ outputMissing }) => outputMissing === true);
}

type Runs = Map<Step, StepRun>;

async function runSteps(
  due: readonly Step[],
  { reuse }: StepSelection,
  store: ResultStore,
  scene: Scene,
): Promise<Runs> {
  const { snapshot, onProgress, runner: options } = scene;
  const runner = new Runner(options);
  const running = new Set<string>();
  return await runInOrder(due, async (step) => {
    const known = reuse && snapshot && !step.outputMissing ? await store.get(snapshot, step) : undefined;
    if (known?.passed) return { ...known, durationMs: 0, cached: true };
    onProgress?.([...running.add(step.name)]);
    const run = await runner.run(step);
    running.delete(step.name);
    onProgress?.([...running]);
    return run;
  });
}

/** Stores the results, unless files changed meanwhile: then nobody knows which content the steps saw. */
async function storeRuns(
  runs: Runs,
  store: ResultStore,
  { snapshot, runner: { root } }: Scene,
): Promise<string[]> {
  const fresh = [...runs].filter(([, { cached }]) => !cached);
  const status = snapshot && fresh.length > 0 ? await currentStatus(root) : undefined;
  if (!snapshot || !status) return [];
  const after = await takeSnapshot(root, status);
  if (after.id !== snapshot.id) {
    const changed = await changedFiles(root, snapshot.tree, after.tree, { env: await snapshotEnvironment(root) });
    return changed.flatMap(({ oldPath, newPath }) => newPath ?? oldPath ?? []);
  }
  for (const [step, run] of fresh) await store.put(snapshot, step, run);
  return [];
}

async function measurePasts(runs: Runs, store: ResultStore, scene: Scene): Promise<Map<string, Past[]>> {
  const { plan, bases } = scene;
  const pasts = new Map<string, Past[]>(Array.from(runs.keys(), ({ name }) => [name, []]));
  const whole = (passed: boolean): Step[] =>
    [...runs].filter(([, run]) => run.passed === passed).map(([step]) =>
      plan.steps.find(({ name }) => name === step.name)!
    );
  for (const base of runs.size > 0 ? bases : []) {
    const baselines = base.changedPaths.length === 0
      ? new Map<string, Baseline>(Array.from(runs, ([{ name }, run]) => [name, run]))
      : await measureBaselines(whole(false), whole(true), base, store, scene);
    const wasRed = whole(false).map(({ name }) => baselines.get(name)!).some((then) =>
      "passed" in then && !then.passed
    );
    const edits = await editsSince(base, wasRed);
    for (const [name, baseline] of baselines) pasts.get(name)!.push({ baseline, edits });
  }
  return pasts;
}
