import { globMatcher } from "../platform/glob.ts";
import { foldCase } from "../platform/text.ts";

/** A list of files, indexed for the ways in which documents name them. Folders are those that hold a file. */
export class FileTree {
  readonly #files: Set<string>;
  readonly #children = new Map<string, string[]>([[".", []]]);
  /** Files and folders by their last segment, folded. */
  #byName: Map<string, string[]> | undefined;
  readonly #descendants = new Map<string, string[]>();
  readonly #matches = new Map<string, string[]>();

  constructor(readonly files: readonly string[]) {
    this.#files = new Set(files);
    let [folder, siblings] = ["", this.#children.get(".")!];
    for (const file of this.#files) {
      // In a sorted list most files lie beside the one before.
      const end = file.lastIndexOf("/") + 1;
      if (end !== folder.length || !file.startsWith(folder)) {
        [folder, siblings] = [file.slice(0, end), this.#entriesBeside(file)];
      }
      siblings.push(file);
    }
  }

  #entriesBeside(path: string): string[] {
    const parent = path.slice(0, Math.max(0, path.lastIndexOf("/"))) || ".";
    if (!this.#children.has(parent)) {
      this.#children.set(parent, []);
      this.#entriesBeside(parent).push(parent);
    }
    return this.#children.get(parent)!;
  }

  has(path: string): boolean {
    return this.#files.has(path) || this.#children.has(path);
  }

  isFile(path: string): boolean {
    return this.#files.has(path);
  }

  isFolder(path: string): boolean {
    return this.#children.has(path);
  }

  /** The files and folders directly in `folder`, as paths from the root. */
  childrenOf(folder: string): readonly string[] {
    return this.#children.get(folder) ?? [];
  }

  /** The file itself, or every file below the folder. */
  filesAt(path: string): string[] {
    if (!this.isFolder(path)) return this.isFile(path) ? [path] : [];
    return this.childrenOf(path).flatMap((child) => this.filesAt(child));
  }

  /** The paths with the same last segment, in any letter case. */
  namedLike(path: string): readonly string[] {
    this.#byName ??= Map.groupBy(this.#below("."), foldedName);
    return this.#byName.get(foldedName(path)) ?? [];
  }

  /** The paths that differ from `path` at most in letter case or Unicode form. */
  spelledLike(path: string): string[] {
    return this.namedLike(path).filter((other) => foldCase(other) === foldCase(path));
  }

  /** The paths whose last segments are `tail`. */
  endingWith(tail: string): string[] {
    return this.namedLike(tail).filter((path) => path === tail || path.endsWith(`/${tail}`));
  }

  /** The files and folders that match a glob from the root. */
  matching(glob: string): string[] {
    return this.#matches.get(glob) ?? this.#matches.set(glob, this.#match(glob)).get(glob)!;
  }

  #match(glob: string): string[] {
    const segments = glob.split("/");
    const isPlain = (segment: string): boolean => !/[*?{}[\]()]/.test(segment);
    const start = segments.slice(0, Math.max(0, segments.findIndex((segment) => !isPlain(segment)))).join("/") || ".";
    if (!this.isFolder(start)) return [];
    // The longest literal piece rules out most paths before the slower match.
    const literal = glob.replace(/[{([].*[})\]]/, "*").split(/[*?/\\]/).sort((a, b) => b.length - a.length)[0]!;
    const paths = (isPlain(segments.at(-1)!) ? this.namedLike(glob) : this.#below(start)).filter((path) =>
      path.includes(literal)
    );
    return paths.length > 0 ? paths.filter(globMatcher([glob])) : [];
  }

  #below(folder: string): string[] {
    if (!this.#descendants.has(folder)) {
      const found: string[] = [];
      const visit = (path: string): void => {
        found.push(path);
        this.#children.get(path)?.forEach(visit);
      };
      this.childrenOf(folder).forEach(visit);
      this.#descendants.set(folder, found);
    }
    return this.#descendants.get(folder)!;
  }
}

function foldedName(path: string): string {
  return foldCase(path.slice(path.lastIndexOf("/") + 1));
}
