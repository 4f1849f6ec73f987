// Everything that changes a branch, a worktree or the remote.
import { BRANCH_PREFIX } from "../guards/branches.ts";
import { childEnvironment } from "../platform/environment.ts";
import { CaiError, describeError } from "../platform/errors.ts";
import { git, maybeGit } from "../platform/git.ts";

/**
 * Runs git through simple-git, with the user's own settings for identity, SSH and credentials.
 * simple-git sleeps for 50 ms after a command that printed nothing, so leave out `--quiet`.
 */
export async function change(folder: string, args: readonly string[]): Promise<string> {
  const { simpleGit } = await import("simple-git");
  const env = childEnvironment({ GIT_TERMINAL_PROMPT: "0" });
  const client = simpleGit(folder, {
    allowEnvironment: Object.keys(env),
    allowConfig: ["*"],
    unsafe: { allowUnsafeConfigEnvCount: true },
    completion: { onClose: true, onExit: false },
    // By default a failure that prints nothing on stderr counts as a success.
    errors: (error, { exitCode, stdOut, stdErr }) =>
      error ?? (exitCode ? new Error([...stdErr, ...stdOut].join("")) : undefined),
  });
  try {
    return (await client.env(env).raw([...args])).trim();
  } catch (error) {
    throw new CaiError(`git ${args[0]} failed: ${describeError(error).trim()}`, "Running the command again is safe.");
  }
}

export interface Destination {
  branch: string;
  defaultBranch: string;
  /** What the remote branch has to be at now; absent if it must not exist. */
  expected?: string;
}

/**
 * The only push in cai. It reaches loop branches alone, and fails if someone else pushed meanwhile.
 * An empty `commit` deletes the branch.
 */
export async function push(
  folder: string,
  commit: string,
  { branch, defaultBranch, expected = "" }: Destination,
): Promise<void> {
  if (!branch.startsWith(BRANCH_PREFIX) || branch === defaultBranch) {
    throw new CaiError(`The loop does not push to ${branch}`, "Choose another name for the feature.");
  }
  const ref = `refs/heads/${branch}`;
  await change(folder, [
    "push",
    "--no-follow-tags",
    `--force-with-lease=${ref}:${expected}`,
    "origin",
    `${commit}:${ref}`,
  ]);
}

/** A commit that needs no checkout. Unlike `git commit`, `commit-tree` has to be told to sign. */
export async function commitTree(root: string, tree: string, parent: string, message: string): Promise<string> {
  const signs = (await maybeGit(root, ["config", "--type=bool", "commit.gpgSign"]))?.trim() === "true";
  return (await git(root, ["commit-tree", ...(signs ? ["-S"] : []), "-p", parent, tree], { input: message })).trim();
}

/** Brings the local default branch up to date, if that takes only a fast-forward. */
export async function catchUp(root: string, defaultBranch: string): Promise<boolean> {
  const remote = `refs/remotes/origin/${defaultBranch}`;
  await change(root, ["fetch", "origin", `+refs/heads/${defaultBranch}:${remote}`]);
  const isCurrent = (await git(root, ["branch", "--show-current"])).trim() === defaultBranch;
  const args = isCurrent
    ? ["merge", "--no-stat", "--ff-only", remote]
    : ["fetch", ".", `${remote}:refs/heads/${defaultBranch}`];
  return await change(root, args).then(() => true, () => false);
}
