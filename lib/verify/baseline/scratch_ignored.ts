// Gives a copy of the anchor what git does not hold, without letting it see the work tree's newer code.
import { entryInfo, exists, listFolder, readText, realPathInside, remove, walkFiles } from "../../platform/files.ts";
import { git, splitNul } from "../../platform/git.ts";
import { listTree, SUBMODULE_MODE } from "../../platform/git_tree.ts";
import { createLinks, type Link } from "../../platform/links.ts";
import { basename, dirname, isAbsolute, isInside, join, relative } from "../../platform/paths.ts";
import { prependPath } from "../../platform/shell.ts";
import { prepareCachePath } from "../../state/cache.ts";
import type { Base } from "./base.ts";

export interface Additions {
  /** What the copy's steps need in their environment. */
  env: Record<string, string>;
  /** Ignored files and folders that were left out because they may be built from newer sources. */
  leftOut: string[];
}

/** Caches and logs, which a copy does without. */
const DISPOSABLE =
  /^(?:\.(?:cai|claude|cache|git|gradle|idea|tox|turbo|nx|next|tmp|vite.*|\w+_cache|eslintcache)|__pycache__|coverage|target|.*\.(?:log|tsbuildinfo))$/;
/** Third-party code, which is large and which steps only read. */
const SHARED = /(?:^|\/)(?:vendor(?:\/bundle)?|\.yarn|bower_components|third[-_]?party)$/;
/** It holds JSON files, and node_modules is the one name that every formatter passes over. */
const CARGO_TARGET = "node_modules/cargo-target";
const MAX_COPIED_FILES = 5000;
const MAX_COPIED_BYTES = 64 * 1024 * 1024;

export async function addIgnoredFiles(root: string, tree: string, base: Base): Promise<Additions> {
  const status = await git(root, [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--ignored=matching",
    "--untracked-files=normal",
  ]);
  const ignored = splitNul(status).filter((row) => row.startsWith("!! ")).map((row) => row.slice(3).replace(/\/$/, ""));
  const links: Link[] = [];
  const pythonPath: string[] = [];
  const leftOut: string[] = [];
  const share = (path: string): void => void links.push(linkTo(root, tree, path, join(root, path)));

  for (const path of ignored.filter((entry) => !DISPOSABLE.test(basename(entry)) && !exists(tree, entry))) {
    const isFolder = entryInfo(root, path)?.isDirectory;
    if (isFolder && basename(path) === "node_modules") links.push(...mirrorPackages(root, tree, path));
    else if (exists(root, join(path, "pyvenv.cfg"))) {
      share(path);
      pythonPath.push(...editableInstalls(root, path).map((folder) => join(tree, folder)));
    } else if (SHARED.test(path) || (basename(path) === "node_modules" && !isFolder)) share(path);
    else if (!copyIfUnchanged(root, tree, path, base.takenAt)) leftOut.push(path);
  }
  for (const path of [...await submodulesOf(root, base), ...Object.keys(base.snapshot.opaque)]) {
    if (links.some((link) => link.path === join(tree, path))) continue;
    remove(tree, path);
    share(path);
  }
  await createLinks(links.map((link) => beforeMoves(link, tree, base)), root);
  // Cargo judges freshness by file times, so a folder shared with the work tree would hide the work tree's errors.
  const env = {
    CARGO_TARGET_DIR: prepareCachePath(root, CARGO_TARGET),
    // Turbopack follows no link out of what it takes for the root, and the installed packages are such links.
    NEXT_PRIVATE_OUTPUT_TRACE_ROOT: root,
    ...prependPath(Deno.env.toObject(), "PYTHONPATH", pythonPath),
  };
  return { env, leftOut };
}

/** A package's installed dependencies have moved with its folder, and links to the package have followed it. */
function beforeMoves(link: Link, tree: string, base: Base): Link {
  if (base.formerFolders.size === 0) return link;
  const former = (path: string): string => {
    if (!isInside(tree, path)) return path;
    const [, dir = "", installed = ""] = /^(.*?)((?:^|\/)(?:node_modules|\.?venv)(?:\/.*)?)?$/.exec(
      relative(tree, path),
    )!;
    return join(tree, base.formerFolders.get(dir || ".") ?? dir, installed);
  };
  return { ...link, path: former(link.path), target: former(link.target) };
}

