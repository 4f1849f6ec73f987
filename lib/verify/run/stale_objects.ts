// Many Makefiles do not say which objects a header concerns, and none notices that a source has gone.
import { CaiError, describeError } from "../../platform/errors.ts";
import { entryInfo, remove } from "../../platform/files.ts";
import { maybeGit, splitNul } from "../../platform/git.ts";
import { basename } from "../../platform/paths.ts";
import { commandLine } from "../../platform/shell.ts";
import type { FileView } from "../../project/ecosystems/ecosystem.ts";
import { CACHE_FOLDER } from "../../state/cache.ts";
import type { Scene } from "../scene.ts";
import type { Step } from "../step.ts";
import { newestIncluded } from "./includes.ts";

const SOURCE = /\.(?:c|cc|cpp|cxx|m)$/;
const HEADER = /\.(?:h|hh|hpp|hxx|inc|inl)$/;
/** Windows allows a shell's command 8,191 characters. */
const MAX_LINE_LENGTH = 8000;

/** Makes the steps build what a fresh checkout would. `make -B` would also overwrite a `config.h` of the user's. */
export async function withFreshObjects(
  steps: Step[],
  { bases: [base], view, runner: { root } }: Scene,
): Promise<Step[]> {
  const gone = base?.changed.flatMap(({ oldPath, newPath }) => (oldPath && oldPath !== newPath ? [oldPath] : [])) ?? [];
  const [files, listed] = await Promise.all([
    view(),
    maybeGit(root, ["ls-files", "-z", "--others", "--", "*.o", `:(exclude)${CACHE_FOLDER}`]),
  ]);
  const objects = splitNul(listed ?? "").filter((path) => entryInfo(root, path)?.isFile);
  if (objects.length > 0) outdate(root, objects, files, gone);

  // A source without an object may be compiled straight into a program, so make is told that it is new.
  const isHidden = gone.some((path) => SOURCE.test(path)) || base?.changedPaths.some((path) => HEADER.test(path));
  if (!isHidden) return steps;
  const compiled = new Set(objects.map(stemOf));
  const sources = files.files.filter((file) => SOURCE.test(file) && !compiled.has(stemOf(file)));
  if (sources.length === 0) return steps;
  const asNew = commandLine(sources.flatMap((file) => ["-W", file]));
  return steps.map((step) => {
    const line = `${step.command} ${asNew}`;
    const takesIt = step.compiles && !step.skipped && line.startsWith("make ") && line.length <= MAX_LINE_LENGTH;
    return takesIt ? { ...step, lines: [line] } : step;
  });
}

/** An object that is older than its source is compiled again by any Makefile, at any depth. */
function outdate(root: string, objects: readonly string[], view: FileView, gone: readonly string[]): void {
  const timeOf = (path: string): number => entryInfo(root, path)?.mtime?.getTime() ?? Infinity;
  const sources = Map.groupBy(view.files.filter((file) => SOURCE.test(file)), stemOf);
  const lost = new Set(gone.filter((path) => SOURCE.test(path)).map(stemOf));
  const orphans = objects.filter((object) => lost.has(stemOf(object)) && !sources.has(stemOf(object)));
  const headers = [...view.files, ...gone].filter((file) => HEADER.test(file));
  const code = view.files.filter((file) => SOURCE.test(file) || HEADER.test(file));
  const included = newestIncluded({ ...view, files: code }, new Map(headers.map((path) => [path, timeOf(path)])));
  for (const object of objects) {
    const own = sources.get(stemOf(object)) ?? [];
    const isStale = orphans.length > 0 ||
      own.some((source) => (included.get(source) ?? 0) >= timeOf(object));
    if (own.length > 0 && isStale) backdate(root, object, Math.min(timeOf(object), ...own.map(timeOf)) - 2000);
  }
  // A Makefile that still lists the object would link it. What git ignores is a build product.
  for (const orphan of orphans.filter((path) => !view.files.includes(path))) remove(root, orphan);
}

function backdate(root: string, object: string, time: number): void {
  try {
    Deno.utimeSync(`${root}/${object}`, new Date(time), new Date(time));
  } catch (error) {
    throw new CaiError(`${object} is out of date and cannot be changed: ${describeError(error)}`, "Delete it.");
  }
}

/** `a` for `src/a.c`, `obj/a.o` and `obj/a.c.o`. */
function stemOf(path: string): string {
  return basename(path).replace(/\.o$/, "").replace(SOURCE, "");
}
