// What lies in git's own folder. Looking costs nothing, so git is asked only where that folder is elsewhere.
import { entryInfo, readText } from "../platform/files.ts";
import { git, maybeCommit } from "../platform/git.ts";
import { resolve } from "../platform/paths.ts";

const objectFolders = new Map<string, Promise<string>>();

/** The absolute path of the repository's own object folder. */
export function objectFolderOf(root: string): Promise<string> {
  if (hasOwnGitFolder(root)) return Promise.resolve(`${root}/.git/objects`);
  if (!objectFolders.has(root)) {
    objectFolders.set(root, git(root, ["rev-parse", "--git-path", "objects"]).then((at) => resolve(root, at.trim())));
  }
  return objectFolders.get(root)!;
}

/** The commit that is being merged, if a merge has stopped half-way. */
export async function commitBeingMerged(root: string): Promise<string | undefined> {
  if (hasOwnGitFolder(root)) return readText(root, ".git/MERGE_HEAD")?.match(/^\w+/)?.[0];
  return await maybeCommit(root, "MERGE_HEAD");
}

function hasOwnGitFolder(root: string): boolean {
  return entryInfo(root, ".git")?.isDirectory === true;
}
