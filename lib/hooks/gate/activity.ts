// Who is at work. This runs on every edit, so it loads the rest of the gate only for a session's first event.
import type { EditEvent, StopEvent } from "../../hosts/host.ts";
import type { Project } from "../../project/project.ts";
import { readState, writeCache } from "../../state/cache.ts";
import { type GateState, withGateState } from "./state.ts";

const LAST_EDIT = "last_edit.state";

export function noteEdit(event: EditEvent, project: Project): Promise<undefined> {
  return withGateState(event, project, async (state): Promise<undefined> => {
    writeCache(project.root, LAST_EDIT, 1, Date.now());
    if (event.agentId) state.hasEdited = true;
    if (!state.anchor) await (await import("./turns.ts")).setAnchor(event, project, state);
  });
}

/** A subagent that only read, while others edited beside it. The changes are theirs, and are judged when they stop. */
export function isOnlooker({ agentId }: StopEvent, { root }: Project, { anchor, hasEdited }: GateState): boolean {
  return Boolean(agentId && anchor && !hasEdited) && (readState<number>(root, LAST_EDIT, 1) ?? 0) > anchor!.takenAt;
}
