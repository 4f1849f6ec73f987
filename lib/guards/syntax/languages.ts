import type { Tree } from "@lezer/common";
import { type Found, outlineOf, type TestCase } from "./outline.ts";
import type { Source } from "./tree.ts";

interface Reader {
  parse(text: string, path: string): Tree;
  findTests(source: Source): Found;
}

interface Language {
  extension: RegExp;
  /** The files in which this language's runners look for tests. */
  testFile: RegExp;
  /** Matches at least the line that declares a test, so that a text without a match needs no parser. */
  testHint: RegExp;
  load(): Promise<Reader>;
}

const LANGUAGES: readonly Language[] = [
  {
    extension: /\.[cm]?[jt]sx?$/i,
    testFile: /(^|[/._-])(test|spec|bench|cy|e2e)(-d)?\.\w+$|(^|\/)(__tests__|tests?|specs?|e2e)\//i,
    testHint: /\b[xf]?(it|test|specify|bench|describe|suite|context|step)\b|\w\(\s*["'`].{0,300}(=>|function)/,
    load: () => import("./javascript.ts"),
  },
  {
    extension: /\.pyi?$/i,
    testFile: /(^|\/)(test[^/]*|[^/]*_tests?)\.py$/i,
    testHint: /\bdef\s+test|\bclass\s/,
    load: () => import("./python.ts"),
  },
  { extension: /\.go$/, testFile: /_test\.go$/, testHint: /\bfunc\b/, load: () => import("./go.ts") },
  { extension: /\.rs$/, testFile: /\.rs$/, testHint: /#\[.*(test|quickcheck)/, load: () => import("./rust.ts") },
  {
    extension: /\.java$/,
    testFile: /(^|\/)(\w*[tT]ests?\/|Test\w*\.java$)|(Tests?|TestCase|IT)\.java$/,
    testHint: /@[\w.]*(Test|Property)|\bvoid\s+test/,
    load: () => import("./java.ts"),
  },
];

function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ extension }) => extension.test(path));
}

export function canParse(path: string): boolean {
  return languageOf(path) !== undefined;
}

/** Whether a runner would look for tests in this file. Rust has them in any file. */
export function mayHoldTests(path: string): boolean {
  return languageOf(path)?.testFile.test(path) ?? false;
}

export function mayDeclareTest(path: string, text: string): boolean {
  return languageOf(path)?.testHint.test(text) ?? false;
}

/** The syntax tree, if the file's language is known. */
export async function parseSource(path: string, text: string): Promise<Source | undefined> {
  const reader = await languageOf(path)?.load();
  return reader && { text, tree: reader.parse(text, path) };
}

// Three guards read the same changed tests, and parsing is most of their time.
const MAX_KEPT_LENGTH = 8_000_000;
let [outlines, keptLength] = [new Map<string, { text: string; cases: readonly TestCase[] }[]>(), 0];

/** The file, its suites and its tests, in source order; nothing if its language is not known. */
export async function readTests(path: string, text: string): Promise<readonly TestCase[]> {
  const reader = await languageOf(path)?.load();
  if (!reader) return [];
  const known = outlines.get(path)?.find((outline) => outline.text === text);
  if (known) return known.cases;
  if ((keptLength += text.length) > MAX_KEPT_LENGTH) [outlines, keptLength] = [new Map(), text.length];
  const source = { text, tree: reader.parse(text, path) };
  const cases = outlineOf(source, reader.findTests(source));
  outlines.set(path, [...outlines.get(path) ?? [], { text, cases }]);
  return cases;
}
