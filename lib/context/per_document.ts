import { VERSION } from "../platform/distribution.ts";
import { readState, writeCache } from "../state/cache.ts";

/** A cache with one entry for each document, so that an edit to one costs nothing for the others. */
export interface PerDocument<Source, T> {
  file: string;
  version: number;
  /** Is called only if an entry is missing. */
  load(): Promise<(source: Source) => T>;
}

/** The entry of each source, in their order. A `key` has to change with everything that its entry is made from. */
export async function entriesFor<Source extends { key: string }, T>(
  root: string,
  { file, version, load }: PerDocument<Source, T>,
  sources: readonly Source[],
): Promise<T[]> {
  const keys = sources.map(({ key }) => `${VERSION}:${key}`);
  const known = new Map(readState<[string, T][]>(root, file, version));
  const make = keys.every((key) => known.has(key)) ? undefined : await load();
  const entries = sources.map((source, at) => known.get(keys[at]!) ?? make!(source));
  // The words of a document that was deleted or is now ignored must not stay behind.
  if (make || known.size > keys.length) writeCache(root, file, version, entries.map((entry, at) => [keys[at], entry]));
  return entries;
}
