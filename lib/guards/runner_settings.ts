// Files that are mostly the product's, and the parts of them that decide which tests run.
import { recordAt, valueAt } from "../platform/data.ts";
import { basename } from "../platform/paths.ts";
import { readConfigData } from "./config_data.ts";

/** Takes the part from the file's data, or finds it in its text. */
type Section = RegExp | ((data: unknown) => unknown[]);

/** A manifest comes and goes with its package, whose tests are judged as files. */
const MANIFESTS: readonly (readonly [RegExp, Section])[] = [
  [/^package\.json$/, (data) => [testScripts(data, "scripts"), ...valuesAt(data, "jest", "mocha", "ava")]],
  [/^deno\.jsonc?$/, (data) => [testScripts(data, "tasks"), valueAt(data, "test")]],
  [/^pyproject\.toml$/, (data) => [valueAt(data, "tool", "pytest")]],
  [/^Cargo\.toml$/, /^\s*(autotests|test|doctest|harness)\s*=\s*false|^\s*\[\[test\]\][^[]*/gm],
  [
    /^pom\.xml$/,
    /<(skip(Tests|ITs)|testFailureIgnore|maven\.test\.[\w.]+)>[^<]*|(?<=-(surefire|failsafe)-plugin<((?!<\/plugin>)[^]){0,500})<configuration>[^]*?<\/configuration>/g,
  ],
  [/^build\.gradle(\.kts)?$/, /^(tasks\.)?(test|named.*["']test["'].*|withType.*\bTest\b.*)(\s*\{[^]*?^\}|\..*)/gm],
];

const OTHERS: readonly (readonly [RegExp, Section])[] = [
  [/^vite\.config\./, (data) => [data].flat().flatMap((object) => valueAt(object, "test") ?? [])],
  [/^(setup\.cfg|tox\.ini)$/, (data) => valuesAt(data, "tool:pytest", "pytest")],
];

function valuesAt(data: unknown, ...keys: string[]): unknown[] {
  return keys.map((key) => valueAt(data, key));
}

function testScripts(data: unknown, key: string): unknown {
  return Object.entries(recordAt(data, key)).filter(([name]) => /^(pre|post)?(test|mutat)/.test(name)).sort();
}

function sectionOf(path: string, table: typeof OTHERS): Section | undefined {
  const name = basename(path);
  return table.find(([pattern]) => pattern.test(name))?.[1];
}

export function mayHoldRunnerSettings(path: string): boolean {
  return (sectionOf(path, MANIFESTS) ?? sectionOf(path, OTHERS)) !== undefined;
}

export async function changesRunnerSettings(path: string, before?: string, after?: string): Promise<boolean> {
  const isEdit = before !== undefined && after !== undefined;
  const section = sectionOf(path, OTHERS) ?? (isEdit ? sectionOf(path, MANIFESTS) : undefined);
  if (!section) return false;
  const read = async (text: string = ""): Promise<string> =>
    section instanceof RegExp
      ? (text.match(section) ?? []).join().replace(/\s/g, "")
      : JSON.stringify(section(await readConfigData(path, text)));
  return await read(before) !== await read(after);
}
