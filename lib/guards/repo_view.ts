import { CaiError } from "../platform/errors.ts";
import { entryInfo } from "../platform/files.ts";
import { git, maybeCommit, readBlobs } from "../platform/git.ts";
import { listTree, SUBMODULE_MODE } from "../platform/git_tree.ts";
import { openProject } from "../project/project.ts";

/** The files of the work tree or of one commit. A guard reads through this, so it can judge either. */
export interface RepoView {
  files(): Promise<readonly string[]>;
  /** The texts without a BOM; `undefined` for each file that is missing. */
  read(paths: readonly string[]): Promise<(string | undefined)[]>;
}

export function workTreeView(root: string): RepoView {
  const project = openProject(root);
  const read = (path: string): string | undefined =>
    entryInfo(root, path)?.isDirectory ? undefined : project.read(path);
  return { files: () => project.files(), read: (paths) => Promise.resolve(paths.map(read)) };
}

/** `tree` is the id of a commit or a tree. Each file is read once. */
export function treeView(root: string, tree: string): RepoView {
  let listing: Promise<Map<string, string>> | undefined;
  const blobs = (): Promise<Map<string, string>> => (listing ??= listBlobs(root, tree));
  const texts = new Map<string, Promise<string | undefined>>();
  return {
    files: async () => [...(await blobs()).keys()],
    async read(paths): Promise<(string | undefined)[]> {
      const idOf = await blobs();
      const unread = paths.filter((path) => idOf.has(path) && !texts.has(path));
      const batch = readAllBlobs(root, unread.map((path) => idOf.get(path)!));
      unread.forEach((path, index) => texts.set(path, batch.then((found) => found[index])));
      return await Promise.all(paths.map((path) => texts.get(path)));
    },
  };
}

/** A blob that a partial clone lacks must not pass for an absent or empty file. */
async function readAllBlobs(root: string, ids: readonly string[]): Promise<string[]> {
  const texts = await readBlobs(root, ids);
  if (texts.every((text) => text !== undefined)) return texts;
  throw lackingContents();
}

export function lackingContents(): CaiError {
  return new CaiError("This clone lacks the contents of some files", "Clone it without --filter.");
}

async function listBlobs(root: string, tree: string): Promise<Map<string, string>> {
  const blobs = (await listTree(root, tree)).filter(({ mode }) => mode !== SUBMODULE_MODE);
  return new Map(blobs.map(({ path, id }) => [path, id]));
}

export interface TextFile {
  path: string;
  text: string;
}

/** Those of `paths` that exist, in the order given. */
export async function readExisting(view: RepoView, paths: readonly string[]): Promise<TextFile[]> {
  const texts = await view.read(paths);
  return paths.flatMap((path, index) => (texts[index] === undefined ? [] : [{ path, text: texts[index] }]));
}

export async function readMatching(view: RepoView, wanted: (path: string) => boolean): Promise<TextFile[]> {
  return await readExisting(view, (await view.files()).filter(wanted));
}

/** The commit that `ref` names. A guard that cannot find its commits has no verdict. */
export async function commitOf(root: string, ref: string): Promise<string> {
  const commit = await maybeCommit(root, ref);
  if (commit) return commit;
  await git(root, ["rev-parse", "--git-dir"]);
  throw new CaiError(`"${ref}" is not a commit in this repository`, "Check the name, or fetch it.");
}
