import { foldCase, shorten } from "../platform/text.ts";
import type { ContextSection } from "./documents.ts";
import { rankSections } from "./ranking.ts";
import type { TermIndex } from "./term_index.ts";

/** A passage has to answer this much of the query when it does not hold it word for word. */
const MIN_COVERAGE = 0.5;
const LINES_AROUND = 2;
const MAX_EXCERPT_LINES = 8;
const MAX_LINE_CHARACTERS = 400;

export interface SearchHit {
  section: ContextSection;
  line: number;
  excerpt: string;
}

/** At most one hit per section: first those that hold `query` as written, then those that hold its words. */
export function searchSections(index: TermIndex, query: string, limit: number): SearchHit[] {
  const ranked = rankSections(index, query);
  const wanted = foldCase(query).trim();
  const hits = new Map<string, SearchHit>();
  const add = (section: ContextSection, line: number, first: number, last: number): void => {
    const [from, to] = [Math.max(first, section.line), Math.min(last, section.endLine, first + MAX_EXCERPT_LINES - 1)];
    const lines = section.document.lines.slice(from - 1, to);
    const excerpt = lines.map((text) => around(text, wanted)).join("\n").replace(/^\n+|\n+$/g, "");
    // Generated rules repeat the scaffold.
    if (!hits.has(excerpt)) hits.set(excerpt, { section, line, excerpt });
  };
  const literal = new Set<ContextSection>();
  const look = (section: ContextSection): boolean => {
    const text = foldedTextOf(section);
    const offset = text.indexOf(wanted);
    if (offset < 0 || literal.has(section)) return false;
    const line = section.line + text.slice(0, offset).split("\n").length - 1;
    literal.add(section);
    add(section, line, line - LINES_AROUND, line + LINES_AROUND);
    return hits.size >= limit;
  };
  if (!ranked.some(({ section }) => look(section))) index.sections.some(look);
  for (const { section, coverage, passages } of ranked) {
    if (hits.size >= limit || coverage < MIN_COVERAGE || literal.has(section)) continue;
    const { line, endLine } = passages()[0]!;
    add(section, line, line, endLine);
  }
  return [...hits.values()];
}

const foldedTexts = new WeakMap<ContextSection, string>();

function foldedTextOf(section: ContextSection): string {
  if (!foldedTexts.has(section)) foldedTexts.set(section, foldCase(section.text));
  return foldedTexts.get(section)!;
}

/** Of a very long line, the part that holds the match. */
function around(line: string, wanted: string): string {
  const start = foldCase(line).indexOf(wanted) - MAX_LINE_CHARACTERS / 2;
  const tail = line.length > MAX_LINE_CHARACTERS && start > 0 ? `…${line.slice(start).toWellFormed()}` : line;
  return shorten(tail, MAX_LINE_CHARACTERS);
}

export function renderHit({ section, line, excerpt }: SearchHit): string {
  const fence = "`".repeat(Math.max(2, ...(excerpt.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `**${section.document.path}:${line}**\n${fence}\n${excerpt}\n${fence}`;
}
