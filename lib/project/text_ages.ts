// When a passage was written is told by its content, not by a stamp, so a rebase or a reflow changes nothing.
import { basename, dirname } from "../platform/paths.ts";
import type { Commit } from "./commit_log.ts";
import { isProse } from "./documents.ts";
import type { History, Version } from "./history.ts";

/** The age since which a document has held a passage; 0 if it is not committed. */
export type AgeOfText = (document: string, passage: string) => number;

const MAX_VERSIONS = 200;

const removedProse = new WeakMap<Commit, string[]>();

/** Reads the earlier versions of all documents with one git process. */
export async function readTextAges(history: History, documents: readonly string[]): Promise<AgeOfText> {
  const lineages = new Map(documents.map((path) => [path, lineageOf(history, path)]));
  const versions = [...lineages.values()].flat();
  const texts = await history.read(versions);
  const searchers = new Map(versions.map((version, index) => [version, searcherOf(texts[index] ?? "")]));
  return (document, passage) => {
    const [lineage, wanted] = [lineages.get(document) ?? [], squeeze(passage)];
    if (!lineage[0] || !searchers.get(lineage[0])!(wanted)) return 0;
    let [holds, lacks] = [0, lineage.length];
    while (lacks - holds > 1) {
      const middle = (holds + lacks) >> 1;
      if (searchers.get(lineage[middle]!)!(wanted)) holds = middle;
      else lacks = middle;
    }
    return lineage[holds]!.age;
  };
}

/** Passages are mostly asked for in their order, so each search starts where the last one ended. */
function searcherOf(raw: string): (squeezedPassage: string) => boolean {
  let [text, last]: [string | undefined, number] = [undefined, 0];
  return (wanted) => {
    text ??= squeeze(raw);
    const later = text.indexOf(wanted, last);
    const at = later === -1 ? text.slice(0, last + wanted.length).indexOf(wanted) : later;
    if (at !== -1) last = at;
    return at !== -1;
  };
}

function squeeze(text: string): string {
  return text.replace(/\s{2,}|[\t\r\n]/g, " ").trim();
}

/** A document's committed versions, newest first, followed through a move such as CLAUDE.md to AGENTS.md. */
function lineageOf(history: History, path: string, since: number = 1): Version[] {
  const changes = history.changesOf(path).filter(({ age }) => age >= since);
  const added = changes.findIndex(({ status }) => status === "A" || status === "T");
  const versions = changes.slice(0, added === -1 ? undefined : added + 1).map(({ age }) => ({ path, age }));
  const oldest = history.commits.length - 1;
  if (added === -1) return history.existedAt(path, oldest) && oldest > 0 ? [...versions, { path, age: oldest }] : [];
  const { age } = changes[added]!;
  const before = proseRemovedBy(history.commits[age]!)
    .find((old) => old !== path && (basename(old) === basename(path) || dirname(old) === dirname(path)));
  return [...versions, ...(before ? lineageOf(history, before, age + 1) : [])].slice(0, MAX_VERSIONS);
}

function proseRemovedBy(commit: Commit): string[] {
  if (!removedProse.has(commit)) {
    const removed = commit.changes.filter((change) => /^[DT]/.test(change)).map((change) => change.slice(1));
    removedProse.set(commit, removed.filter(isProse));
  }
  return removedProse.get(commit)!;
}
