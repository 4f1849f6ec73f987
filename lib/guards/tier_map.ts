import * as v from "valibot";
import { isRecord } from "../platform/data.ts";
import { CaiError } from "../platform/errors.ts";
import { validate } from "../state/schema.ts";
import { Glob, matcherOf } from "./globs.ts";
import { highestTier, type Tier, TIERS } from "./tier.ts";

export const TIER_MAP_PATHS = [".devloop/tier-map.json", "tools/tier-map.json", "tier-map.json"];

export interface TierMap {
  rules: { tier: Tier; anyOf: string[] }[];
  /** The tier of a path that no rule matches. */
  default: Tier;
}

const [TierName, Globs] = [v.picklist(TIERS), v.optional(v.array(Glob))];
const Keyed = v.strictObject({ T0: Globs, T1: Globs, T2: Globs, T3: Globs, default: v.optional(TierName) });
const Listed = v.object({ rules: v.array(v.object({ tier: TierName, anyOf: v.array(Glob) })), default: TierName });
const SHAPE = 'Write it like {"T3": ["**/auth/**"], "T2": ["src/**"], "default": "T1"}.';

/** Reads either shape of a tier map. Keys that start with `$`, `_` or `//` are remarks. */
export function parseTierMap(data: unknown, source: string): TierMap {
  if (isRecord(data) && "rules" in data) return validate(Listed, data, source, SHAPE);
  const meant = isRecord(data) ? Object.fromEntries(Object.entries(data).filter(([key]) => !/^[$_/]/.test(key))) : data;
  const keyed = validate(Keyed, meant, source, SHAPE);
  const rules = TIERS.flatMap((tier) => (keyed[tier] ? [{ tier, anyOf: keyed[tier] }] : []));
  if (rules.length === 0 && !keyed.default) throw new CaiError(`${source} names no tier`, SHAPE);
  return { rules, default: keyed.default ?? highestTier(rules.map(({ tier }) => tier)) };
}

/** The highest tier that a rule gives a path; `undefined` if none matches. */
export function ruleTierFinder({ rules }: TierMap): (path: string) => Tier | undefined {
  const matchers = TIERS.toReversed().map((tier) => ({
    tier,
    matches: matcherOf(rules.flatMap((rule) => (rule.tier === tier ? rule.anyOf : []))),
  }));
  return (path) => matchers.find(({ matches }) => matches(path))?.tier;
}

export function tierFinder(map: TierMap): (path: string) => Tier {
  const ruleTier = ruleTierFinder(map);
  return (path) => ruleTier(path) ?? map.default;
}

/** A change takes the highest tier of its paths. */
export function tierOf(map: TierMap, paths: readonly string[]): Tier {
  return paths.length === 0 ? map.default : highestTier(paths.map(tierFinder(map)));
}
