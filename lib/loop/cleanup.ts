// Deletes local loop branches whose work is in the default branch, and nothing else.
import { BRANCH_PREFIX } from "../guards/branches.ts";
import { CaiError, describeError } from "../platform/errors.ts";
import { git, maybeCommit, maybeGit, splitNul } from "../platform/git.ts";
import { listBranches, NAMES_AT_ONCE, unfinishedBranches } from "./branch_progress.ts";
import { change } from "./branch_work.ts";
import { listWorktrees } from "./worktree_list.ts";

/** Ignored files that can be made again. Any other, such as .env, keeps its worktree. */
const REBUILDABLE =
  /(^|\/)(node_modules|\.venv|target|dist|build|coverage|__pycache__|\.\w+_cache|\.cai|\.cache|\.gradle)\//;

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

async function findDefault(root: string): Promise<{ name: string; base: string }> {
  const remoteHead = (await maybeGit(root, ["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]))?.trim();
  for (const name of [remoteHead?.replace("origin/", "") ?? [], "main", "master"].flat()) {
    for (const base of [`origin/${name}`, name]) if (await maybeCommit(root, base)) return { name, base };
  }
  throw new CaiError("Cannot tell which branch is the default", "Run git remote set-head origin --auto.");
}

export async function cleanUp(root: string, apply: boolean): Promise<CleanupReport> {
  const [shown, branches, worktrees] = await Promise.all([
    git(root, ["branch", "--show-current"]),
    listBranches(root),
    listWorktrees(root),
    maybeGit(root, ["fetch", "--quiet", "--prune"]),
  ]);
  const [current, { name: defaultBranch, base }] = [shown.trim(), await findDefault(root)];
  const whyLeftAlone = (name: string): string | undefined => {
    if ([defaultBranch, "main", "master"].includes(name)) return "protected";
    if (name === current) return "current branch";
    return name.startsWith(BRANCH_PREFIX) ? undefined : "not a loop branch";
  };
  const unfinished = await unfinishedBranches(root, base, [...branches].filter(([name]) => !whyLeftAlone(name)));
  const plan: CleanupReport["plan"] = { delete: [], keep: [] };
  for (const name of branches.keys()) {
    const reason = whyLeftAlone(name) ?? unfinished.get(name);
    if (reason) plan.keep.push({ name, reason });
    else plan.delete.push({ name, worktreePath: worktrees.find(({ branch }) => branch === name)?.path });
  }
  return { base, current, plan, applied: apply, results: apply ? await discard(root, plan.delete) : [] };
}

async function discard(root: string, doomed: readonly Doomed[]): Promise<CleanupReport["results"]> {
  const obstacles = new Map<string, string | undefined>();
  for (const { name, worktreePath } of doomed) {
    if (worktreePath) obstacles.set(name, await removeWorktree(root, worktreePath).catch(messageOf));
  }
  const waiting = doomed.map(({ name }) => name).filter((name) => !obstacles.get(name));
  while (waiting.length > 0) {
    const names = waiting.splice(0, NAMES_AT_ONCE);
    // git does not know a squash for a merge, which the plan established. It deletes what it can before it fails.
    await change(root, ["branch", "--delete", "--force", ...names]).catch(async (error: unknown) => {
      const left = await listBranches(root);
      for (const name of names.filter((name) => left.has(name))) obstacles.set(name, messageOf(error));
    });
  }
  await git(root, ["worktree", "prune"]);
  return doomed.map(({ name }) => ({
    name,
    status: obstacles.get(name) ? `skipped: ${obstacles.get(name)}` : "deleted",
  }));
}

/** Answers why the worktree stays, if it does. */
async function removeWorktree(root: string, path: string): Promise<string | undefined> {
  const status = await maybeGit(root, [
    "-C",
    path,
    "status",
    "--porcelain",
    "-z",
    "--ignored",
    "--untracked-files=normal",
  ]);
  const precious = splitNul(status ?? "").find((entry) => !entry.startsWith("!!") || !REBUILDABLE.test(entry.slice(3)));
  if (precious) return `its worktree holds ${precious.slice(3)}`;
  await git(root, ["worktree", "remove", path]);
  return undefined;
}

function messageOf(error: unknown): string {
  return error instanceof CaiError ? error.message : describeError(error);
}
