import { VERSION } from "../platform/distribution.ts";
import { type Stamps, stampsHold, takeStamps } from "../platform/stamps.ts";
import { UNLISTED_PLACES } from "../project/documents.ts";
import { withPlacesBehind } from "../project/places_behind.ts";
import type { Project } from "../project/project.ts";
import { readState, writeCache } from "../state/cache.ts";
import { currentListing, type Listing } from "./listing.ts";

export interface DocumentCache<T> {
  file: string;
  version: number;
  /** Makes the value, and says which files it rests on besides those that it read through `project`. */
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

  const read = new Set(UNLISTED_PLACES);
  const watched: Project = { ...project, read: (path) => (read.add(path), project.read(path)) };
  const [now, { value, sources }] = await Promise.all([currentListing(project), cache.build(watched)]);
  const stamps = takeStamps(root, withPlacesBehind(root, [...read, ...sources]), started);
  writeCache(root, cache.file, cache.version, { head: now.head, listed: listedIn(now), stamps, value });
  return value;
}
