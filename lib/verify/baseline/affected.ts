// Which packages a change can reach. It errs towards more, since a package left out is a package not checked.
import { maybeGit, splitNul } from "../../platform/git.ts";
import { basename, dirname, isUnder, join } from "../../platform/paths.ts";
import { escapeRegExp } from "../../platform/text.ts";
import type { FileView } from "../../project/ecosystems/ecosystem.ts";
import type { PackageOutline } from "../plan_cache.ts";

const NOT_CODE = ["*.md", "*.mdx", "*.lock", "*-lock.*", "*.lockb", "*.sum", ".*"].map((glob) => `:(exclude)${glob}`);
/** The start of a line that is not inside a comment, where examples import anything. */
const NOT_COMMENT = "^[[:space:]]*([^[:space:]*/].*|///.*)?";
const SHARED_SOURCE = /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs)$/;

/** Tests whether the package in a folder may be affected by `changed`. */
export async function affectedPackages(
  root: string,
  packages: readonly PackageOutline[],
  changed: readonly string[],
  view: FileView,
): Promise<(dir: string) => boolean> {
  if (changed.length === 0) return () => false;
  const dirs = [...new Set(packages.map(({ dir }) => dir))].filter((dir) => dir !== ".").sort((a, b) =>
    b.length - a.length
  );
  const ownerOf = (file: string): string | undefined => dirs.find((dir) => isUnder(dir, file));
  if (!changed.every(ownerOf) || view.files.some((file) => isSharedAliasTable(file, ownerOf, view))) return () => true;

  // A file of an outer package may configure those inside it.
  const owners = new Set(changed.map((file) => ownerOf(file)!));
  const reached = new Set(dirs.filter((dir) => [...owners].some((outer) => isUnder(outer, dir))));
  for (let fresh = [...reached]; fresh.length > 0 && !dirs.every((dir) => reached.has(dir));) {
    const users = (await filesUsing(root, fresh, packages, ownerOf))
      // Source outside all packages passes a change on to whatever imports its folder.
      .flatMap((file) =>
        ownerOf(file) ?? (SHARED_SOURCE.test(file) ? file.split("/")[0]!.replace(SHARED_SOURCE, "") : [])
      );
    fresh = [...new Set(users)].filter((dir) => !reached.has(dir));
    fresh.forEach((dir) => reached.add(dir));
  }
  return (dir) => [...reached].some((inner) => isUnder(dir, inner));
}

/** A shared tsconfig with path aliases lets any package import any other under a name that cai cannot guess. */
function isSharedAliasTable(file: string, ownerOf: (file: string) => string | undefined, view: FileView): boolean {
  return /(?:^|\/)[jt]sconfig[^/]*\.json$/.test(file) && !ownerOf(file) &&
    /"(?:paths|baseUrl)"/.test(view.read(file) ?? "");
}

/** Manifests do not list every use: code also imports hoisted packages and relative paths. */
async function filesUsing(
  root: string,
  dirs: readonly string[],
  packages: readonly PackageOutline[],
  ownerOf: (file: string) => string | undefined,
): Promise<string[]> {
  const grep = async (mode: string, patterns: readonly string[]): Promise<string> => {
    const args = [
      "grep",
      mode,
      "-zIE",
      "--untracked",
      "--no-color",
      "--no-line-number",
      "--no-column",
      "-f",
      "-",
      "--",
      ".",
      ...NOT_CODE,
    ];
    return patterns.length === 0 ? "" : await maybeGit(root, args, { input: patterns.join("\n") }) ?? "";
  };
  const [byName, byPath] = await Promise.all([
    grep("-l", packages.filter(({ dir, name }) => name && dirs.includes(dir)).map(namePattern)),
    grep("-o", [
      String.raw`(\.\./)+([^"' ]*/)?(${dirs.map((dir) => escapeRegExp(basename(dir))).join("|")}|\*)[^"' ]*`,
    ]),
  ]);
  const relativeUsers = byPath.split("\n").map((row) => row.split("\0")).filter(([file = "", path = ""]) =>
    // Imports start from the file, and scripts from their package.
    [dirname(file), ownerOf(file) ?? "."].map((from) => join(from, path)).some((target) =>
      dirs.some((dir) => leadsInto(target, dir))
    )
  );
  return [...splitNul(byName), ...relativeUsers.map(([file]) => file!)];
}

function leadsInto(target: string, dir: string): boolean {
  const [beforeGlob = "", ...globbed] = target.split("*");
  return isUnder(dir, target.replace(SHARED_SOURCE, "")) || (globbed.length > 0 && dir.startsWith(beforeGlob));
}

function namePattern({ name, ecosystem }: PackageOutline): string {
  const text = escapeRegExp(name!);
  if (ecosystem !== "node" && ecosystem !== "deno") return text.replace(/[-_]/g, "[-_.]");
  return String.raw`${NOT_COMMENT}((from|import|require|types=)[ (]*["'](npm:|jsr:)?${text}["'/@]|"${text}(/\*)?" *:)`;
}
