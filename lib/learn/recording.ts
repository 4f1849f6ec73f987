// Whether corrections are recorded. Every hook loads this file, so it imports nothing that hooks do not already have.
import { exists, remove, writeAtomic } from "../platform/files.ts";
import { CACHE_FOLDER, OWNER_ONLY, prepareCachePath } from "../state/cache.ts";

const SWITCH = "learn-enabled";
export const RECORDING_SWITCH = `${CACHE_FOLDER}/${SWITCH}`;

/** Costs one stat. The switch is in the ignored cache, so one person's choice never reaches a colleague's clone. */
export function isRecording(root: string): boolean {
  return exists(root, RECORDING_SWITCH);
}

export function setRecording(root: string, on: boolean): void {
  if (!on) return remove(root, RECORDING_SWITCH);
  prepareCachePath(root, SWITCH);
  writeAtomic(root, RECORDING_SWITCH, "", OWNER_ONLY);
}
