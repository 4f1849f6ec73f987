// Tells whether files have changed since something was made from them, without reading them.
import { entryInfo, hasSettled, stampOf } from "./files.ts";

export type Stamps = [path: string, stamp: string][];

const UNSETTLED = "unsettled";

function infoOf(root: string, path: string): Deno.FileInfo | undefined {
  try {
    return entryInfo(root, path);
  } catch {
    // Besides missing files, a document may name what no file system can look up.
    return undefined;
  }
}

/** Whether anything is at a path that a document names. */
export function isThere(root: string, path: string): boolean {
  return infoOf(root, path) !== undefined;
}

/** `since` is when the work began. A file that changed around or after then gets a stamp that never holds. */
export function takeStamps(root: string, paths: Iterable<string>, since: number): Stamps {
  return [...new Set(paths)].map((path) => {
    const info = infoOf(root, path);
    return [path, hasSettled(info, since) ? stampOf(info) : UNSETTLED];
  });
}

export function areSettled(stamps: Stamps): boolean {
  return stamps.every(([, stamp]) => stamp !== UNSETTLED);
}

export function stampsHold(root: string, stamps: Stamps): boolean {
  return stamps.every(([path, stamp]) => stampOf(infoOf(root, path)) === stamp);
}
