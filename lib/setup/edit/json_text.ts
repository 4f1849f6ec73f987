// Adds and removes one member of a JSON text and moves no other character. jsonc-parser's own `modify` reformats the
// neighbouring lines, which could not be undone.
import { createScanner, type Node, parseTree, visit } from "jsonc-parser";
import { valueAt } from "../../platform/data.ts";
import { CaiError } from "../../platform/errors.ts";
import { parseJsonc } from "../../platform/jsonc.ts";
import { lineAt, lineEndingOf } from "../../platform/text.ts";

/** Keys and list positions, from the top. */
export type JsonPath = readonly (string | number)[];

const LINE_BREAK = /[\r\n]/;
const EMPTY_CONTAINER = /^\s*(?:"[^"]*"\s*:\s*)?[[{]\s*[\]}]\s*$/;

/** What `text` holds at `path`. A blank text is an empty object; one that does not parse is an error. */
export function valueIn(text: string, path: readonly string[], file: string): unknown {
  return valueAt(text.trim() ? parseJsonc(text, file) : {}, ...path);
}

/** `text` with `value` under a new last key, at `path`. The objects on the way are created. */
export function withMember(text: string, path: readonly string[], value: unknown, file: string): string {
  if (!text.trim()) return withMember(`${text}{}${lineEndingOf(text)}`, path, value, file);
  const parentPath = path.slice(0, -1);
  const key = path.at(-1)!;
  const parent = nodeAt(treeOf(text, file), parentPath);
  if (!parent) return withMember(text, parentPath, { [key]: value }, file);
  return appended(text, expect(parent, "object", text, parentPath, file), key, value);
}

/** `text` with `item` at the end of the list at `path`, which is created if need be. */
export function withItem(text: string, path: readonly string[], item: unknown, file: string): string {
  const list = text.trim() ? nodeAt(treeOf(text, file), path) : undefined;
  if (!list) return withMember(text, path, [item], file);
  return appended(text, expect(list, "array", text, path, file), undefined, item);
}

/** `text` without what is at `path`, nor the containers that held only that. An emptied file is `""`. */
export function without(text: string, path: JsonPath, file: string): string {
  const node = nodeAt(treeOf(text, file), path)!;
  if (path.length === 0) return (text.slice(0, node.offset) + text.slice(endOf(node))).replace(/^\s*$/, "");
  const rest = removed(text, memberOf(node));
  const parentPath = path.slice(0, -1);
  const parent = memberOf(nodeAt(treeOf(rest, file), parentPath)!);
  // A comment is the user's, and keeps its container. One outside the top object keeps that.
  const isBare = EMPTY_CONTAINER.test(parentPath.length > 0 ? rest.slice(parent.offset, endOf(parent)) : rest);
  return isBare ? without(rest, parentPath, file) : rest;
}

/** Whether two JSON values are equal, whatever the order of their keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  const sorted = (_key: string, value: unknown): unknown =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([x], [y]) => (x < y ? -1 : 1)))
      : value;
  return JSON.stringify(a, sorted) === JSON.stringify(b, sorted);
}

/** What a JSON text has beyond the standard, which not every host reads. */
export type Extra = "a byte order mark" | "a comment" | "a trailing comma";

/** `undefined` unless `text` is standard JSON. */
export function maybeJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The first place of each such thing in `text`. */
export function extrasIn(text: string, file: string): { extra: Extra; line: number }[] {
  if (maybeJson(text) !== undefined) return [];
  // Once this has passed, the only error left for a strict reading is a trailing comma.
  if (text.trim()) parseJsonc(text, file);
  const found = new Map<Extra, number>(text.startsWith("\uFEFF") ? [["a byte order mark", 0]] : []);
  const note = (extra: Extra, offset: number): unknown => found.has(extra) || found.set(extra, offset);
  visit(text.replace(/^\uFEFF/, " "), {
    onComment: (offset) => void note("a comment", offset),
    onError: (_code, offset) => void note("a trailing comma", text.lastIndexOf(",", offset)),
  }, { allowEmptyContent: true });
  return [...found].map(([extra, offset]) => ({ extra, line: lineAt(text, offset) }));
}

