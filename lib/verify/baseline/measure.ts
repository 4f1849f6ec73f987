import type { ResultStore } from "../run/results.ts";
import type { StepRun } from "../run/runner.ts";
import type { Scene } from "../scene.ts";
import { type Step, stepName } from "../step.ts";
import type { Base } from "./base.ts";

/** A step's result at the base, or why there is none. */
export type Baseline = StepRun | { missing: string };

const CLEAN: StepRun = { passed: true, findings: [], output: "", durationMs: 0 };

/** The results of the `failed` steps at the base, by name; and of the `others` where they are already known. */
export async function measureBaselines(
  failed: readonly Step[],
  others: readonly Step[],
  base: Base,
  store: ResultStore,
  scene: Scene,
): Promise<Map<string, Baseline>> {
  const former = (await scene.planAt(base)).steps;
  const baselines = new Map<string, Baseline>();
  for (const step of [...failed, ...others]) {
    const then = counterpart(step, former, base);
    const known = step.broken && then === step ? CLEAN : await store.get(base.snapshot, then);
    if (known) baselines.set(step.name, known);
  }
  const unknown = failed.filter(({ name }) => !baselines.has(name));
  if (unknown.length === 0) return baselines;
  const { measureAfresh } = await import("./in_copy.ts");
  return new Map([...baselines, ...await measureAfresh(unknown, base, store, scene)]);
}

/** The step as the base defined it, so that a script which the agent broke is not its own excuse. */
export function counterpart(step: Step, former: readonly Step[], { formerFolders }: Base): Step {
  const named = (wanted: string): Step | undefined => former.find(({ name, skipped }) => name === wanted && !skipped);
  return named(step.name) ?? named(stepName(step.name.split(":")[0]!, formerFolders.get(step.dir) ?? step.dir)) ?? step;
}
