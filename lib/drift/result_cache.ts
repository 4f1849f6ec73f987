// A result holds while HEAD, the list of files, the words asked of the code and all else that was looked at stay the same.
import type { DirtyPath, WorkTreeStatus } from "../platform/git_status.ts";
import { areSettled, isThere, type Stamps, stampsHold, takeStamps } from "../platform/stamps.ts";
import { UNLISTED_PLACES } from "../project/documents.ts";
import { withPlacesBehind } from "../project/places_behind.ts";
import type { Project } from "../project/project.ts";
import { readState, writeCache } from "../state/cache.ts";
import type { CheckerName } from "./checker_names.ts";
import type { DriftIssue } from "./issue.ts";
import { tellingOf, type WordChange, wordChanges } from "./word_changes.ts";

export interface CheckRequest {
  files?: readonly string[];
  checkers: readonly CheckerName[];
  staleDays?: number;
  staleCommits?: number;
}

export interface CheckResult {
  issues: DriftIssue[];
  filesChecked: number;
}

/** A project that notes what is read from it. */
export interface WatchedProject extends Project {
  /** Whether the path is on disk, even if git ignores it. */
  isOnDisk(path: string): boolean;
  /** Notes that the result may change if a source file loses one of `words`, or gains one that is `unfound`. */
  watchWords(words: readonly string[], unfound?: readonly string[]): void;
  /** Like `read`, for looking up watched words and nothing else. */
  readSource(path: string): string | undefined;
}

interface Entry {
  request: string;
  /** The code, the day, HEAD, and the uncommitted changes other than edits. */
  state: string;
  stamps: Stamps;
  onDisk: [path: string, wasThere: boolean][];
  edits: Stamps;
  words: string[];
  /** The words that the code lacked, or may have had only through `edits`. */
  scarce: string[];
  telling?: WordChange[];
  result: CheckResult;
}

const CACHE = "drift-results.state";
const VERSION = 2;
const MAX_ENTRIES = 4;

export async function withResultCache<Result extends CheckResult>(
  project: Project,
  checkRequest: CheckRequest,
  compute: (project: WatchedProject) => Promise<Result>,
  onWatch?: (paths: string[]) => void,
): Promise<Result> {
  const { root } = project;
  const [startedAt, pendingStatus] = [Date.now(), project.status()];
  const request = JSON.stringify(checkRequest);
  const entries = readState<Entry[]>(root, CACHE, VERSION) ?? [];
  const known = entries.find((entry) => entry.request === request);
  const isOnDiskAsKnown = known && stampsHold(root, known.stamps) &&
    known.onDisk.every(([path, wasThere]) => isThere(root, path) === wasThere);
  // Ages are counted in days. The URL holds a library's version, and in a release `compute` names the checkers' hashed chunk.
  const circumstances = [import.meta.url, String(compute), new Date(startedAt).toDateString()];
  const uncommittedNow = async (): Promise<Uncommitted | undefined> =>
    describe(root, await pendingStatus, circumstances, startedAt);
  const tell = async ({ stamps, onDisk }: Pick<Entry, "stamps" | "onDisk">): Promise<void> =>
    onWatch?.(
      [...stamps, ...onDisk].map(([path]) => path).concat((await pendingStatus)?.dirty.map(({ path }) => path) ?? []),
    );

  if (isOnDiskAsKnown && await holdsFor(root, known, await uncommittedNow())) {
    await tell(known);
    return known.result as Result;
  }

  const read = new Set([...UNLISTED_PLACES, ".git/shallow"]);
  const onDisk = new Map<string, boolean>();
  const [words, unfound] = [new Set<string>(), new Set<string>()];
  const result = await compute({
    ...project,
    read: (path) => (read.add(path), project.read(path)),
    isOnDisk: (path) => onDisk.get(path) ?? onDisk.set(path, isThere(root, path)).get(path)!,
    watchWords(asked, missing = []): void {
      for (const word of asked) words.add(word);
      for (const word of missing) unfound.add(word);
    },
    readSource: project.read,
  });
  // A checker that failed may do better next time. A file that cannot be read stays so until it changes.
  const unchecked = result.issues.filter(({ code }) => code === "CHECKER_ERROR").map(({ file }) => file);
  for (const file of unchecked) read.add(file);
  const changes = await wordChanges(root, (await pendingStatus)?.dirty ?? [], [...words]);
  const seen = { stamps: takeStamps(root, withPlacesBehind(root, read), startedAt), onDisk: [...onDisk] };
  const now = await uncommittedNow();
  await tell(seen);
  if (now?.isSettled && areSettled(seen.stamps) && !unchecked.some((file) => file.startsWith("[checker:"))) {
    const scarce = [...unfound, ...changes?.flatMap(({ gained }) => gained) ?? []];
    const telling = changes && tellingOf(changes, scarce);
    const entry: Entry = {
      request,
      state: now.state,
      ...seen,
      edits: now.edits,
      words: [...words],
      scarce,
      telling,
      result,
    };
    writeCache(root, CACHE, VERSION, [entry, ...entries.filter((other) => other !== known)].slice(0, MAX_ENTRIES));
  }
  return result;
}

interface Uncommitted extends Pick<Entry, "state" | "edits"> {
  dirty: DirtyPath[];
  isSettled: boolean;
}

function describe(
  root: string,
  status: WorkTreeStatus | undefined,
  circumstances: unknown,
  since: number,
): Uncommitted | undefined {
  if (!status) return undefined;
  const { head, dirty } = status;
  const stamped = (paths: DirtyPath[]): Stamps => takeStamps(root, paths.map(({ path }) => path), since);
  const others = dirty.filter(({ editedBlob }) => !editedBlob);
  const [edits, otherStamps] = [stamped(dirty.filter(({ editedBlob }) => editedBlob)), stamped(others)];
  const state = JSON.stringify([circumstances, head, others, otherStamps]);
  return { state, edits, dirty, isSettled: areSettled(edits) && areSettled(otherStamps) };
}

async function holdsFor(root: string, entry: Entry, now: Uncommitted | undefined): Promise<boolean> {
  if (now?.state !== entry.state) return false;
  if (JSON.stringify(now.edits) === JSON.stringify(entry.edits)) return true;
  const changes = entry.telling && await wordChanges(root, now.dirty, entry.words);
  return changes !== undefined && JSON.stringify(tellingOf(changes, entry.scarce)) === JSON.stringify(entry.telling);
}
