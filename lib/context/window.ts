// What one agent has in its context window from cai. A subagent has a window of its own.
import { entryInfo, stampOf } from "../platform/files.ts";
import { CACHE_FOLDER, writeCache } from "../state/cache.ts";
import { type SessionPart, updateSession } from "../state/sessions.ts";

export interface Window {
  /** The last wording of each line of the briefing. */
  told: Record<string, string>;
  /** The files whose first edit has been answered. */
  answered: string[];
  /** The passages, documents and related files that edits have brought up. */
  shown: string[];
  /** How many characters that took. */
  spent: number;
  /** The files that the agent has edited. Unlike the rest, this outlasts a compaction. */
  edited: string[];
}

export interface Agent {
  sessionId: string;
  agentId?: string;
}

export function emptyWindow(): Window {
  return { told: {}, answered: [], shown: [], spent: 0, edited: [] };
}

const WINDOW: SessionPart<Window> = { name: "context", version: 1, initial: emptyWindow };

/** Runs `work` on the agent's window while no other hook does. Without a session id nothing can be remembered. */
export async function updateWindow<R>(
  root: string,
  agent: Agent,
  work: (window: Window) => R | Promise<R>,
): Promise<R> {
  if (!agent.sessionId) return await work(emptyWindow());
  return await updateSession(root, [agent.sessionId, agent.agentId].join("\0"), WINDOW, work);
}

/** Hosts do not tell an MCP server which agent is asking, so hooks leave word of these two events for every server. */
export type WindowEvent = "emptied" | "subagent";

export function announce(root: string, event: WindowEvent): void {
  writeCache(root, `window-${event}.state`, 1, Date.now());
}

/** Differs after each `announce` of the event. */
export function lastAnnounced(root: string, event: WindowEvent): string {
  return stampOf(entryInfo(root, `${CACHE_FOLDER}/window-${event}.state`));
}
