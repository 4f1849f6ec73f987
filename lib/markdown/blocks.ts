import { CaiError } from "../platform/errors.ts";
import { type Env, MAX_LEVEL, parser, type Token, tooDeep } from "./parser.ts";

/** A leaf of the document: lists and quotes are flattened into the blocks they hold. */
export interface Block {
  kind: "heading" | "text" | "row" | "code" | "html" | "definition";
  /** The line of the first character of `text`, counted from 1. */
  line: number;
  /** Inline source without list or quote marks; the content of code; the target of a link definition. */
  text: string;
  /** Of a heading. */
  level?: number;
  /** Of fenced code: the first word of its info string, in lower case. */
  language?: string;
  /** Of a table row: its cells, and those of the header. */
  cells?: string[];
  header?: string[];
  /** Set on the first block of a list item. */
  startsItem?: boolean;
  /** What introduces this block: the enclosing list item, or the paragraph before a list, table or code. */
  lead?: Block;
}

export function countLineBreaks(text: string, end: number = text.length): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at !== -1 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** A list, list item, quote or table, or the document itself. */
interface Container {
  /** What introduces it. */
  lead?: Block;
  /** The paragraph in it that introduces whatever comes next. */
  paragraph?: Block;
  /** The number of blocks before it. */
  start: number;
}

const CONTAINER = /^(?:bullet_list|ordered_list|list_item|blockquote|table)_/;
const CHECKBOX = /^\[[ xX]\] +/;

/** Each quote looks ahead to the next blank line, so this allows about 1,000 quotes with no blank line between them. */
const MAX_LOOKS_AHEAD = 500_000;

// The parser asks this rule about each unquoted line that a quote may run on into.
parser.block.ruler.push("look_ahead", ({ env }, _line, _end, isAsked) => {
  if (isAsked) (env.onLookAhead as () => void)();
  return false;
}, { alt: ["blockquote"] });

/** The blocks of `source`, which has LF line endings and starts on `firstLine` of `file`. */
export function blocksOf(source: string, firstLine: number, file: string): Block[] {
  const tokens: Token[] = [];
  const references: NonNullable<Env["references"]> = Object.create(null);
  let looks = 0;
  const onLookAhead = (): void => {
    if (++looks <= MAX_LOOKS_AHEAD) return;
    throw new CaiError(`${file} has too many quotes in a row`, "Put a blank line after each quote.");
  };
  parser.block.parse(source, parser, { references, onLookAhead }, tokens);
  const blocks: Block[] = [];
  const open: Container[] = [{ start: 0 }];
  let header: string[] | undefined;
  tokens.forEach((token, index) => {
    const { type } = token;
    const container = open.at(-1)!;
    const lead = container.paragraph ?? container.lead;
    const line = firstLine + (token.map?.[0] ?? 0);
    if (token.level > MAX_LEVEL + 1) throw tooDeep(file, line);
    switch (type) {
      case "paragraph_open": {
        const { content } = tokens[index + 1]!;
        const text = tokens[index - 1]?.type === "list_item_open" ? content.replace(CHECKBOX, "") : content;
        return blocks.push(container.paragraph = { kind: "text", line, text, lead: container.lead });
      }
      case "html_block":
        return blocks.push({ kind: "html", line, text: token.content.trim(), lead });
      case "heading_open":
        blocks.push({ kind: "heading", line, text: tokens[index + 1]!.content, level: Number(token.tag[1]) });
        break;
      case "code_block":
        blocks.push({ kind: "code", line, text: codeOf(token), lead });
        break;
      case "fence": {
        const language = /^[\w+#-]*/.exec(token.info.trim())![0].toLowerCase();
        blocks.push({ kind: "code", line: line + 1, text: codeOf(token), language, lead });
        break;
      }
      case "tr_open": {
        const cells = cellsAt(tokens, index);
        if (tokens[index - 1]!.type === "thead_open") header = undefined;
        blocks.push({ kind: "row", line, text: cells.join(" | "), cells, header, lead });
        header ??= cells;
        break;
      }
      case "reference_definition": {
        // Only the first definition of a label counts.
        const label = String(token.meta?.label);
        if (references[label]) blocks.push({ kind: "definition", line, text: references[label].href, lead });
        delete references[label];
        break;
      }
      case "hr":
        break;
      default:
        if (!CONTAINER.test(type)) return;
        if (token.nesting > 0) open.push({ lead, start: blocks.length });
        else open.pop();
        if (type === "list_item_close" && container.start < blocks.length) blocks[container.start]!.startsItem = true;
    }
    container.paragraph = undefined;
  });
  return blocks;
}

function codeOf({ content }: Token): string {
  return content.endsWith("\n") ? content.slice(0, -1) : content;
}

/** Each cell of the row that opens at `index` is three tokens: its start, its text and its end. */
function cellsAt(tokens: readonly Token[], index: number): string[] {
  const cells: string[] = [];
  for (let at = index + 1; tokens[at]!.type !== "tr_close"; at += 3) cells.push(tokens[at + 1]!.content);
  return cells;
}
