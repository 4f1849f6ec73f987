import MarkdownIt from "markdown-it";

export type { Env, StateInline, Token } from "markdown-it";

export const MAX_NESTING = 100;

/** CommonMark with tables. Link targets stay as written, since they are looked up and never rendered. */
export const parser: InstanceType<typeof MarkdownIt> = Object.assign(
  // Past its own limit the parser drops text without a word. A list takes two of its levels, and may be indented by two.
  new MarkdownIt({ html: true, maxNesting: 4 * MAX_NESTING + 10 }),
  { normalizeLink: (target: string) => target, normalizeLinkText: (text: string) => text, validateLink: () => true },
);
