import type { HookEvent } from "../../hosts/host.ts";
import type { Project } from "../../project/project.ts";
import type { Snapshot } from "../../project/snapshot.ts";
import { type SessionPart, updateSession } from "../../state/sessions.ts";
import type { CriterionLine } from "../../verify/acceptance/documents.ts";
import type { Anchor } from "../../verify/baseline/anchor.ts";

/** What the gate remembers about one agent in one work tree. */
export interface GateState {
  anchor?: Anchor;
  /** Whether the host reports prompts. If not, turns are told apart at the stop. */
  seesPrompts?: boolean;
  /** Whether a subagent has used an edit tool. */
  hasEdited?: boolean;
  turn: Turn;
  lastStop?: JudgedStop;
  /** The shortcuts that the agent was asked about, and those that the user was told of; each happens once. */
  asked: string[];
  told: string[];
}

export interface JudgedStop {
  snapshotId: string;
  /** What the steps found to be new in it. */
  regressions?: string;
  /** Its own snapshot if it left nothing to mend or tell; else that of the last stop which did. */
  cleanAt?: Snapshot;
  /** Whether the agent has done nothing since. */
  idle?: boolean;
}

export function isClean({ snapshotId, cleanAt }: JudgedStop): boolean {
  return snapshotId === cleanAt?.id;
}

export interface Turn {
  id?: string;
  startSnapshotId?: string;
  /** The criteria as the turn began. */
  pinned: CriterionLine[];
  blocks: number;
  /** The snapshot at which the agent was allowed to stop. */
  endedAt?: string;
}

/** Whether the agent is coming back from a block, so that a pass now is a fix. */
export function followsBlock({ blocks, endedAt }: Turn): boolean {
  return blocks > 0 && endedAt === undefined;
}

const GATE_STATE: SessionPart<GateState> = {
  name: "gate",
  version: 2,
  initial: () => ({ turn: { pinned: [], blocks: 0 }, asked: [], told: [] }),
};

/** Each subagent answers for what changed since it started, not for its parent's work. */
export function withGateState<T>(
  event: HookEvent,
  { root }: Project,
  work: (state: GateState) => Promise<T>,
): Promise<T> {
  return updateSession(root, [event.sessionId, event.agentId].filter(Boolean).join("/"), GATE_STATE, work);
}
