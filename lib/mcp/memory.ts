// What a server has worked out, for as long as it holds. Starting git takes longer than a whole query, so it looks at
// file stamps: those of what was read, and those of all folders, which change when a file comes or goes.
import { exists } from "../platform/files.ts";
import { maybeGit, splitNul } from "../platform/git.ts";
import { ancestorsOf } from "../platform/paths.ts";
import { type Stamps, stampsHold, takeStamps } from "../platform/stamps.ts";
import { UNLISTED_PLACES } from "../project/documents.ts";
import { openProject, type Project } from "../project/project.ts";
import { CACHE_FOLDER } from "../state/cache.ts";

/** A change inside a source file shows in none of the stamps, and may remove a symbol that a document names. */
const MAX_AGE_MS = 30_000;

/** `project.read` notes its paths by itself. `watch` takes any others that the result rests on. */
export type Work<T> = (project: Project, watch: (paths: Iterable<string>) => void) => Promise<T>;

/** Gives the result of `work`, which runs only if no result is kept under `name`. */
export type Recall = <T>(name: string, work: Work<T>) => Promise<T>;

/** The results from one state of the repository. */
class Moment {
  readonly opened = Date.now();
  readonly results = new Map<string, Promise<unknown>>();
  /** Every commit, checkout and merge creates a lock file in .git, which changes that folder's stamp. */
  readonly unstamped = new Set([".git", ...UNLISTED_PLACES]);
  readonly #stamps: Stamps = [];
  readonly #stamped = new Set([CACHE_FOLDER]);
  #folders: Promise<void> | undefined;

  constructor(readonly project: Project) {}

  /** Stamps are taken on the first check, so that the first answer need not wait for them. */
  async holds(): Promise<boolean> {
    const { root } = this.project;
    if (Date.now() - this.opened >= MAX_AGE_MS) return false;
    // Looking for a missing file is slow, and the folder that it would appear in tells as much.
    this.#stamp(Array.from(this.unstamped, (path) => [path, ...ancestorsOf(path)].find((at) => isThere(root, at))!));
    this.unstamped.clear();
    if (!this.#folders && !stampsHold(root, this.#stamps)) return false;
    await (this.#folders ??= this.#stampFolders());
    return stampsHold(root, this.#stamps);
  }

  async #stampFolders(): Promise<void> {
    const { root, files } = this.project;
    // Only this list has the folders that are still empty.
    const untracked = await maybeGit(root, ["ls-files", "-z", "--others", "--directory", "--exclude-standard"]);
    const folders = new Set(["."]);
    for (let path of [...await files(), ...splitNul(untracked ?? "")]) {
      while (path.includes("/") && !folders.has(path = path.slice(0, path.lastIndexOf("/")))) folders.add(path);
    }
    this.#stamp([...folders]);
  }

  #stamp(paths: readonly string[]): void {
    for (const stamp of takeStamps(this.project.root, paths.filter((path) => !this.#stamped.has(path)), this.opened)) {
      this.#stamps.push(stamp);
      this.#stamped.add(stamp[0]);
    }
  }
}

function isThere(root: string, path: string): boolean {
  try {
    return exists(root, path);
  } catch {
    // A document may name what no file system can look up.
    return path === ".";
  }
}

/** Returns the function that each request calls once, to forget what no longer holds. */
export function openMemory(root: string): () => Promise<Recall> {
  let moment: Moment | undefined;
  return async () => {
    const [known, project] = [moment, openProject(root)];
    // A request that runs beside this one may have started a new moment meanwhile, which then serves both.
    if (!await known?.holds() && moment === known) moment = undefined;
    const { results, unstamped } = moment ??= new Moment(project);
    const watch = (paths: Iterable<string>): void => {
      for (const path of paths) unstamped.add(path);
    };
    const watched: Project = { ...project, read: (path) => (unstamped.add(path), project.read(path)) };
    return <T>(name: string, work: Work<T>): Promise<T> => {
      if (!results.has(name)) {
        results.set(name, work(watched, watch));
        results.get(name)!.catch(() => results.delete(name));
      }
      return results.get(name) as Promise<T>;
    };
  };
}
