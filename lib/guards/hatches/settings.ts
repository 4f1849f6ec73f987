// The ways in which a setting can get looser. Each compares two flattened configurations.
import { isRecord } from "../../platform/data.ts";
import { ancestorsOf } from "../../platform/paths.ts";

/** The values at each dotted key. Lists add no key, so several overrides of one rule share theirs. */
export type Settings = Map<string, unknown[]>;

export interface Loosening {
  name: string;
  message: string;
}

export type Comparison = (before: Settings, after: Settings) => Loosening[];

/** Leaving these out of a check is housekeeping. */
const NOT_SOURCE =
  /(^|[/\\^(])\.?(node_modules|dist|build|out|coverage|target|vendor|venv|tox|git|next|nuxt|cache|turbo|cai|devloop|claude|stryker-tmp|tmp|reports|_*generated_*|__pycache__)\b(?![.-]\w)|\.(min|gen|generated|d)\.|Defaults\.exclude|^defaultExclude$/;

const SEVERITY: Readonly<Record<string, number>> = {
  ...{ off: 0, none: 0, allow: 0, false: 0, 0: 0 },
  ...{ warn: 1, warning: 1, info: 1, information: 1, hint: 1, 1: 1 },
  ...{ error: 2, deny: 2, forbid: 2, on: 2, true: 2, 2: 2 },
};

/** No checker has a setting this deep, while a YAML alias may contain itself. */
const MAX_DEPTH = 20;

export function flatten(value: unknown, start: string = "", settings: Settings = new Map()): Settings {
  const around: unknown[] = [];
  const add = (inner: unknown, key: string): void => {
    if (around.length >= MAX_DEPTH || around.includes(inner)) return;
    around.push(inner);
    if (Array.isArray(inner)) inner.forEach((item) => add(item, key));
    else if (isRecord(inner)) Object.entries(inner).forEach(([name, item]) => add(item, key ? `${key}.${name}` : name));
    else if (inner !== undefined) settings.get(key)?.push(inner) ?? settings.set(key, [inner]);
    around.pop();
  };
  add(value, start);
  return settings;
}

type Judge = (before: string[], after: string[], key: string, all: Settings) => string | string[] | false;

/** Applies `judge` to the values of every key that matches. It answers with what happened, if that is looser. */
function compare(keys: RegExp, judge: Judge): Comparison {
  return (before, after) =>
    [...new Set([...before.keys(), ...after.keys()])].filter((key) => keys.test(key)).flatMap((key) => {
      const [old, current] = [before, after].map((settings) => (settings.get(key) ?? []).map(String));
      return [judge(old!, current!, key, after) || []].flat()
        .map((change) => ({ name: `${key} ${change}`, message: `\`${key}\` ${change}` }));
    });
}

function count(values: string[], pattern: RegExp): number {
  return values.filter((value) => pattern.test(value)).length;
}

const [TRUE, FALSE] = [/^true$/i, /^false$/i];

/** Strict when true. Dropping it is fine while an `umbrella` key, such as `strict`, still turns it on. */
export function strictWhenOn(keys: RegExp, umbrella?: string): Comparison {
  return compare(keys, (before, after, _key, all) => {
    const isCovered = count((all.get(umbrella ?? "") ?? []).map(String), TRUE) > 0;
    if (count(after, FALSE) > count(before, FALSE)) return "was turned off";
    return count(after, TRUE) < count(before, TRUE) && !isCovered && "was removed";
  });
}

/** On unless it says otherwise. */
export function looseWhenOff(keys: RegExp): Comparison {
  return compare(keys, (before, after) => count(after, FALSE) > count(before, FALSE) && "was turned off");
}

export function looseWhenOn(keys: RegExp): Comparison {
  return compare(keys, (before, after) => count(after, TRUE) > count(before, TRUE) && "was turned on");
}

/** Rules with a severity. A rule's options share its key, so only the known words count. */
export function severities(keys: RegExp): Comparison {
  return compare(keys, (before, after, key, all) => {
    const [old, current] = [before, after].map((values) => values.map((value) => SEVERITY[value.toLowerCase()]));
    const at = (levels: typeof old, level: number): number => levels!.filter((found) => found === level).length;
    if (at(current, 0) > at(old, 0) && at(current, 2) <= at(old, 2)) return "was turned off";
    if (at(current, 2) >= at(old, 2)) return false;
    return at(current, 1) > at(old, 1) ? "is now only a warning" : !all.has(`${key}.level`) && "was removed";
  });
}

/** Words from the loosest to the strictest; `unset` is the one that applies by default. */
export function ranked(keys: RegExp, order: readonly string[], unset: string): Comparison {
  return compare(keys, ([before = unset], [after = unset]) => {
    return order.includes(after) && order.indexOf(after) < order.indexOf(before) && `went from ${before} to ${after}`;
  });
}

function items(values: string[]): string[] {
  return values.flatMap((value) => value.split(/\s*(?:,(?![^{]*\})|\n)\s*/)).map((item) => item.trim()).filter(Boolean);
}

/** Answers whether one of these rule prefixes or globs takes in an item. */
function coverOf(wide: readonly string[]): (item: string) => boolean {
  if (wide.some((entry) => /^(ALL|all|\.|\*\*(\/\*)?)$/.test(entry))) return () => true;
  const plain = (path: string): string => path.replace(/^\.\//, "").replace(/(\/\*\*(\/\*)?|\/)$/, "");
  const known = new Set(wide.map(plain));
  return (item) => {
    // E501 is under E, E5 and E50.
    const [, letters = "", digits = ""] = /^([A-Z]+)(\d+)/.exec(item) ?? [];
    const families = Array.from(digits, (_, count) => letters + digits.slice(0, count));
    return [plain(item), ...ancestorsOf(plain(item)), ...families].some((start) => known.has(start));
  };
}

function notIn(values: string[], others: string[]): string[] {
  const isCovered = coverOf(items(others));
  return items(values).filter((item) => !isCovered(item));
}

/** A list of files or rules that are left out. */
export function exclusions(keys: RegExp): Comparison {
  return compare(keys, (before, after) => {
    const added = notIn(after, before).filter((item) => !item.startsWith("!") && !NOT_SOURCE.test(item));
    return added.map((item) => `now lists ${item}`);
  });
}

/** A list of files or rules that are checked, where `!` excludes. `files` lists default to everything. */
export function selections(keys: RegExp, kind: "files" | "rules"): Comparison {
  return compare(keys, (before, after) => {
    const isNegated = (item: string): boolean => item.startsWith("!");
    const excluded = notIn(after, before).filter((item) =>
      isNegated(item) && !NOT_SOURCE.test(item.replace(/^!+/, ""))
    );
    const lost = notIn(before, after).filter((item) => !isNegated(item));
    // A list of files in which one entry replaced another follows a move.
    const isMove = kind === "files" && (after.length === 0 || notIn(after, before).some(isElsewhere(lost)));
    return [...excluded.map((item) => `now lists ${item}`), ...(isMove ? [] : lost.map((x) => `no longer lists ${x}`))];
  });
}

function isElsewhere(lost: string[]): (item: string) => boolean {
  const isCovered = coverOf(lost);
  return (item) => !item.startsWith("!") && !isCovered(item);
}

/** A number that has to be reached (`1`) or may not be passed (`-1`). */
export function limit(keys: RegExp, direction: 1 | -1): Comparison {
  return compare(keys, ([before], [after]) => {
    if (!Number.isFinite(Number(before))) return false;
    if (after === undefined || after === "null") return direction === 1 && "was removed";
    return (Number(after) - Number(before)) * direction < 0 && `went from ${before} to ${after}`;
  });
}

/** Command-line options in one setting, of which those that match `loose` leave something out. */
export function options(keys: RegExp, loose: RegExp): Comparison {
  return compare(keys, (before, after) => {
    const [old, current] = [before, after].map((values): string[] => values.join(" ").match(loose) ?? []);
    return current!.filter((option) => !old!.includes(option) && !NOT_SOURCE.test(option.split(/[= ]/)[1] ?? ""))
      .map((option) => `now has ${option}`);
  });
}
