import { isTime } from "../platform/time.ts";
import { appendLog, readLog } from "./log.ts";

const EVENT_LOG = "events.jsonl";

/** One decision of the stop gate, or one hook that failed. */
export interface LoggedEvent {
  /** Milliseconds since the epoch. */
  ts: number;
  session: string;
  /** `fixed` is a pass after a block; `let-go` is a stop with the retries spent; `error` is cai's own failure. */
  decision: "passed" | "unchanged" | "blocked" | "fixed" | "let-go" | "unverified" | "error";
  /** Whether the host said that this stop follows a block. */
  reentry?: boolean;
  durationMs?: number;
  steps?: { name: string; status: string; durationMs: number }[];
  /** The first few things that the agent was sent back for. */
  problems?: { step: string; file?: string; line?: number; rule?: string; message: string }[];
  detail?: string;
}

export function logEvent(root: string, event: Omit<LoggedEvent, "ts">): void {
  appendLog(root, EVENT_LOG, { ts: Date.now(), ...event });
}

/** The events from the time `since` on, oldest first, without any that is damaged. */
export function readEvents(root: string, since?: number): LoggedEvent[] {
  return readLog<LoggedEvent>(root, EVENT_LOG, since).filter(({ ts, steps, problems }) =>
    isTime(ts) && isListOf(steps, "name") && isListOf(problems, "message")
  );
}

function isListOf<T>(list: T[] | undefined, text: keyof T): boolean {
  return list === undefined || (Array.isArray(list) && list.every((item) => typeof item?.[text] === "string"));
}
