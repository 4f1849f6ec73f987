// Whether branches' work is in the default branch. Each question goes to git once, for all of them.
import { git, maybeGit, splitNul } from "../platform/git.ts";

/** How many go on one command line, which Windows limits to 32,000 characters. */
export const NAMES_AT_ONCE = 200;
/** How many commits with a branch's paths are tried as its squash. Past that the branch is kept. */
const MAX_SQUASHES = 50;

interface Commit {
  id: string;
  tree: string;
}

/** The changed paths, and their modes and blobs before and after, each as one text to compare. */
interface Diff {
  paths: string;
  blobs: string;
}

function lines(text: string): string[] {
  return text.split("\n").filter(Boolean);
}

/** The branches that `flags` select, each with its commit. */
export async function listBranches(root: string, ...flags: string[]): Promise<Map<string, string>> {
  const rows = await git(root, ["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", ...flags, "refs/heads"]);
  return new Map(lines(rows).map((row) => row.split(" ") as [string, string]));
}

/** Why a branch's work is not in `base`, for each of those whose work is not. */
export async function unfinishedBranches(
  root: string,
  base: string,
  branches: readonly (readonly [name: string, tip: string])[],
): Promise<Map<string, string>> {
  if (branches.length === 0) return new Map();
  const [merged, history] = await Promise.all([
    listBranches(root, `--merged=${base}`),
    git(root, ["log", "--first-parent", "--no-show-signature", "--format=%H %T", base, "--"]),
  ]);
  const mainLine = lines(history).map((row) => row.split(" ")).map(([id, tree]) => ({ id: id!, tree: tree! }));
  const ageOf = new Map(mainLine.map(({ id }, age) => [id, age]));
  const apart = branches.filter(([name, tip]) => merged.get(name) !== tip);
  // A branch that sits on the default branch's own line and never moved has not begun.
  const onMainLine = branches.filter(([, tip]) => ageOf.has(tip)).map(([name]) => name);
  const [squashed, moved] = await Promise.all([
    squashedTips(root, apart.map(([, tip]) => tip), mainLine, ageOf),
    committedTo(root, onMainLine),
  ]);
  return new Map([
    ...apart.filter(([, tip]) => !squashed.has(tip)).map(([name]) => [name, "not merged into default"] as const),
    ...onMainLine.filter((name) => !moved.has(name)).map((name) => [name, "work in progress"] as const),
  ]);
}

/** Those of the branches whose reflog has a commit. */
async function committedTo(root: string, names: readonly string[]): Promise<Set<string>> {
  if (names.length === 0) return new Set();
  const input = names.map((name) => `refs/heads/${name}\n`).join("");
  const moves = await maybeGit(root, ["log", "--walk-reflogs", "--format=%gD %gs", "--stdin"], { input });
  return new Set(Array.from((moves ?? "").matchAll(/^refs\/heads\/(\S+)@\{[^}]*\} commit/gm), ([, name]) => name!));
}

/**
 * A squash or a rebase leaves a branch's changes in the base under other commit ids, so that merging it changes nothing.
 * Later edits of the same lines defeat that, so the commits since the fork that change the same paths are tried too.
 */
async function squashedTips(
  root: string,
  tips: readonly string[],
  mainLine: readonly Commit[],
  ageOf: ReadonlyMap<string, number>,
): Promise<Set<string>> {
  const forks = [...await forksOf(root, mainLine[0]!.id, tips)];
  if (forks.length === 0) return new Set();
  const since = mainLine.slice(0, forks.reduce((oldest, [, fork]) => Math.max(oldest, ageOf.get(fork) ?? 0), 0));
  const diffs = await diffsOf(root, [...forks, ...since.map(({ id }, age) => [id, mainLine[age + 1]!.id])]);
  const diffAt = (age: number): Diff => diffs[forks.length + age]!;
  const agesByPaths = Map.groupBy(since.keys(), (age) => diffAt(age).paths);
  const [squashed, trials] = [new Set<string>(), [] as { tip: string; into: Commit }[]];
  for (const [index, [tip, fork]] of forks.entries()) {
    const { paths, blobs } = diffs[index]!;
    const ages = agesByPaths.get(paths)?.filter((age) => age < (ageOf.get(fork) ?? 0)) ?? [];
    if (!paths) continue;
    if (ages.some((age) => diffAt(age).blobs === blobs)) squashed.add(tip);
    else for (const age of new Set([0, ...ages.slice(-MAX_SQUASHES)])) trials.push({ tip, into: mainLine[age]! });
  }
  const input = trials.map(({ tip, into }) => `${into.id} ${tip}\n`).join("");
  const merges = await maybeGit(root, ["merge-tree", "--stdin", "--name-only", "--no-messages"], { input });
  // Each answer is 1 for a clean merge, then its tree. git before 2.39 gives none.
  const answers = merges?.split("\0\0") ?? [];
  for (const [index, { tip, into }] of trials.entries()) if (answers[index] === `1\0${into.tree}`) squashed.add(tip);
  return squashed;
}

/** Where each tip left `base`. One that shares no history with it is left out. */
async function forksOf(root: string, base: string, tips: readonly string[]): Promise<Map<string, string>> {
  const forks = new Map<string, string>();
  for (let start = 0; start < tips.length; start += NAMES_AT_ONCE) {
    const ranges = tips.slice(start, start + NAMES_AT_ONCE).map((tip) => `${base}...${tip}`);
    const ends = await git(root, ["rev-parse", ...ranges]);
    for (const [, tip, fork] of ends.matchAll(/^(\w+)\n\w+\n\^(\w+)/gm)) forks.set(tip!, fork!);
  }
  return forks;
}

/** Each pair is a commit and the one to compare it with. */
async function diffsOf(root: string, pairs: readonly (readonly string[])[]): Promise<Diff[]> {
  const input = pairs.map((pair) => `${pair.join(" ")}\n`).join("");
  const flags = ["--stdin", "--always", "-r", "-z", "--no-renames", "--ignore-submodules=none"];
  const fields = splitNul(await git(root, ["diff-tree", ...flags], { input }));
  const diffs: Diff[] = [];
  for (let index = 0; index < fields.length; index++) {
    if (fields[index]!.startsWith(":")) {
      diffs.at(-1)!.blobs += fields[index]!;
      diffs.at(-1)!.paths += `${fields[++index]}\0`;
    } else diffs.push({ paths: "", blobs: "" });
  }
  return diffs;
}
