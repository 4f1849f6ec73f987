import { VERSION } from "../platform/distribution.ts";
import { type Stamps, stampsHold, takeStamps } from "../platform/stamps.ts";
import { UNLISTED_PLACES } from "../project/documents.ts";
import type { Project } from "../project/project.ts";
import { readState, writeCache } from "../state/cache.ts";
import { currentListing, type Listing } from "./listing.ts";

export interface DocumentCache<T> {
  file: string;
  version: number;
  /** Makes the value, and says which files' contents it came from. */
  build(project: Project): Promise<{ value: T; sources: string[] }>;
}

interface Stored<T> {
  /** HEAD when it was built. */
  head?: string;
  /** The documents at that time. */
  listed: string;
  stamps: Stamps;
  value: T;
}

/**
 * The value as last built, unless a document has come or gone, one of its sources has changed, or HEAD has moved.
 * With `mayLag`, commits alone are no reason to build it again.
 */
export async function readThrough<T>(
  project: Project,
  cache: DocumentCache<T>,
  listing: Listing | Promise<Listing> = currentListing(project),
  mayLag: boolean = false,
): Promise<T> {
  const [{ root }, started] = [project, Date.now()];
  const stored = readState<Stored<T>>(root, cache.file, cache.version);
  const isUntouched = stored !== undefined && stampsHold(root, stored.stamps);
  const listedIn = ({ paths }: Listing): string => [VERSION, ...paths].join("\0");
  const known = await listing;
  if (isUntouched && (mayLag || stored.head === known.head) && stored.listed === listedIn(known)) return stored.value;

  const [now, { value, sources }] = await Promise.all([currentListing(project), cache.build(project)]);
  const stamps = takeStamps(root, [...UNLISTED_PLACES, ...sources], started);
  writeCache(root, cache.file, cache.version, { head: now.head, listed: listedIn(now), stamps, value });
  return value;
}
