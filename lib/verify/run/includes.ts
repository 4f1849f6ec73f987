import { CaiError } from "../../platform/errors.ts";
import { basename } from "../../platform/paths.ts";
import type { FileView } from "../../project/ecosystems/ecosystem.ts";

const INCLUDE = /^[ \t]*#[ \t]*(?:include|import)[ \t]*["<]([^">\n]+)/gm;

/** For each C file, the time of the newest header that it includes, directly or not. Namesakes count as one. */
export function newestIncluded(code: FileView, headerTimes: ReadonlyMap<string, number>): Map<string, number> {
  const includers = new Map<string, string[]>();
  for (const file of code.files) {
    for (const name of includedBy(code, file)) if (!includers.get(name)?.push(file)) includers.set(name, [file]);
  }
  const times = new Map<string, number>();
  for (const [header, time] of [...headerTimes].sort(([, a], [, b]) => (a < b ? 1 : -1))) {
    const reached = new Set([header]);
    for (const file of reached) {
      for (const includer of includers.get(basename(file))?.filter((path) => !times.has(path)) ?? []) {
        times.set(includer, time);
        reached.add(includer);
      }
    }
  }
  return times;
}

function includedBy({ read }: FileView, file: string): string[] {
  try {
    return Array.from(read(file)?.matchAll(INCLUDE) ?? [], ([, path]) => basename(path!));
  } catch (error) {
    // A huge table of data, or a link that leaves the repository, is left to the Makefile's own rules.
    if (error instanceof CaiError) return [];
    throw error;
  }
}
