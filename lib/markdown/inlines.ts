import { parser, type StateInline, type Token } from "./parser.ts";

/** A piece of a block's text. A link comes before the pieces inside it. */
export interface Inline {
  kind: "text" | "code" | "link" | "html";
  /** Without its marks. A link has none of its own. */
  text: string;
  /** Of a link or image. */
  target?: string;
  /** Where it stands in the block's text, marks included. */
  start: number;
  end: number;
}

type Rule = (state: StateInline, silent: boolean) => boolean;

interface Place {
  start: number;
  end: number;
}

const KINDS: Readonly<Record<string, Inline["kind"]>> = { code_inline: "code", html_inline: "html" };

const { ruler, ruler2 } = parser.inline;

function rulesNamed(...names: string[]): Rule[] {
  ruler.enableOnly(names);
  return ruler.getRules("");
}

// The parser's tokens have no positions, so its rules are called through one that notes them.
const PLACED_RULES = rulesNamed("escape", "backticks", "link", "image", "autolink", "html_inline");
const READER_RULES = rulesNamed("emphasis", "entity");
ruler.enableOnly(["text"]);
ruler2.enableOnly(["balance_pairs", "emphasis"]);
ruler.push("placed", (state, silent) => {
  const [start, first] = [state.pos, state.tokens.length + (state.pending ? 1 : 0)];
  if (!PLACED_RULES.some((rule) => rule(state, silent))) {
    return state.env.asReader === true && READER_RULES.some((rule) => rule(state, silent));
  }
  const token = state.tokens[first];
  if (token) token.meta = { start, end: state.pos };
  return true;
});

function tokensOf(source: string, asReader: boolean): Token[] {
  const tokens: Token[] = [];
  parser.inline.parse(source, parser, { asReader }, tokens);
  return tokens;
}

/** The marks of emphasis stay in the text, where `__init__.py` is a name. */
export function inlinesOf(source: string): Inline[] {
  const inlines: Inline[] = [];
  collect(tokensOf(source, false), 0, inlines);
  return inlines;
}

function collect(tokens: readonly Token[], cursor: number, inlines: Inline[]): void {
  let linkEnd = cursor;
  for (const token of tokens) {
    const { type, content: text } = token;
    const { start, end } = token.meta as Place | null ?? { start: cursor, end: cursor + text.length };
    cursor = end;
    if (type === "link_close") cursor = linkEnd;
    else if (type === "link_open") {
      inlines.push({ kind: "link", text: "", target: String(token.attrGet("href")), start, end });
      [cursor, linkEnd] = [start + "[".length, end];
    } else if (type === "image") {
      inlines.push({ kind: "link", text: "", target: String(token.attrGet("src")), start, end });
      collect(token.children ?? [], start + "![".length, inlines);
    } else if (text) inlines.push({ kind: KINDS[type] ?? "text", text, start, end });
  }
}

/** The words that a reader sees. */
export function plainText(source: string): string {
  if (!/[`*_[<\\&]/.test(source)) return source;
  return tokensOf(source, true).map(({ type, content }) => (type === "html_inline" ? "" : content)).join("");
}
