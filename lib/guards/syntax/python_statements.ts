// Python's statements, strings and comments as a tree. Lezer's grammar misreads a bare `yield`, a bracketed `with`
// and a lambda in a decorator, and then loses the tests after them. Indentation and brackets alone cannot go wrong so.
import { NodeType, Tree } from "@lezer/common";
import type { Span } from "./tree.ts";

const [SCRIPT, STATEMENT, STRING, COMMENT] = ["Script", "Statement", "String", "Comment"]
  .map((name, id) => NodeType.define({ id, name, top: id === 0 })) as [NodeType, NodeType, NodeType, NodeType];

const TOKEN =
  /("""|''')(?:\\[^]|[^\\])*?\1|"(?:\\[^]|[^\\"\n])*"|'(?:\\[^]|[^\\'\n])*'|#[^\r\n]*|\\\r?\n|[()[\]{}\n]|[^\s"'#()[\]{}\\]+/g;

/** Python's own limit. */
const MAX_NESTING = 100;

interface Draft extends Span {
  type: NodeType;
  indent: number;
  children: Draft[];
}

function draft(type: NodeType, from: number, to: number, indent: number = -1): Draft {
  return { type, from, to, indent, children: [] };
}

function finish({ type, from, to, children }: Draft): Tree {
  return new Tree(type, children.map(finish), children.map((child) => child.from - from), to - from);
}

/** A statement's node takes in the block below it. A decorator is a statement of its own. */
export function parseStatements(text: string): Tree {
  const open = [draft(SCRIPT, 0, text.length)];
  let [depth, lineStart, isInStatement] = [0, 0, false];
  let comments: Draft[] = [];
  for (const { 0: token, index: from } of text.replace(/\r(?!\n)/g, "\n").matchAll(TOKEN)) {
    const to = from + token.length;
    if (token === "\n" && depth === 0) [lineStart, isInStatement] = [to, false];
    if (token.endsWith("\n")) continue;
    if (!isInStatement && token.startsWith("#")) {
      comments.push(draft(COMMENT, from, to));
      continue;
    }
    if (!isInStatement) {
      const statement = draft(STATEMENT, from, to, from - lineStart);
      while (open.at(-1)!.indent >= statement.indent || open.length > MAX_NESTING) open.pop();
      for (const child of [...comments, statement]) open.at(-1)!.children.push(child);
      open.push(statement);
      [isInStatement, comments] = [true, []];
    }
    for (const statement of open) statement.to = Math.max(statement.to, to);
    if (/^["'#]/.test(token)) open.at(-1)!.children.push(draft(token.startsWith("#") ? COMMENT : STRING, from, to));
    else if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth = Math.max(0, depth - 1);
  }
  return finish({ ...open[0]!, children: [...open[0]!.children, ...comments] });
}
