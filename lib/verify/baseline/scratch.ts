// A throwaway copy of an anchor, inside the cache, in which its steps can run.
import { git } from "../../platform/git.ts";
import { join } from "../../platform/paths.ts";
import { PLAIN_INDEX } from "../../project/file_blobs.ts";
import { objectFolderOf } from "../../project/git_folder.ts";
import { prepareCachePath } from "../../state/cache.ts";
import { removeScratch, SCRATCH } from "../run/sweep.ts";
import type { Base } from "./base.ts";
import { addIgnoredFiles, type Additions } from "./scratch_ignored.ts";

export interface Scratch extends Additions {
  /** Absolute. */
  tree: string;
}

/** Call this while holding the gate's lock. */
export async function withScratch<T>(root: string, base: Base, work: (scratch: Scratch) => Promise<T>): Promise<T> {
  const tree = prepareCachePath(root, SCRATCH);
  try {
    await checkOut(root, tree, base);
    return await work({ tree, ...await addIgnoredFiles(root, tree, base) });
  } finally {
    removeScratch(root);
  }
}

/** The copy is a repository of its own: tools then stop at its root, and the cache's .gitignore does not hide it. */
async function checkOut(root: string, tree: string, { snapshot, env }: Base): Promise<void> {
  Deno.mkdirSync(tree, { mode: 0o700 });
  await git(tree, [
    "init",
    "--quiet",
    "--template=",
    `--object-format=${snapshot.tree.length > 40 ? "sha256" : "sha1"}`,
  ]);
  const gitFolder = join(tree, ".git");
  Deno.mkdirSync(join(gitFolder, "objects/info"), { recursive: true });
  Deno.writeTextFileSync(
    join(gitFolder, "objects/info/alternates"),
    `${await objectFolderOf(root)}\n${env.GIT_OBJECT_DIRECTORY}\n`,
  );
  if (snapshot.commit) Deno.writeTextFileSync(join(gitFolder, "HEAD"), `${snapshot.commit}\n`);
  // Run from the real repository, so that its line-ending rules and filters apply.
  await git(root, [
    ...PLAIN_INDEX,
    `--work-tree=${tree}`,
    "read-tree",
    "-u",
    "--reset",
    "--no-recurse-submodules",
    snapshot.tree,
  ], {
    env: { ...env, GIT_INDEX_FILE: join(gitFolder, "index"), GIT_LFS_SKIP_SMUDGE: "1" },
  });
}
