import type { Codeowners } from "./codeowners.ts";
import { matcherOf, WILDCARD } from "./globs.ts";
import { needsPerson } from "./tier.ts";
import { ruleTierFinder, type TierMap } from "./tier_map.ts";

/** No pattern spells this out, so a rule that matches it in place of a wildcard matches anything there. */
const ANY = "\u{E000}";
const MAX_EXAMPLES = 500;

/** Paths that `glob` matches, with each wildcard filled in at several depths and with each of `fillers`. */
function examplesOf(glob: string, fillers: readonly string[] = []): string[] {
  const routes = [ANY, `${ANY}/${ANY}`, `${ANY}/${ANY}/${ANY}`, ...fillers];
  const names = [ANY, "", ...fillers.flatMap((filler) => filler.split("/"))];
  const choices = (wildcard: string): string[] => {
    if (wildcard === "**/") return ["", ...routes.map((route) => `${route}/`)];
    return wildcard === "?" ? [ANY] : wildcard === "*" ? [...new Set(names)] : routes;
  };
  return glob.split(WILDCARD).reduce<string[]>(
    (starts, part, index) =>
      starts.flatMap((start) => (index % 2 ? choices(part) : [part]).map((end) => start + end)).slice(0, MAX_EXAMPLES),
    [""],
  ).filter((path) => !/^\/|\/\/|\/$|^$/.test(path));
}

/** Examples of `glob`, among them ones that fall under a line without an owner, if there can be any. */
function probesOf(glob: string, { rules }: Codeowners): string[] {
  const own = examplesOf(glob);
  const cleared = rules.filter(({ owners }) => owners.length === 0).flatMap(({ globs }) => globs);
  const crossed = cleared.flatMap((other) => [...examplesOf(other, own), ...examplesOf(glob, examplesOf(other))]);
  return [...own, ...crossed];
}

/** The globs under which some path, present or future, has no owner. */
export function uncoveredGlobs(globs: readonly string[], codeowners: Codeowners, files: readonly string[]): string[] {
  const isUnowned = (path: string): boolean => codeowners.ownersOf(path).length === 0;
  const unowned = files.filter(matcherOf(globs)).filter(isUnowned);
  return globs.filter((glob) => {
    const matches = matcherOf([glob]);
    return probesOf(glob, codeowners).some((path) => matches(path) && isUnowned(path)) || unowned.some(matches);
  });
}

export function reviewedGlobs({ rules }: TierMap): string[] {
  return [...new Set(rules.flatMap(({ tier, anyOf }) => (needsPerson(tier) ? anyOf : [])))];
}

/** The T2 and T3 globs that lack an owner, and `default` if paths without a rule need a person and lack one. */
export function uncoveredTiers(map: TierMap, codeowners: Codeowners, files: readonly string[]): string[] {
  const ruleTier = ruleTierFinder(map);
  const isDefaultOpen = needsPerson(map.default) &&
    [...probesOf("**", codeowners), ...files].some((path) => !ruleTier(path) && !codeowners.ownersOf(path).length);
  return [...uncoveredGlobs(reviewedGlobs(map), codeowners, files), ...(isDefaultOpen ? ["default"] : [])];
}
