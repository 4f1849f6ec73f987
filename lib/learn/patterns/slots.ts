// A change is described by its slots: the files that it edits, and the places where it adds one.
import type { Commit } from "../../project/commit_log.ts";
import { classifyDocument } from "../../project/documents.ts";

/** One part of a kind of change. */
export interface Slot {
  /** `add` creates a file, `edit` changes one. */
  action: "add" | "edit";
  /** A file, or a pattern in which `*` stands for a name. */
  path: string;
}

/** The action, a space and the path. */
export type SlotKey = string;

export function slotOf(key: SlotKey): Slot {
  const space = key.indexOf(" ");
  return { action: key.slice(0, space) as Slot["action"], path: key.slice(space + 1) };
}

/** A change to one of the files that `cai setup` writes. */
const SETUP_CHANGE =
  /^.(?:\.cai\/|(?:\.(?:(?:claude|codex|cursor|gemini|github)\/)?(?:settings|hooks(?:\/cai)?|mcp)|opencode)\.jsonc?$|\.codex\/config\.toml$)/;

/** Agent documents and cai's own entries are no part of the work. */
export function workIn({ changes }: Commit): string[] {
  return changes.filter((change) => !SETUP_CHANGE.test(change) && !classifyDocument(change.slice(1)));
}

/** `src/a.test.ts` is one of `src/*.test.ts`. */
function siblingsOf(path: string): string {
  const start = path.lastIndexOf("/") + 1;
  const ending = /(?:[._](?:test|spec|stories|d|up|down))?\.[^.]+$/.exec(path.slice(start + 1))?.[0] ?? "";
  return `${path.slice(0, start)}*${ending}`;
}

/** `routes/users/index.ts` is one of `routes/<any>/index.ts`. */
function namesakesOf(path: string): string[] {
  const segments = path.split("/");
  return segments.length > 2 ? [segments.with(-2, "*").join("/")] : [];
}

/** The files that `commits`, the newest first, removed and did not bring back. */
export function goneAfter(commits: readonly Commit[]): Set<string> {
  const gone = new Set<string>();
  for (const { changes } of commits.toReversed()) {
    for (const change of changes) {
      if (change[0] === "D") gone.add(change.slice(1));
      else if (change[0] === "A") gone.delete(change.slice(1));
    }
  }
  return gone;
}

/** The slots of a commit's work. Files that are gone by now are left out, so that a guide names only what exists. */
export function slotsOf(changes: readonly string[], gone: ReadonlySet<string>): Set<SlotKey> {
  const nameOf = (change: string): string => change.slice(change.lastIndexOf("/") + 1 || 1);
  // The log shows a move as a removal and an addition.
  const moved = new Set(changes.filter((change) => change[0] === "D").map(nameOf));
  return new Set(changes.flatMap((change): SlotKey[] => {
    const path = change.slice(1);
    if (gone.has(path) || /[\p{Cc}`]/u.test(path) || change[0] === "D") return [];
    if (change[0] !== "A") return [`edit ${path}`, `edit ${siblingsOf(path)}`];
    return moved.has(nameOf(change)) ? [] : [siblingsOf(path), ...namesakesOf(path)].map((place) => `add ${place}`);
  }));
}

/** Whether `wide` only says less exactly what `narrow` says. */
export function widens(wide: SlotKey, narrow: SlotKey): boolean {
  const { action, path } = slotOf(narrow);
  return wide !== narrow && action === "edit" && wide === `edit ${siblingsOf(path)}`;
}
