// A result holds while HEAD, the telling uncommitted changes and all else that was looked at on disk stay the same.
import type { DirtyPath } from "../platform/git_status.ts";
import { areSettled, isThere, type Stamps, stampsHold, takeStamps } from "../platform/stamps.ts";
import { UNLISTED_PLACES } from "../project/documents.ts";
import type { Project } from "../project/project.ts";
import { readState, writeCache } from "../state/cache.ts";
import type { CheckerName } from "./checker_names.ts";
import type { DriftIssue } from "./issue.ts";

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
  /** Notes that the result depends on which source files hold these words. */
  watchWords(words: Iterable<string>): void;
  /** Like `read`, for looking up watched words and nothing else. */
  readSource(path: string): string | undefined;
}

interface Entry {
  request: string;
  state: string;
  stamps: Stamps;
  onDisk: [path: string, wasThere: boolean][];
  words: string[];
  /** The uncommitted changes with their stamps: all of them, and those that bear on `words`. */
  changes: string;
  tellingChanges: string;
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
  const dirtyNow = async (): Promise<DirtyPath[]> => (await pendingStatus)?.dirty ?? [];
  const stamped = (dirty: readonly DirtyPath[]): Stamps => takeStamps(root, dirty.map(({ path }) => path), startedAt);
  const described = (dirty: readonly DirtyPath[]): string => JSON.stringify([dirty, stamped(dirty)]);
  const telling = async (words: readonly string[]): Promise<string> => {
    const dirty = await dirtyNow();
    return described(
      dirty.length > 0 ? await (await import("./telling_edits.ts")).tellingChanges(root, dirty, words) : [],
    );
  };
  // Ages are counted in days. The URL holds a library's version, and in a release `compute` names the checkers' hashed chunk.
  const stateNow = async (): Promise<string> =>
    JSON.stringify([import.meta.url, String(compute), new Date(startedAt).toDateString(), (await pendingStatus)?.head]);
  const stillHolds = async (entry: Entry): Promise<boolean> =>
    stampsHold(root, entry.stamps) && entry.onDisk.every(([path, wasThere]) => isThere(root, path) === wasThere) &&
    await pendingStatus !== undefined && entry.state === await stateNow() &&
    (entry.changes === described(await dirtyNow()) || entry.tellingChanges === await telling(entry.words));
  const tell = async ({ stamps, onDisk }: Pick<Entry, "stamps" | "onDisk">): Promise<void> =>
    onWatch?.([...[...stamps, ...onDisk].map(([path]) => path), ...(await dirtyNow()).map(({ path }) => path)]);

  const known = entries.find((entry) => entry.request === request);
  if (known && await stillHolds(known)) {
    await tell(known);
    return known.result as Result;
  }

  const read = new Set([...UNLISTED_PLACES, ".git/shallow"]);
  const onDisk = new Map<string, boolean>();
  const words = new Set<string>();
  const result = await compute({
    ...project,
    read: (path) => (read.add(path), project.read(path)),
    isOnDisk: (path) => onDisk.get(path) ?? onDisk.set(path, isThere(root, path)).get(path)!,
    watchWords: (more) => [...more].forEach((word) => words.add(word)),
    readSource: project.read,
  });
  const seen = { stamps: takeStamps(root, read, startedAt), onDisk: [...onDisk], words: [...words] };
  await tell(seen);
  if (!await pendingStatus || result.issues.some(({ code }) => code === "CHECKER_ERROR")) return result;
  const [dirty, tellingChanges] = [await dirtyNow(), await telling(seen.words)];
  const entry: Entry = { request, state: await stateNow(), ...seen, changes: described(dirty), tellingChanges, result };
  if (areSettled([...seen.stamps, ...stamped(dirty)])) {
    writeCache(root, CACHE, VERSION, [entry, ...entries.filter((other) => other !== known)].slice(0, MAX_ENTRIES));
  }
  return result;
}
