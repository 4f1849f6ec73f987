import { exists } from "./files.ts";
import { dirname } from "./paths.ts";

/** `exists` for many paths at one moment. A missing file costs an exception, so none is sought in a missing folder. */
export function presenceIn(root: string): (path: string) => boolean {
  const known = new Map<string, boolean>();
  return function isThere(path: string): boolean {
    if (!known.has(path)) {
      const folder = dirname(path);
      known.set(path, (folder === path || folder === "." || isThere(folder)) && exists(root, path));
    }
    return known.get(path)!;
  };
}
