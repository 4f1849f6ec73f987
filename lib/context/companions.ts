// Files that history says nearly always change together.
import { maybeGit, splitNul } from "../platform/git.ts";

const HISTORY_COMMITS = 1000;
/** A larger commit is a sweep, such as a reformatting, and says nothing about what belongs together. */
const MAX_COMMIT_FILES = 30;
/** Only a file's latest changes count, since habits change. */
const LATEST_CHANGES = 20;
const MIN_TOGETHER = 4;
const MIN_SHARE = 0.75;
/** A companion that missed one of this many latest changes may have stopped being one. */
const UNBROKEN_CHANGES = 2;

const COMMIT_MARK = "\x01";

export interface Companion {
  path: string;
  /** It was in `together` of the file's last `changes` commits. */
  together: number;
  changes: number;
}

/** For each file that has any, its companions, the surest first. */
export type CompanionTable = [string, Companion[]][];

/** The table from the history that leads to `commit`, with one git process. */
export async function findCompanions(root: string, commit: string): Promise<CompanionTable> {
  const options = ["--no-merges", "--no-renames", "--no-show-signature", "--diff-filter=M", "--name-only", "-z"];
  const log = await maybeGit(root, ["log", ...options, "--format=%x01", `-n${HISTORY_COMMITS}`, commit, "--"]);
  const commits: string[][] = [];
  for (const field of splitNul(log ?? "")) {
    if (field === COMMIT_MARK) commits.push([]);
    else commits.at(-1)?.push(field.replace(/^\n/, ""));
  }
  const changesOf = new Map<string, string[][]>();
  for (const files of commits.filter(({ length }) => length <= MAX_COMMIT_FILES)) {
    for (const path of files) {
      const changes = changesOf.get(path) ?? [];
      if (changes.length < LATEST_CHANGES) changesOf.set(path, [...changes, files]);
    }
  }
  return [...changesOf].flatMap(([path, changes]): CompanionTable => {
    const companions = companionsIn(changes).filter((companion) => companion.path !== path);
    return companions.length > 0 ? [[path, companions]] : [];
  });
}

/** `changes` are the files of each commit that changed one file, the latest first. */
function companionsIn(changes: readonly string[][]): Companion[] {
  if (changes.length < MIN_TOGETHER) return [];
  return changes[0]!
    .filter((path) => changes.slice(1, UNBROKEN_CHANGES).every((files) => files.includes(path)))
    .map((path) => ({
      path,
      together: changes.filter((files) => files.includes(path)).length,
      changes: changes.length,
    }))
    // Counting one more change than there was makes a short history prove more than a long one has to.
    .filter(({ together }) => together >= MIN_TOGETHER && together / (changes.length + 1) >= MIN_SHARE)
    .sort((a, b) => b.together - a.together);
}
