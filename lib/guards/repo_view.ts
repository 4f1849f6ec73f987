import { CaiError } from "../platform/errors.ts";
import { entryInfo, readText } from "../platform/files.ts";
import { git, maybeCommit, readBlobs } from "../platform/git.ts";
import { listTree, SUBMODULE_MODE } from "../platform/git_tree.ts";
import { openProject } from "../project/project.ts";

/** How many files a search holds in memory at a time. */
const BATCH = 2000;

/** The files of the work tree or of one commit. A guard reads through this, so it can judge either. */
export interface RepoView {
  files(): Promise<readonly string[]>;
  /** The texts without a BOM; `undefined` for each file that is missing. Each file is read once. */
  read(paths: readonly string[]): Promise<(string | undefined)[]>;
  /** Those of many files whose text matches `hint`. */
  search(paths: readonly string[], hint: RegExp): Promise<TextFile[]>;
}

function viewOf(files: RepoView["files"], load: RepoView["read"]): RepoView {
  const texts = new Map<string, Promise<string | undefined>>();
  return {
    files,
    read(paths): Promise<(string | undefined)[]> {
      const unread = paths.filter((path) => !texts.has(path));
      const batch = unread.length > 0 ? load(unread) : undefined;
      unread.forEach((path, index) => texts.set(path, batch!.then((found) => found[index])));
      return Promise.all(paths.map((path) => texts.get(path)));
    },
    async search(paths, hint): Promise<TextFile[]> {
      const found: TextFile[] = [];
      for (let start = 0; start < paths.length; start += BATCH) {
        const batch = await readExisting({ read: load }, paths.slice(start, start + BATCH));
        found.push(...batch.filter(({ text }) => hint.test(text)));
      }
      return found;
    },
  };
}

export function workTreeView(root: string): RepoView {
  const read = (path: string): string | undefined =>
    entryInfo(root, path)?.isDirectory ? undefined : readText(root, path);
  return viewOf(openProject(root).files, (paths) => Promise.resolve(paths.map(read)));
}

/** `tree` is the id of a commit or a tree. */
export function treeView(root: string, tree: string): RepoView {
  let listing: Promise<Map<string, string>> | undefined;
  const blobs = (): Promise<Map<string, string>> => (listing ??= listBlobs(root, tree));
  return viewOf(async () => [...(await blobs()).keys()], async (paths) => {
    const idOf = await blobs();
    const texts = await readBlobs(root, paths.flatMap((path) => idOf.get(path) ?? []));
    // A blob that a partial clone lacks must not pass for an absent or empty file.
    if (texts.includes(undefined)) throw lackingContents();
    let next = 0;
    return paths.map((path) => (idOf.has(path) ? texts[next++] : undefined));
  });
}

/** The files of `base`, with those at `paths` as `head` has or lacks them. */
export function overlaidView(base: RepoView, head: RepoView, paths: ReadonlySet<string>): RepoView {
  const files = async (): Promise<string[]> => [
    ...(await base.files()).filter((path) => !paths.has(path)),
    ...(await head.files()).filter((path) => paths.has(path)),
  ];
  return viewOf(files, async (wanted) => {
    const own = await readExisting(head, wanted.filter((path) => paths.has(path)));
    const [textOf, inherited] = [new Map(own.map(({ path, text }) => [path, text])), await base.read(wanted)];
    return wanted.map((path, index) => (paths.has(path) ? textOf.get(path) : inherited[index]));
  });
}

/** Works out something about a view once. */
export function oncePerView<T>(compute: (view: RepoView) => T): (view: RepoView) => T {
  const known = new WeakMap<RepoView, T>();
  return (view) => known.get(view) ?? known.set(view, compute(view)).get(view)!;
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
export async function readExisting(view: Pick<RepoView, "read">, paths: readonly string[]): Promise<TextFile[]> {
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