/** One text is asked many questions in a row. */
let lastParsed: { text: string; tree: Node } | undefined;

function treeOf(text: string, file: string): Node {
  if (lastParsed?.text !== text) {
    parseJsonc(text, file);
    lastParsed = { text, tree: parseTree(text.replace(/^\uFEFF/, " "), [], { allowTrailingComma: true })! };
  }
  return lastParsed.tree;
}

/** Of two equal keys the last one counts, as it does for the hosts. */
function nodeAt(root: Node, path: JsonPath): Node | undefined {
  return path.reduce<Node | undefined>((node, step) => {
    if (typeof step === "number") return node?.type === "array" ? node.children?.[step] : undefined;
    const members = node?.type === "object" ? node.children : undefined;
    return members?.findLast((member) => member.children?.[0]?.value === step)?.children?.[1];
  }, root);
}

function expect(node: Node, type: "object" | "array", text: string, path: JsonPath, file: string): Node {
  if (node.type === type) return node;
  const what = path.length > 0 ? `"${path.join(".")}"` : "the file";
  throw new CaiError(
    `${file}:${lineAt(text, node.offset)}: ${what} is not a JSON ${type}`,
    "Correct it and try again.",
  );
}

function memberOf(node: Node): Node {
  return node.parent?.type === "property" ? node.parent : node;
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

/** Where the comma after `node` stands, if there is one. Comments may come between. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, offset))![0];
}

/** An empty container on one line does as its parent does. */
function spansLines(text: string, container: Node): boolean {
  if (LINE_BREAK.test(text.slice(container.offset, endOf(container)))) return true;
  const parent = memberOf(container).parent;
  return container.children?.length === 0 && (!parent || spansLines(text, parent));
}

/** As formatters have it: a list of strings stays on one line. */
function printed(value: unknown, unit: string): string {
  return JSON.stringify(value, null, unit).replace(
    /\[\n((?:\s*"(?:[^"\\]|\\.)*",?\n)+)\s*\]/g,
    (_, items: string) => `[${items.trim().replace(/\n\s*/g, " ")}]`,
  );
}

/** One level of indentation as `text` has it. */
export function indentUnitOf(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function appended(text: string, container: Node, key: string | undefined, value: unknown): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  // After any comment, which so stays with the member that it is about.
  const place = text.slice(0, close).trimEnd().length;
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  let member = (last ? " " : "") + label + JSON.stringify(value);
  let closing = "";
  if (spansLines(text, container)) {
    const unit = indentUnitOf(text);
    const outer = indentAt(text, container.offset);
    const inner = last && indentAt(text, last.offset) !== outer ? indentAt(text, last.offset) : outer + unit;
    member = `\n${label}${printed(value, unit)}`.replaceAll("\n", lineEndingOf(text) + inner);
    if (!last && !LINE_BREAK.test(text.slice(place, close))) closing = lineEndingOf(text) + outer;
  }
  const hasTrailingComma = last && commaAfter(text, last) !== undefined;
  const head = last && !hasTrailingComma
    ? `${text.slice(0, endOf(last))},${text.slice(endOf(last), place)}`
    : text.slice(0, place);
  return head + member + (hasTrailingComma ? "," : "") + closing + text.slice(place);
}

/** The inverse of `appended`, wherever the member stands by now. */
function removed(text: string, member: Node): string {
  const siblings = member.parent!.children!;
  const previous = siblings[siblings.indexOf(member) - 1];
  const ownComma = commaAfter(text, member);
  const comma = ownComma ?? (previous && commaAfter(text, previous));
  const dropComma = (from: number, to: number): string =>
    comma !== undefined && from <= comma && comma < to
      ? text.slice(from, comma) + text.slice(comma + 1, to)
      : text.slice(from, to);
  const start = text.slice(0, member.offset).trimEnd().length;
  const after = dropComma(endOf(member), text.length);
  // The line break before the member may be what ends a comment.
  const between = text.slice(previous ? endOf(previous) : member.parent!.offset, start);
  const keepsGap = between.includes("//") && !/^[ \t]*[\r\n]/.test(after);
  return dropComma(0, keepsGap ? member.offset : start) + after;
}
