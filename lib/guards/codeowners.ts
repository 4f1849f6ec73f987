// CODEOWNERS as GitHub reads it: one file, gitignore's anchoring, and the last matching line wins.
import { ancestorsOf } from "../platform/paths.ts";
import { splitLines } from "../platform/text.ts";
import { matcherOf } from "./globs.ts";
import { oncePerView, readExisting } from "./repo_view.ts";

export const CODEOWNERS_PATHS = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];
/** Written by `cai loop init` when it is not told an owner. It owns nothing. */
export const OWNER_PLACEHOLDER = "@OWNER";

/** GitHub ignores a larger file altogether. */
const MAX_BYTES = 3_000_000;
const OWNER = /^(@[A-Za-z0-9][\w-]*(\/[\w.-]+)?|[^@\s]+@[^@\s]+\.\w+)$/;

export interface OwnerRule {
  globs: string[];
  /** Empty on a line that clears ownership. */
  owners: string[];
}

export interface Codeowners {
  path?: string;
  rules: OwnerRule[];
  ownersOf(path: string): string[];
}

export const readCodeowners = oncePerView(async (view): Promise<Codeowners> => {
  const [{ path, text = "" } = {}] = await readExisting(view, CODEOWNERS_PATHS);
  return { path, ...parseCodeowners(new TextEncoder().encode(text).length < MAX_BYTES ? text : "") };
});

/** A line that GitHub finds invalid is left out, as GitHub does. */
export function parseCodeowners(text: string): Codeowners {
  const rules = splitLines(text.normalize()).flatMap((line) => {
    const [pattern, ...owners] = line.replace(/(^|\s)#.*/, "").match(/(\\.|\S)+/g) ?? [];
    if (!pattern || /^(!|\\#)|(?<!\\)[[\]]|\*{3}/.test(pattern) || !owners.every((owner) => OWNER.test(owner))) {
      return [];
    }
    const globs = globsOf(pattern.replace(/\\(.)/g, "$1"));
    return [{ globs, owners: owners.filter((owner) => owner !== OWNER_PLACEHOLDER) }];
  });
  return { rules, ownersOf: ownerFinder(rules) };
}

/** A file may have thousands of lines, so a path is tried only on those that start with one of its folders. */
function ownerFinder(rules: readonly OwnerRule[]): (path: string) => string[] {
  const startOf = (glob: string): string => glob.replace(/(^|\/)[^/]*[*?].*/s, "") || ".";
  const byStart = Map.groupBy(rules.keys(), (index) => startOf(rules[index]!.globs[0]!));
  const matchers: ((path: string) => boolean)[] = [];
  return (path) => {
    const matches = (index: number): boolean => (matchers[index] ??= matcherOf(rules[index]!.globs))(path);
    const starts = [path.normalize(), ...ancestorsOf(path.normalize())];
    return rules[Math.max(...starts.map((start) => byStart.get(start)?.findLast(matches) ?? -1))]?.owners ?? [];
  };
}

function globsOf(pattern: string): string[] {
  const name = pattern.replace(/^\/|\/$/g, "").replace(/(?<=[^/])\*\*|\*\*(?=[^/])/g, "*");
  const glob = pattern.slice(0, -1).includes("/") ? name : `**/${name}`;
  if (pattern.endsWith("/")) return [`${glob.replace(/\*\*$/, "**/*")}/**`];
  // Unlike in gitignore, `docs/*` stops at the folder's own files.
  return pattern.endsWith("/*") ? [glob] : [glob, `${glob}/**`];
}

/** A CODEOWNERS pattern that takes in everything `glob` matches. */
export function patternFor(glob: string): string {
  const pattern = glob.replace(/(?<=^|\/)(\*\*\/)+(?=\*\*(\/|$))/g, "").replace(/\*\*(?=[^/])/g, "**/*").replace(
    /(?<=[^/])\*\*/g,
    "*",
  ).replace(/[ [\]]/g, "\\$&");
  if (pattern === "**") return "*";
  return (pattern.startsWith("**/") ? pattern : `/${pattern}`).replace(/\/\*\*$/, "/");
}
