// Decides a stop that needs checking: pass, block, or let go.
import type { HookReply, StopEvent } from "../../hosts/host.ts";
import { interruptible } from "../../platform/interrupt.ts";
import { shorten } from "../../platform/text.ts";
import type { Project } from "../../project/project.ts";
import { isStillStored, type Snapshot } from "../../project/snapshot.ts";
import { logEvent, type LoggedEvent } from "../../state/events.ts";
import type { CriterionLine } from "../../verify/acceptance/documents.ts";
import { anchorOfCommit } from "../../verify/baseline/anchor.ts";
import { GATE_TIME_LIMIT_SECONDS } from "../../verify/limits.ts";
import { diagnosticsOf, type VerifyReport } from "../../verify/report.ts";
import type { Scene } from "../../verify/scene.ts";
import { ACCEPT_STEP } from "../../verify/step.ts";
import { runVerification, type VerifyRequest } from "../../verify/verify.ts";
import {
  blockReason,
  criteriaSection,
  letGoNotice,
  regressionSection,
  shortcutNotice,
  shortcutSection,
} from "./messages.ts";
import { followsBlock, type GateState } from "./state.ts";

export type StopOptions = Pick<VerifyRequest, "full" | "skipAdapters" | "skipDrift" | "changed"> & {
  /** Leave the acceptance criteria out. */
  skipCriteria?: boolean;
};

export interface Stop {
  event: StopEvent;
  project: Project;
  state: GateState;
  snapshot?: Snapshot;
  criteria: CriterionLine[];
  /** The steps have nothing new to say about this snapshot. */
  unchanged: boolean;
}

const MAX_LOGGED_PROBLEMS = 10;

export async function verifyStop(stop: Stop, options: StopOptions): Promise<HookReply> {
  const { project, state, snapshot, criteria, unchanged } = stop;
  // An anchor whose content is gone gives way to its commit, which git still has.
  if (state.anchor && !await isStillStored(project.root, state.anchor.snapshot)) {
    state.anchor = { ...state.anchor, ...await anchorOfCommit(project.root, state.anchor.snapshot.commit) };
  }
  const { turn, lastStop, anchor } = state;
  const cleanAt = lastStop?.cleanAt;
  // What an earlier turn left broken is still the agent's, and is known without running anything.
  const isUntouched = turn.blocks === 0 &&
    [turn.startSnapshotId, lastStop?.snapshotId].every((id) => id === snapshot?.id);
  const carried = isUntouched ? lastStop?.regressions : undefined;
  const onlyCriteria = unchanged || carried !== undefined;
  const deadline = Date.now() + GATE_TIME_LIMIT_SECONDS * 1000;
  const request = { ...options, anchor, cleanAt, onlyNew: true, reuse: true, onlyCriteria, criteria, deadline };
  const { report, scene } = await interruptible((signal) => runVerification(project, { ...request, snapshot, signal }));

  const regressions = carried ?? regressionSection(report.steps.filter(({ name }) => name !== ACCEPT_STEP));
  const failures = [regressions, criteriaSection(report.steps.filter(({ name }) => name === ACCEPT_STEP))].filter((
    text,
  ) => text !== undefined);
  const unasked = report.shortcuts.filter(({ key }) => !state.asked.includes(key));
  state.asked.push(...unasked.map(({ key }) => key));
  const budget = failures.length + unasked.length > 0 ? await retryBudget(scene) : 0;
  const blocks = turn.blocks < budget;

  if (snapshot && !onlyCriteria) {
    // The user has yet to hear of a shortcut that the agent is being asked about.
    const isOpen = regressions || report.unverified.length > 0 || (blocks && report.shortcuts.length > 0);
    state.lastStop = { snapshotId: snapshot.id, regressions, cleanAt: isOpen ? cleanAt : snapshot };
  }
  if (state.lastStop) state.lastStop.idle = !blocks;
  if (!blocks) return release(stop, report, failures);
  turn.blocks++;
  turn.endedAt = undefined;
  logDecision(stop, "blocked", report);
  return { block: blockReason([...failures, shortcutSection(unasked)], turn.blocks, budget) };
}

/** Lets the agent stop, and tells the user whatever is not in order. */
function release(stop: Stop, report: VerifyReport, failures: readonly string[]): HookReply {
  const { state, snapshot } = stop;
  const { unverified, rewritten, shortcuts } = report;
  const wasBlocked = followsBlock(state.turn);
  logDecision(
    stop,
    failures.length > 0 ? "let-go" : unverified.length > 0 ? "unverified" : wasBlocked ? "fixed" : "passed",
    report,
  );
  state.turn.endedAt = snapshot?.id ?? "";
  const untold = shortcuts.filter(({ key }) => !state.told.includes(key));
  state.told.push(...untold.map(({ key }) => key));
  const notices = [
    failures.length > 0 && letGoNotice(failures, state.turn.blocks),
    unverified.length > 0 && `cai could not verify this turn: ${unverified.join("; ")}`,
    shortcutNotice(untold),
    rewritten.length > 0 && `cai: changed while the checks ran: ${shorten(rewritten.join(", "), 300)}`,
  ];
  return { notice: notices.filter(Boolean).join("\n") || undefined };
}

/** The agent cannot lower its own budget: the anchor's counts if it is higher. */
async function retryBudget({ plan, bases, planAt }: Scene): Promise<number> {
  return Math.max(...[plan, ...await Promise.all(bases.map(planAt))].map(({ settings }) => settings.retries));
}

function logDecision({ event, project }: Stop, decision: LoggedEvent["decision"], report: VerifyReport): void {
  const problems = [
    ...diagnosticsOf(report.steps, "REGRESSION").map(({ step, file, line, rule, message }) => ({
      step: step.name,
      file,
      line,
      rule,
      message,
    })),
    ...report.shortcuts.map(({ file, line, message }) => ({ step: "shortcut", file, line, message })),
  ];
  logEvent(project.root, {
    session: event.sessionId,
    decision,
    reentry: event.reentry,
    durationMs: report.totalDurationMs,
    steps: report.steps.filter(({ status }) => status !== "skipped").map(({ name, status, durationMs }) => ({
      name,
      status,
      durationMs,
    })),
    problems: decision === "blocked" || decision === "let-go" ? problems.slice(0, MAX_LOGGED_PROBLEMS) : undefined,
    detail: report.unverified.join("; ") || undefined,
  });
}
