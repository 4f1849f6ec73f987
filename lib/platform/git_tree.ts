import type { CaptureOptions } from "./capture.ts";
import { git, splitNul } from "./git.ts";

/** A file, link or submodule in a git tree. */
export interface TreeEntry {
  /** From the root. */
  path: string;
  mode: string;
  /** Of its blob, or of a submodule's commit. */
  id: string;
}

export const SUBMODULE_MODE = "160000";

/** Everything in a tree or commit, or what lies `under` one of its folders, in git's order. */
export async function listTree(
  root: string,
  tree: string,
  { under, ...options }: CaptureOptions & { under?: string } = {},
): Promise<TreeEntry[]> {
  const rows = splitNul(await git(root, ["ls-tree", "-r", "-z", tree, "--", ...under ? [`${under}/`] : []], options));
  // A row is "MODE TYPE ID\tPATH".
  return rows.map((row) => {
    const tab = row.indexOf("\t");
    return { path: row.slice(tab + 1), mode: row.slice(0, 6), id: row.slice(row.lastIndexOf(" ", tab) + 1, tab) };
  });
}
