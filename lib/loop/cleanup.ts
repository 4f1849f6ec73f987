// Deletes local loop branches whose work is in the default branch, and nothing else.
import { BRANCH_PREFIX } from "../guards/branches.ts";
import { CaiError, describeError } from "../platform/errors.ts";
import { git, maybeCommit, maybeGit, splitNul } from "../platform/git.ts";
import { change } from "./branch_work.ts";
import { listWorktrees } from "./worktree_list.ts";

/** Ignored files that can be made again. Any other, such as .env, keeps its worktree. */
const REBUILDABLE =
  /(^|\/)(node_modules|\.venv|target|dist|build|coverage|__pycache__|\.\w+_cache|\.cai|\.cache|\.gradle)\//;

const BRANCHES_AT_ONCE = 8;

interface Doomed {
  name: string;
  worktreePath?: string;
}

export interface CleanupReport {
  base: string;
  current: string;
  plan: { delete: Doomed[]; keep: { name: string; reason: string }[] };
  applied: boolean;
  results: { name: string; status: string }[];
}

async function ask(root: string, ...args: string[]): Promise<string | undefined> {
  return (await maybeGit(root, args))?.trim();
}

async function findDefault(root: string): Promise<{ name: string; base: string }> {
  const remoteHead = await ask(root, "symbolic-ref", "--short", "refs/remotes/origin/HEAD");
  for (const name of [remoteHead?.replace("origin/", "") ?? [], "main", "master"].flat()) {
    for (const base of [`origin/${name}`, name]) if (await maybeCommit(root, base)) return { name, base };
  }
  throw new CaiError("Cannot tell which branch is the default", "Run git remote set-head origin --auto.");
}

/** The branches that `flags` select, each with its commit. */
async function listBranches(root: string, ...flags: string[]): Promise<Map<string, string>> {
  const rows = await git(root, ["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", ...flags, "refs/heads"]);
  return new Map(rows.split("\n").filter(Boolean).map((row) => row.split(" ") as [string, string]));
}

export async function cleanUp(root: string, apply: boolean): Promise<CleanupReport> {
  const [shown, branches, worktrees] = await Promise.all([
    git(root, ["branch", "--show-current"]),
    listBranches(root),
    listWorktrees(root),
    maybeGit(root, ["fetch", "--quiet", "--prune"]),
  ]);
  const [current, { name: defaultBranch, base }] = [shown.trim(), await findDefault(root)];
  const whyUnfinished = await progressReader(root, base);
  const whyKept = async ([name, tip]: [string, string]): Promise<string | undefined> => {
    if ([defaultBranch, "main", "master"].includes(name)) return "protected";
    if (name === current) return "current branch";
    return name.startsWith(BRANCH_PREFIX) ? await whyUnfinished(name, tip) : "not a loop branch";
  };
  const plan: CleanupReport["plan"] = { delete: [], keep: [] };
  for (const waiting = [...branches]; waiting.length > 0;) {
    const batch = waiting.splice(0, BRANCHES_AT_ONCE);
    for (const [index, reason] of (await Promise.all(batch.map(whyKept))).entries()) {
      const [name] = batch[index]!;
      if (reason) plan.keep.push({ name, reason });
      else plan.delete.push({ name, worktreePath: worktrees.find(({ branch }) => branch === name)?.path });
    }
  }
  const results: CleanupReport["results"] = [];
  for (const doomed of apply ? plan.delete : []) {
    results.push({ name: doomed.name, status: await discard(root, doomed) });
  }
  if (apply) await change(root, ["worktree", "prune"]);
  return { base, current, plan, applied: apply, results };
}

/** Answers why a branch's work is not in `base`, if it is not. */
async function progressReader(
  root: string,
  base: string,
): Promise<(name: string, tip: string) => Promise<string | undefined>> {
  const [merged, baseTree] = await Promise.all([
    listBranches(root, `--merged=${base}`),
    ask(root, "rev-parse", `${base}^{tree}`),
  ]);
  let mainLine: Promise<Set<string>> | undefined;
  return async (name, tip) => {
    if (merged.get(name) !== tip) {
      return await wasSquashed(root, tip, base, baseTree!) ? undefined : "not merged into default";
    }
    // A branch that sits on the default branch's own line and never moved has not begun.
    mainLine ??= git(root, ["rev-list", "--first-parent", base, "--"]).then((ids) => new Set(ids.split("\n")));
    if (!(await mainLine).has(tip)) return undefined;
    const moves = await ask(root, "reflog", "show", "--format=%gs", `refs/heads/${name}`, "--");
    return /^commit/m.test(moves ?? "") ? undefined : "work in progress";
  };
}

/** A squash or a rebase leaves the branch's changes in the base under other commit ids. */
async function wasSquashed(root: string, tip: string, base: string, baseTree: string): Promise<boolean> {
  const fork = await ask(root, "merge-base", base, tip);
  if (!fork || await ask(root, "diff-tree", "--quiet", fork, tip) !== undefined) return false;
  if (await ask(root, "merge-tree", "--write-tree", base, tip) === baseTree) return true;
  // Later changes to the same lines defeat that, so look for one commit with the same patch too.
  const identity = ["-c", "user.name=cai", "-c", "user.email=cai@localhost"];
  const squash = await ask(root, ...identity, "commit-tree", "-p", fork, "-m", "squash", `${tip}^{tree}`);
  return squash !== undefined && (await git(root, ["cherry", base, squash])).startsWith("-");
}

async function discard(root: string, { name, worktreePath }: Doomed): Promise<string> {
  try {
    if (worktreePath) {
      const status = await maybeGit(root, [
        "-C",
        worktreePath,
        "status",
        "--porcelain",
        "-z",
        "--ignored",
        "--untracked-files=normal",
      ]);
      const precious = splitNul(status ?? "").find((entry) =>
        !entry.startsWith("!!") || !REBUILDABLE.test(entry.slice(3))
      );
      if (precious) return `skipped: its worktree holds ${precious.slice(3)}`;
      await change(root, ["worktree", "remove", worktreePath]);
    }
    // git does not know a squash for a merge, which was established above.
    await change(root, ["branch", "--delete", "--force", name]);
    return "deleted";
  } catch (error) {
    return `skipped: ${error instanceof CaiError ? error.message : describeError(error)}`;
  }
}
