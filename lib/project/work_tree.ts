import { exists } from "../platform/files.ts";
import { FileTree } from "./file_tree.ts";
import type { Project } from "./project.ts";

/** By `files`, which a copy of a project that watches its reads shares. */
const trees = new WeakMap<Project["files"], Promise<FileTree>>();

/** The project's files without those deleted since the last commit. What a sparse checkout leaves out still counts. */
export async function presentFiles(project: Project): Promise<readonly string[]> {
  const [files, status] = await Promise.all([project.files(), project.status()]);
  const deleted = new Set(status?.dirty.map(({ path }) => path).filter((path) => !exists(project.root, path)));
  return deleted.size > 0 ? files.filter((path) => !deleted.has(path)) : files;
}

/** The present files, indexed once for each project. */
export function fileTreeOf(project: Project): Promise<FileTree> {
  if (!trees.has(project.files)) trees.set(project.files, presentFiles(project).then((files) => new FileTree(files)));
  return trees.get(project.files)!;
}
