// What the gate notes before the agent works, and the stops that need no step. This runs on every prompt.
import type { HookEvent, HookReply, PromptEvent, StartEvent, StopEvent } from "../../hosts/host.ts";
import type { Project } from "../../project/project.ts";
import { type Snapshot, takeSnapshot } from "../../project/snapshot.ts";
import { logEvent } from "../../state/events.ts";
import { type CriterionLine, readCriteria } from "../../verify/acceptance/documents.ts";
import { anchorAt, anchorOfCommit } from "../../verify/baseline/anchor.ts";
import { isOnlooker } from "./activity.ts";
import { followsBlock, type GateState, isClean, withGateState } from "./state.ts";
import type { StopOptions } from "./stop.ts";

async function snapshotNow(project: Project, meanwhile?: () => void): Promise<Snapshot | undefined> {
  const status = await project.status();
  return status && await takeSnapshot(project.root, status, meanwhile);
}

/** The criteria belong to the user's task as a whole, which no subagent is asked to finish. */
function criteriaFor(event: HookEvent, project: Project): CriterionLine[] {
  return event.agentId ? [] : readCriteria(project);
}

function pin(event: HookEvent, project: Project): CriterionLine[] {
  return criteriaFor(event, project).filter(({ criterion }) => criterion);
}

export async function setAnchor(event: HookEvent, project: Project, state: GateState): Promise<void> {
  state.anchor = await anchorAt(project.root, snapshotNow(project));
  state.turn.pinned = pin(event, project);
}

export function noteStart(event: StartEvent, project: Project): Promise<undefined> {
  return withGateState(event, project, async (state): Promise<undefined> => {
    if (!state.anchor) await setAnchor(event, project, state);
  });
}

export function notePrompt(event: PromptEvent, project: Project): Promise<undefined> {
  return withGateState(event, project, async (state): Promise<undefined> => {
    state.seesPrompts = true;
    const { lastStop } = state;
    // The agent has not run since its last clean stop, so whatever differs now is the user's own work.
    const restedAt = lastStop?.idle && isClean(lastStop) ? lastStop.snapshotId : undefined;
    if (lastStop) lastStop.idle = false;
    if (state.anchor && !event.fromPerson) return;
    const taking = snapshotNow(project);
    if (!state.anchor || (restedAt && restedAt !== (await taking)?.id)) {
      state.anchor = await anchorAt(project.root, taking);
      state.lastStop = undefined;
    }
    state.turn = { startSnapshotId: (await taking)?.id, pinned: pin(event, project), blocks: 0 };
  });
}

const loadChecks = (): Promise<typeof import("./stop.ts")> => import("./stop.ts");

/** Answers a stop: silence, a reason to go back, or a notice for the user. */
export function judgeStop(
  event: StopEvent,
  project: Project,
  options: StopOptions = {},
): Promise<HookReply | undefined> {
  return withGateState(event, project, async (state) => {
    if (isOnlooker(event, project, state)) return undefined;
    const snapshot = await snapshotNow(project, loadChecks);
    state.anchor ??= snapshot && await anchorOfCommit(project.root, snapshot.commit);
    if (startsTurn(event, state, snapshot)) state.turn = { pinned: [], blocks: 0 };
    state.turn.id = event.turnId;
    const criteria = options.skipCriteria ? [] : criteriaInForce(event, project, state);

    const unchanged = snapshot !== undefined && isSettled(state, snapshot);
    if (snapshot && snapshot.id === state.anchor?.snapshot.id) {
      state.lastStop = { snapshotId: snapshot.id, cleanAt: snapshot };
    }
    if (state.lastStop) state.lastStop.idle = !event.busy;
    if (event.busy) {
      return unchanged ? undefined : { notice: "cai has not verified this yet: background tasks are still running." };
    }
    if (unchanged && criteria.length === 0) {
      const decision = followsBlock(state.turn) ? "fixed" : "unchanged";
      logEvent(project.root, { session: event.sessionId, decision });
      state.turn.endedAt = snapshot.id;
      return undefined;
    }
    const { verifyStop } = await loadChecks();
    return await verifyStop({ event, project, state, snapshot, criteria, unchanged }, options);
  });
}

/** Today's criteria, and those that the turn began with. Where no prompt pinned any, the first stop does. */
function criteriaInForce(event: StopEvent, project: Project, { turn }: GateState): CriterionLine[] {
  const current = criteriaFor(event, project);
  if (turn.pinned.length === 0) turn.pinned = current.filter(({ criterion }) => criterion);
  return [...current, ...turn.pinned.filter(({ text }) => !current.some((line) => line.text === text))];
}

/** Whether the steps have nothing new to say about this snapshot. */
function isSettled({ anchor, lastStop, turn }: GateState, { id }: Snapshot): boolean {
  if (id === anchor?.snapshot.id) return true;
  return id === lastStop?.snapshotId && !lastStop.regressions && (isClean(lastStop) || id === turn.startSnapshotId);
}

/** Without prompt events, a new turn shows in its id, or in new work after the agent was allowed to stop. */
function startsTurn(
  { turnId, reentry }: StopEvent,
  { seesPrompts, turn }: GateState,
  snapshot: Snapshot | undefined,
): boolean {
  if (seesPrompts) return false;
  if (turnId && turn.id) return turnId !== turn.id;
  return turn.endedAt !== undefined && !reentry && (!snapshot || turn.endedAt !== snapshot.id);
}
