import MarkdownIt from "markdown-it";
import { CaiError } from "../platform/errors.ts";

export type { Env, StateInline, Token } from "markdown-it";

export const MAX_NESTING = 100;
/** The same in the parser's levels: a list takes two, and may be indented by two. */
export const MAX_LEVEL = 4 * MAX_NESTING;

export function tooDeep(file: string, line: number): CaiError {
  return new CaiError(`${file}:${line}: nested more than ${MAX_NESTING} deep`, "Flatten it.");
}

/** CommonMark with tables. Link targets stay as written, since they are looked up and never rendered. */
export const parser: InstanceType<typeof MarkdownIt> = Object.assign(
  // Past its own limit the parser drops text without a word.
  new MarkdownIt({ html: true, maxNesting: MAX_LEVEL + 10 }),
  { normalizeLink: (target: string) => target, normalizeLinkText: (text: string) => text, validateLink: () => true },
);
