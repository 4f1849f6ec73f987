import type { Project } from "../project/project.ts";
import type { FeatureHooks } from "./handler.ts";

/** git reads the work tree while the gate's code loads. */
async function loadGate(project: Project): Promise<typeof import("./gate/turns.ts")> {
  return (await Promise.all([project.status(), import("./gate/turns.ts")]))[1];
}

export const gateHooks: FeatureHooks = {
  start: async (event, project) => (await loadGate(project)).noteStart(event, project),
  prompt: async (event, project) => (await loadGate(project)).notePrompt(event, project),
  // Hooks may be installed in the middle of a session, and a subagent's worktree is first seen at its first edit.
  edit: async (event, project) =>
    event.canDeny ? (await import("./gate/activity.ts")).noteEdit(event, project) : undefined,
  stop: async (event, project) => (await loadGate(project)).judgeStop(event, project),
};
