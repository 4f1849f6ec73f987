// Turns evidence into the state machine's input. No field of it comes from the agent.
import { readCodeowners } from "../guards/codeowners.ts";
import { specPathOf } from "../guards/file_roles.ts";
import { judgeBranch, policyProblems } from "../guards/gate.ts";
import { findGuardians } from "../guards/guardians.ts";
import { judgeReviews, type ReviewStanding } from "../guards/reviews.ts";
import { highestTier } from "../guards/tier.ts";
import type { Action, DriverState, Phase } from "./driver_state.ts";
import { type Feature, locateFeature, type Stage } from "./feature.ts";
import { readReviews } from "./github/pulls.ts";
import { isNote } from "./journal.ts";
import { decide, mergeStop } from "./next_action.ts";
import { isTampered, type PullEvidence, readPullEvidence } from "./pull_evidence.ts";
import { guardSignals, type LogReader, type Signal } from "./signals.ts";

export interface Observation {
  feature: Feature;
  state: DriverState;
  action: Action;
  /** Read while a pull request is open and no station is at work on the spec. */
  evidence?: PullEvidence;
  /** The defects for a round of rework, or the grounds of an escalation. */
  signals: Signal[];
  /** The implementation has merged. */
  isMerged: boolean;
}

export async function observe(root: string, slug: string, readLog: LogReader): Promise<Observation> {
  const feature = await locateFeature(root, slug);
  const { base, baseView, stage, policy: { config } } = feature;
  const phase = phaseOf(stage, config.twin.enabled);
  const [pull, tip] = [stage.pull?.state === "open" ? stage.pull : undefined, stage.tip];
  const isJudgedByCi = pull && tip && (phase === "spec-pr-open" || phase === "implemented");
  const isMerged = stage.kind === "implementation" && Boolean(stage.pull?.merged_at);
  // Side by side, since each answer from GitHub takes longer than all the work here.
  const [evidence, specReview, unpublished, { reasons, ...guardians }] = await Promise.all([
    isJudgedByCi ? readPullEvidence(feature, pull, sameWork(stage, tip), readLog) : undefined,
    isMerged ? undefined : specReviewOf(feature),
    tip && !stage.pull ? judgeBranch({ root, base, baseView, head: tip, branch: stage.branch }) : undefined,
    findGuardians(baseView),
  ]);
  const judgement = evidence ?? unpublished;
  const state: DriverState = {
    tier: judgement?.verdict.tier ?? feature.policy.tierMap?.default ?? "T3",
    guardians,
    phase,
    twinEnabled: config.twin.enabled,
    humanApprovals: {},
    loopParams: { maxIter: config.maxIter, requireStrictlyDecreasing: config.requireStrictlyDecreasing },
    ...(evidence && stateOfPull(stage.kind, evidence)),
  };
  const outcome = (action: Action, signals: Signal[] = []): Observation => ({
    feature,
    state,
    action,
    evidence,
    signals,
    isMerged,
  });
  const said = (source: string, messages: string[]): Signal[] => messages.map((message) => ({ source, message }));

  if (!guardians.ok) return outcome(decide(state), said("guardians", reasons));
  if (isMerged) return outcome({ kind: "DONE" });
  const [reason, ...grounds] = await obstacle(feature, evidence, specReview) ?? [];
  if (reason) return outcome({ kind: "ESCALATE", reason }, said("loop", grounds));
  if (judgement && isTampered(judgement)) {
    return outcome({ kind: "ESCALATE", reason: "ESCALATE_GATE_TAMPER" }, guardSignals(judgement.verdict));
  }
  return outcome(decide(state), evidence?.signals);
}

function phaseOf({ kind, journal, pull }: Stage, hasTwin: boolean): Phase {
  const station = journal.find((entry) => entry.step && !isNote(entry))?.step;
  if (kind === "implementation") {
    return pull?.merged_at ? "merge-pending" : pull || station === "implement" ? "implemented" : "spec-merged";
  }
  // Later stations see only the spec, so an answer has to go into it first.
  if (journal.find(({ step }) => step && step !== "give-up")?.step === "answer") return "init";
  if (station === "specify") return "specified";
  if (station === "spec-to-tests" && (hasTwin || !pull)) return "tests-written";
  return pull ? "spec-pr-open" : station === "spec-to-twin" ? "twin-written" : "init";
}

function sameWork({ journal }: Stage, tip: string): [string, ...string[]] {
  const work = journal.findIndex((entry) => !isNote(entry));
  return [tip, ...journal.slice(1, work + 1).map(({ commit }) => commit)];
}

/** The part of the state that an open pull request decides. */
export function stateOfPull(kind: Stage["kind"], evidence: PullEvidence): Omit<DriverState, "guardians"> {
  const { verdict, standing, gates, critic, isObjected, loop } = evidence;
  // Whoever asked for changes has to be satisfied, also at a tier that needs no approval.
  const tier = highestTier([verdict.tier, standing?.status === "changes-requested" ? "T2" : "T0"]);
  const stop = kind === "spec" ? "spec-review" : mergeStop({ tier });
  const isSettled = critic?.verdict === "accepted" || isObjected;
  return {
    tier,
    phase: kind === "spec"
      ? "spec-pr-open"
      : gates === "pending"
      ? "implemented"
      : gates === "green" && isSettled
      ? "merge-pending"
      : "gated",
    humanApprovals: stop && standing?.status === "approved" ? { [stop]: true } : {},
    reviewDecision: isObjected ? "changes-requested" : undefined,
    gateVerdict: gates,
    criticVerdict: critic?.verdict,
    loop,
  };
}

/** A reason to escalate that lies outside the state machine, followed by its grounds. */
async function obstacle(
  { baseView, stage: { pull, journal }, specPull }: Feature,
  evidence: PullEvidence | undefined,
  specReview: ReviewStanding | undefined,
): Promise<string[] | undefined> {
  const problems = await policyProblems(baseView);
  if (problems.length > 0) return ["ESCALATE_POLICY", ...problems];
  if (pull?.state === "closed") return ["ESCALATE_PR_CLOSED", `${pull.html_url} was closed without merging`];
  if (journal[0]?.step === "give-up") return ["ESCALATE_GAVE_UP", journal[0].text];
  if (evidence?.gateDisagrees) {
    return ["ESCALATE_GATE_DISAGREES", "The required check fails on GitHub, but its guards pass here"];
  }
  if (!specReview || specReview.status === "approved") return undefined;
  return ["ESCALATE_SPEC_NOT_REVIEWED", `${specPull!.html_url} was merged, but: ${specReview.reason}`];
}

/** Where the reviews of the merged spec stood, if there is one. */
async function specReviewOf(
  { root, slug, baseView, specPull, policy, people }: Feature,
): Promise<ReviewStanding | undefined> {
  if (!specPull) return undefined;
  const [reviews, codeowners] = await Promise.all([readReviews(root, specPull.number), readCodeowners(baseView)]);
  const facts = { author: specPull.user?.login ?? "", head: specPull.head.sha, botLogins: policy.botLogins, people };
  return await judgeReviews({ ...facts, reviews }, { codeowners, paths: [specPathOf(policy.config, slug)] });
}
