// The syntax of acceptance criteria, which learned rules share.
import { CaiError } from "../platform/errors.ts";
import { shorten } from "../platform/text.ts";
import { isTooWild } from "./mentions/path_shape.ts";

export type Criterion =
  | { kind: "file-exists"; path: string }
  | { kind: "grep" | "no-grep"; pattern: string; globs: string[] }
  | { kind: "cmd"; command: string }
  | { kind: "no-drift" };

const MAX_PATTERN_LENGTH = 1000;
const FORMS = 'Use file-exists: PATH, grep: "REGEX" GLOB, no-grep: "REGEX" GLOB, cmd: COMMAND or no-drift.';
/** A word in straight or typographic quotes, in backticks, or bare. Backslashes stay, as patterns need them. */
const WORD = /"((?:[^"\\]|\\.)*)"(?=\s|$)|'([^']*)'(?=\s|$)|`([^`]*)`(?=\s|$)|[“„]([^”“]*)[”“](?=\s|$)|(\S+)/g;

/** Reads one criterion, without its list marker. Throws a `CaiError` for anything else, which offers `forms`. */
export function parseCriterion(text: string, forms: string = FORMS): Criterion {
  const [, name = "", rest = ""] = /^([\w-]+)\s*(?::\s*(.*))?$/.exec(withoutBackticks(text.trim())) ?? [];
  const kind = name.toLowerCase();
  const wrong = (cause: string): CaiError => new CaiError(`${cause}: ${shorten(text.trim(), 120)}`, forms);
  const asGlob = (path: string): string => {
    if (isTooWild(path)) throw wrong("A glob has too many wildcards, or a repeated group");
    return cleanPath(path);
  };
  switch (kind) {
    case "no-drift":
      if (rest) throw wrong("no-drift takes no value");
      return { kind };
    case "cmd":
      if (!rest) throw wrong("The command is missing");
      return { kind, command: withoutBackticks(rest) };
    case "file-exists": {
      const words = wordsOf(rest, wrong);
      if (!words[0]) throw wrong("The path is missing");
      return { kind, path: asGlob(words.length === 1 ? words[0] : rest) };
    }
    case "grep":
    case "no-grep": {
      const [pattern, ...globs] = wordsOf(rest, wrong);
      if (!pattern || globs.length === 0) throw wrong("A pattern and the files to search are needed");
      if (pattern.length > MAX_PATTERN_LENGTH) throw wrong(`The pattern has over ${MAX_PATTERN_LENGTH} characters`);
      if (!isRegExp(pattern)) throw wrong("The pattern is not a regular expression");
      return { kind, pattern, globs: globs.map(asGlob) };
    }
    default:
      throw wrong("Unknown criterion");
  }
}

/** The globs of a criterion, with a folder standing for everything in it. */
export function withFolders(globs: readonly string[]): string[] {
  return globs.flatMap((glob) => (glob === "." ? ["**"] : [glob, `${glob}/**`]));
}

function wordsOf(text: string, wrong: (cause: string) => CaiError): string[] {
  return Array.from(text.matchAll(WORD), ([, ...forms]) => {
    if (/^["'`“„]/.test(forms.at(-1) ?? "")) throw wrong("A quote is not closed");
    return forms.find((form) => form !== undefined)!;
  });
}

function withoutBackticks(text: string): string {
  return /^`([^`]+)`$/.exec(text)?.[1] ?? text;
}

function cleanPath(path: string): string {
  return path.replace(/\\(?=[\w.*])/g, "/").replace(/^\.\/(?=.)|(?<=.)\/$/g, "");
}

function isRegExp(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern));
  } catch {
    return false;
  }
}
