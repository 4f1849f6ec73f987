import type { FileChange } from "../platform/git_changes.ts";
import { basename } from "../platform/paths.ts";
import { CODEOWNERS_PATHS } from "./codeowners.ts";
import { matcherOf } from "./globs.ts";
import { SEMGREP_GLOBS } from "./guardians.ts";
import { MUTATION_TOOLS, sectionText } from "./mutation_tools.ts";
import { TIER_MAP_PATHS } from "./tier_map.ts";

/** The judge and its rules. No configuration can take these out of the protected set. */
const ALWAYS_PROTECTED: readonly string[] = [
  ".devloop/**",
  ".github/workflows/**",
  ".github/actions/**",
  ...CODEOWNERS_PATHS,
  ...TIER_MAP_PATHS,
  ...SEMGREP_GLOBS,
  ...MUTATION_TOOLS.flatMap(({ ownFiles }) => ownFiles.map((name) => `**/${name}`)),
];

const SECTIONS = new Map(MUTATION_TOOLS.flatMap(({ sections = {} }) => Object.entries(sections)));

export function protectionMatcher(configured: readonly string[]): (path: string) => boolean {
  return matcherOf([...ALWAYS_PROTECTED, ...configured]);
}

/** Whether a guardian's settings may be in this file, beside other things. */
export function mayHoldGuardianSection(path: string): boolean {
  return SECTIONS.has(basename(path));
}

/** Both names of a renamed file count. */
export function pathsOf(changes: readonly FileChange[]): string[] {
  return [...new Set(changes.flatMap(({ oldPath, newPath }) => [oldPath ?? [], newPath ?? []].flat()))];
}

/** The protected files that were changed, and the shared files in which a guardian's section was. */
export async function touchedProtected(
  changes: readonly FileChange[],
  configured: readonly string[],
): Promise<string[]> {
  const touched = new Set(pathsOf(changes).filter(protectionMatcher(configured)));
  const sectionOf = async (path = "", text = ""): Promise<string> =>
    mayHoldGuardianSection(path) ? await sectionText(path, text, SECTIONS.get(basename(path))!) : "";
  for (const { oldPath, newPath, before, after } of changes) {
    if (await sectionOf(oldPath, before) !== await sectionOf(newPath, after)) touched.add((oldPath ?? newPath)!);
  }
  return [...touched];
}
