import { entryInfo, listFolder, realPathInside } from "../platform/files.ts";
import { relative } from "../platform/paths.ts";
import { PERSONAL_FOLDERS } from "./documents.ts";

/**
 * `paths` and the places whose change their own stamps would miss: what a symlink leads to, and the subfolders of a
 * folder of documents that git may ignore.
 */
export function withPlacesBehind(root: string, paths: Iterable<string>): string[] {
  return [...new Set(paths)].flatMap((path) => {
    try {
      const info = entryInfo(root, path);
      const real = info?.isSymlink && realPathInside(root, path);
      const below = info && PERSONAL_FOLDERS.includes(path) ? foldersBelow(root, path) : [];
      return [path, ...real ? [relative(root, real)] : [], ...below];
    } catch {
      // Nothing was read through a link that loops or leads outside.
      return [path];
    }
  });
}

function foldersBelow(root: string, folder: string): string[] {
  return listFolder(root, folder).filter(({ isDirectory }) => isDirectory)
    .flatMap(({ name }) => [`${folder}/${name}`, ...foldersBelow(root, `${folder}/${name}`)]);
}
