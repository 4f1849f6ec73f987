import { checkSlug } from "../guards/branches.ts";
import { judgeBranch } from "../guards/gate.ts";
import type { GateVerdict } from "../guards/gate_verdict.ts";
import { findGuardians, type GuardianReport } from "../guards/guardians.ts";
import { missingTierMap, readPolicy } from "../guards/policy.ts";
import { commitOf, workTreeView } from "../guards/repo_view.ts";
import type { Tier } from "../guards/tier.ts";
import { tierOf } from "../guards/tier_map.ts";
import { readSpecs, type Trace, traceSpecs } from "../guards/trace.ts";
import { branchNamed } from "../guards/branch_diff.ts";
import { repoPaths } from "../guards/globs.ts";
import { type Action, type DriverState, parseDriverState } from "../loop/driver_state.ts";
import { decide } from "../loop/next_action.ts";
import { findRoot } from "../project/root.ts";

export type { GateVerdict, GuardFinding, GuardResult } from "../guards/gate_verdict.ts";
export type { Guardian, GuardianReport } from "../guards/guardians.ts";
export { compareMutationReports, type RatchetVerdict, type Survivor } from "../guards/ratchet.ts";
export { type RequirementDelta, requirementDelta } from "../guards/requirements.ts";
export type { Tier } from "../guards/tier.ts";
export type { Trace, TracedRequirement, TracedTest } from "../guards/trace.ts";
export type { Action, DriverState, LoopHistory, LoopParams, Phase, Station, Stop } from "../loop/driver_state.ts";

/**
 * The loop's state machine. It is pure, and throws a `CaiError` on a state that is not valid.
 *
 * @example
 * ```ts
 * import { nextAction } from "@cai/cli";
 *
 * const guardians = { ok: true, missing: [] };
 * const action = nextAction({ tier: "T3", guardians, phase: "merge-pending", gateVerdict: "green", humanApprovals: {} });
 * console.log(action); // { kind: "STOP_FOR_HUMAN", stop: "t3-merge" }
 * ```
 */
export function nextAction(state: DriverState): Action {
  return decide(parseDriverState(state));
}

/** Where a guard looks. */
export interface GuardOptions {
  /** The repository, or any folder in it. */
  root: string;
}

/**
 * Which of the loop's four guardians the work tree lacks.
 *
 * @example
 * ```ts
 * import { checkGuardians } from "@cai/cli";
 *
 * console.log((await checkGuardians({ root: "." })).reasons);
 * ```
 */
export async function checkGuardians({ root }: GuardOptions): Promise<GuardianReport> {
  return await findGuardians(workTreeView(await findRoot(root)));
}

/**
 * The tier of a change to `paths`, by the work tree's tier map.
 *
 * @example
 * ```ts
 * import { deriveTier } from "@cai/cli";
 *
 * console.log(await deriveTier({ root: "." }, ["src/auth/login.ts"]));
 * ```
 */
export async function deriveTier({ root }: GuardOptions, paths: readonly string[]): Promise<Tier> {
  const { tierMap } = await readPolicy(workTreeView(await findRoot(root)));
  if (!tierMap) throw missingTierMap();
  return tierOf(tierMap, repoPaths(paths));
}

/**
 * Each requirement of one feature, or of all, with the tests that name it.
 *
 * @example
 * ```ts
 * import { traceRequirements } from "@cai/cli";
 *
 * console.log((await traceRequirements({ root: "." }, "login")).gaps);
 * ```
 */
export async function traceRequirements({ root }: GuardOptions, slug?: string): Promise<Trace> {
  const view = workTreeView(await findRoot(root));
  return await traceSpecs(view, (await readPolicy(view)).config, await readSpecs(view, slug && checkSlug(slug)));
}

/** What {@linkcode runGuards} compares. */
export interface RunGuardsOptions extends GuardOptions {
  /** The ref that would be merged into. Its policy applies. */
  base: string;
  /** The ref to judge; `HEAD` by default. */
  head?: string;
  /** The head's branch name, which says whether it is a spec; found from `head` by default. */
  branch?: string;
}

/**
 * Runs the pull-request guards on two commits, without GitHub. Where a review is needed, that guard is `waiting`.
 *
 * @example
 * ```ts
 * import { runGuards } from "@cai/cli";
 *
 * const { tier, guards } = await runGuards({ root: ".", base: "main" });
 * console.log(tier, guards.flatMap(({ findings }) => findings));
 * ```
 */
export async function runGuards({ base, head = "HEAD", branch, ...options }: RunGuardsOptions): Promise<GateVerdict> {
  const root = await findRoot(options.root);
  const commits = { base: await commitOf(root, base), head: await commitOf(root, head) };
  return (await judgeBranch({ root, ...commits, branch: branch ?? await branchNamed(root, head) })).verdict;
}