function linkTo(root: string, tree: string, path: string, target: string): Link {
  return { path: join(tree, path), target, isFile: entryInfo(root, path)?.isFile };
}

async function submodulesOf(root: string, { snapshot, env }: Base): Promise<string[]> {
  if (!exists(root, ".gitmodules")) return [];
  const entries = await listTree(root, snapshot.tree, { env });
  return entries.filter(({ mode }) => mode === SUBMODULE_MODE).map(({ path }) => path);
}

/** Links each installed package, and points the links to workspace packages at the copy. */
function mirrorPackages(root: string, tree: string, folder: string): Link[] {
  return listFolder(root, folder).filter(({ name }) => !DISPOSABLE.test(name)).flatMap(
    ({ name, isDirectory, isSymlink }) => {
      const path = join(folder, name);
      if (isDirectory && (name.startsWith("@") || name === ".bin" && hasWorkspaceLink(root, path))) {
        return mirrorPackages(root, tree, path);
      }
      const own = isSymlink ? workspaceTarget(root, path) : undefined;
      return [linkTo(root, tree, path, own ? join(tree, own) : join(root, path))];
    },
  );
}

function hasWorkspaceLink(root: string, folder: string): boolean {
  return listFolder(root, folder).some(({ name, isSymlink }) => isSymlink && workspaceTarget(root, join(folder, name)));
}

/** Where a link leads, if that is the project's own code. */
function workspaceTarget(root: string, link: string): string | undefined {
  const real = realPathInside(root, link);
  const path = real && (relative(root, real) || ".");
  return path?.split("/").includes("node_modules") ? undefined : path;
}

/** The folders of the work tree that a virtual environment imports from. */
function editableInstalls(root: string, environment: string): string[] {
  if (!realPathInside(root, environment)) return ["src", "."];
  const versions = listFolder(root, join(environment, "lib")).map(({ name }) => `lib/${name}/site-packages`);
  return [...versions, "Lib/site-packages"].map((folder) => join(environment, folder)).flatMap((folder) =>
    listFolder(root, folder).filter(({ name }) => /\.(?:pth|egg-link)$|^__editable__.*\.py$/.test(name)).flatMap(
      ({ name }) => {
        const text = readText(root, join(folder, name)) ?? "";
        // A finder module maps each package to its own folder, where a .pth file lists their parents.
        const paths = name.endsWith(".py")
          ? Array.from(text.matchAll(/': '([^']+)'/g), ([, path]) => dirname(path!))
          : text.split(/\r?\n/);
        return paths.filter((path) => isAbsolute(path) && isInside(root, path)).map((path) => relative(root, path));
      },
    )
  );
}

/** Copies rather than links, since a build in the copy would write through a link. Says whether it did. */
function copyIfUnchanged(root: string, tree: string, path: string, takenAt: number): boolean {
  // Settings such as .env are not built from anything, however new they are.
  const isSetting = basename(path).startsWith(".") && entryInfo(root, path)?.isFile;
  const files: string[] = [];
  let bytes = 0;
  for (const file of entryInfo(root, path)?.isDirectory ? walkFiles(root, path) : [path]) {
    const info = entryInfo(root, file);
    if (!info?.isFile || file.endsWith(".tsbuildinfo")) continue;
    const isNewer = (info.mtime?.getTime() ?? 0) > takenAt && !isSetting;
    if (isNewer || files.push(file) > MAX_COPIED_FILES || (bytes += info.size) > MAX_COPIED_BYTES) return false;
  }
  for (const file of files) {
    const target = realPathInside(tree, file);
    if (!target) continue;
    Deno.mkdirSync(dirname(target), { recursive: true });
    Deno.copyFileSync(join(root, file), target);
    // make would take an object that is newer than the copy's sources for built from them.
    Deno.utimeSync(target, 1, 1);
  }
  return true;
}
