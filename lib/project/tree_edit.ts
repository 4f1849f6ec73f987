import { remove } from "../platform/files.ts";
import { git } from "../platform/git.ts";
import type { TreeEntry } from "../platform/git_tree.ts";
import { CACHE_FOLDER, prepareCachePath } from "../state/cache.ts";

/** The user's settings and hooks for their own index must not apply to cai's. */
export const PLAIN_INDEX: readonly string[] = [
  "core.splitIndex=false",
  "core.sparseCheckout=false",
  "core.fsmonitor=false",
  "core.safecrlf=false",
  "core.hooksPath=/dev/null",
].flatMap((setting) => ["-c", setting]);

/**
 * The tree of `base` without the paths in `remove`, and then with the entries in `add`.
 * `objects` is the environment that says where git stores it, if not in the repository.
 */
export function editTree(
  root: string,
  base: string,
  { remove = [], add = [] }: { remove?: readonly string[]; add?: readonly TreeEntry[] },
  objects?: Record<string, string>,
): Promise<string> {
  const records = [
    ...remove.map((path) => `0 ${"0".repeat(base.length)}\t${path}`),
    ...add.map(({ mode, id, path }) => `${mode} ${id}\t${path}`),
  ];
  return throughIndex(root, base, ["--index-info"], records, objects);
}

/** The tree that results from `git update-index` with these options and input records on top of `base`. */
export async function throughIndex(
  root: string,
  base: string | undefined,
  options: readonly string[],
  records: readonly string[],
  objects: Record<string, string> = {},
): Promise<string> {
  const index = `index/${crypto.randomUUID()}`;
  const env = { ...objects, GIT_INDEX_FILE: prepareCachePath(root, index) };
  try {
    await git(root, [...PLAIN_INDEX, "read-tree", base ?? "--empty"], { env });
    const input = records.map((record) => `${record}\0`).join("");
    await git(root, [...PLAIN_INDEX, "update-index", "-z", ...options], { env, input });
    return (await git(root, [...PLAIN_INDEX, "write-tree", "--missing-ok"], { env })).trim();
  } finally {
    remove(root, `${CACHE_FOLDER}/${index}`);
  }
}
