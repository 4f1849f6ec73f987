// Runs steps in a copy of the anchor.
import { CaiError } from "../../platform/errors.ts";
import { isUnder } from "../../platform/paths.ts";
import { planSteps } from "../plan.ts";
import type { ResultStore } from "../run/results.ts";
import { Runner } from "../run/runner.ts";
import { runInOrder, withPrerequisites } from "../run/schedule.ts";
import type { Scene } from "../scene.ts";
import type { Step } from "../step.ts";
import { type Base, withFormerFiles } from "./base.ts";
import { compareInstallation, withoutMissingPackages } from "./installed.ts";
import { type Baseline, counterpart } from "./measure.ts";
import { withScratch } from "./scratch.ts";

/** The results of `steps` at the base, which no run with today's tools has stored. */
export async function measureAfresh(
  steps: readonly Step[],
  base: Base,
  store: ResultStore,
  scene: Scene,
): Promise<[string, Baseline][]> {
  const former = (await scene.planAt(base)).steps;
  const { isTouched, replacedBy, hasLosses } = await compareInstallation(base);
  const baselines = new Map<string, Baseline>();
  for (const step of steps) {
    if (step.isTarget && counterpart(step, former, base) === step && !former.includes(step)) {
      baselines.set(step.name, { missing: "this target could not be run before the changes" });
      continue;
    }
    // A step that searches no installed folder does not depend on one.
    const obstacle = base.unrecorded[0]
      ? `${base.unrecorded[0]} changed, and cai keeps no copy of it`
      : replacedBy && step.searchPath && `the installed dependencies changed with ${replacedBy}`;
    const earlier = obstacle || isTouched
      ? await store.get(base.snapshot, counterpart(step, former, base), true)
      : undefined;
    if (earlier || obstacle) baselines.set(step.name, earlier ?? { missing: obstacle! });
  }
  const measurable = steps.filter(({ name }) => !baselines.has(name));
  return [...baselines, ...measurable.length > 0 ? await runInCopy(measurable, base, store, scene, hasLosses) : []];
}

async function runInCopy(
  steps: readonly Step[],
  base: Base,
  store: ResultStore,
  { view, runner: options, onProgress }: Scene,
  lacksPackages: boolean,
): Promise<[string, Baseline][]> {
  onProgress?.(steps.map(({ name }) => `baseline of ${name}`));
  try {
    return await withScratch(options.root, base, async ({ tree, env, leftOut }) => {
      const former = await withFormerFiles(base, await view(), (files) => planSteps(tree, files).steps);
      const wanted = steps.map((step) => counterpart(step, former, base));
      const lacksOutput = (build: Step): boolean =>
        build.outputMissing || leftOut.some((path) => isUnder(build.dir, path));
      const runner = new Runner({ ...options, tree, env });
      const runs = await runInOrder(
        withPrerequisites(wanted, [...new Set([...former, ...wanted])], lacksOutput),
        (step) => runner.run(step),
      );
      return await Promise.all(wanted.map(async (step, index): Promise<[string, Baseline]> => {
        // A step that is new has no past failure to excuse it, only errors that the files already had.
        const isNew = !former.includes(step);
        const run = lacksPackages && step.searchPath ? withoutMissingPackages(runs.get(step)!) : runs.get(step)!;
        const baseline = isNew ? { ...run, findings: run.findings.filter(({ file, rule }) => file || rule) } : run;
        await store.put(base.snapshot, step, baseline);
        return [steps[index]!.name, baseline];
      }));
    });
  } catch (error) {
    options.signal?.throwIfAborted();
    if (!(error instanceof CaiError)) throw error;
    return steps.map(({ name }) => [name, { missing: `the earlier state could not be copied (${error.message})` }]);
  }
}
