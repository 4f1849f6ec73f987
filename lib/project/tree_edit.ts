// Builds a git tree from another. Only the folders on the way to a change are read and written, however large the rest.
import { git } from "../platform/git.ts";
import { type Ask, withGitDialog } from "../platform/git_dialog.ts";
import { SUBMODULE_MODE, type TreeEntry } from "../platform/git_tree.ts";
import { ancestorsOf } from "../platform/paths.ts";

export interface TreeEdit {
  remove?: readonly string[];
  /** These win over `remove`, and over a folder of the same name. */
  add?: readonly TreeEntry[];
}

/** Names are kept as git quotes them, which is ASCII, so that one that is not UTF-8 stays as it is. */
interface Folder {
  /** "MODE TYPE ID" by name. */
  rows: Map<string, string>;
  edited: Map<string, Folder>;
}

/** Windows allows a command line 32,767 characters. */
const MAX_ARGUMENTS_LENGTH = 20_000;
const TREE_ROW = "040000 tree ";

/**
 * The id of the tree of `base` after the edit.
 * `objects` is the environment that says where git stores the tree, if not in the repository.
 */
export function editTree(
  root: string,
  base: string | undefined,
  { remove = [], add = [] }: TreeEdit,
  objects: Record<string, string> = {},
): Promise<string> {
  const touched = [...remove, ...add.map(({ path }) => path)];
  return withGitDialog(root, ["mktree", "--batch", "--missing"], objects, async (ask) => {
    const listing = base ? await listAround(root, base, touched, objects) : "";
    const top: Folder = { rows: new Map(), edited: new Map() };
    const folders = new Map([[".", top]]);
    const placeOf = (path: string): [folder: string, name: string] => {
      const slash = path.lastIndexOf("/");
      return [slash < 0 ? "." : path.slice(0, slash), path.slice(slash + 1)];
    };
    for (const path of new Set(touched.flatMap((file) => ancestorsOf(quoted(file)).reverse().slice(1)))) {
      const [parent, name] = placeOf(path);
      folders.set(path, { rows: new Map(), edited: new Map() });
      folders.get(parent)!.edited.set(name, folders.get(path)!);
    }
    const set = (path: string, row: string | undefined): void => {
      const [folder, name] = placeOf(path);
      const rows = folders.get(folder)?.rows;
      if (row) rows?.set(name, row);
      else if (!rows?.get(name)?.startsWith(TREE_ROW)) rows?.delete(name);
    };
    for (const [, row, path] of listing.matchAll(/^(.*)\t"?(.*?)(?:"\n|\n)/gm)) set(path!, row);
    for (const path of remove) set(quoted(path), undefined);
    for (const { path, mode, id } of add) {
      const [folder, name] = placeOf(quoted(path));
      folders.get(folder)!.edited.delete(name);
      set(quoted(path), `${mode} ${mode === SUBMODULE_MODE ? "commit" : "blob"} ${id}`);
    }
    return await write(top, ask) ?? await ask("\n");
  });
}

/** The entries of the folders that hold `paths`, and of all folders above them. */
function listAround(
  root: string,
  tree: string,
  paths: readonly string[],
  env: Record<string, string>,
): Promise<string> {
  const folders = [...new Set([".", ...paths.flatMap(ancestorsOf)])].map((folder) => `./${folder}/`);
  const scope = folders.join().length < MAX_ARGUMENTS_LENGTH ? [tree, "--", ...folders] : ["-r", tree];
  return git(root, ["-c", "core.quotePath=true", "ls-tree", "-t", ...scope], { env });
}

/** Git keeps no empty folder, so that one has no id. */
async function write({ rows, edited }: Folder, ask: Ask): Promise<string | undefined> {
  for (const [name, folder] of edited) {
    const id = await write(folder, ask);
    if (id) rows.set(name, TREE_ROW + id);
    else if (rows.get(name)?.startsWith(TREE_ROW)) rows.delete(name);
  }
  if (rows.size === 0) return undefined;
  return await ask(`${Array.from(rows, ([name, row]) => `${row}\t"${name}"\n`).join("")}\n`);
}

/** What stands between the quotes when git quotes a path. */
function quoted(path: string): string {
  return path.replace(/[^ -~]|["\\]/gu, (character) => {
    const letter = 'abtnvfr"\\'['\x07\b\t\n\v\f\r"\\'.indexOf(character)];
    if (letter) return `\\${letter}`;
    return Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  });
}
