// Where each term stands in one document. It is kept as text, of which a query decodes only its own few rows.
import type { ContextDocument } from "./documents.ts";
import { shortNameOf } from "./order.ts";
import { familyOf, languageOf, termsOf } from "./terms.ts";

/** `about` is the document's name, folder and description; `edge` is what other documents say about when to read it. */
const FIELDS = ["text", "heading", "parent", "about", "trigger", "edge"] as const;
export type Field = typeof FIELDS[number];

export interface DocumentTerms {
  /** How many terms the passages of each section have. */
  lengths: number[];
  /** Rows of a term and its spots, by the first letter of its family. A spot is a line and a field in one number. */
  shelves: Record<string, string>;
}

/** `conditions` are those of the edges that lead to the document. */
export function readTerms(document: ContextDocument, conditions: string): DocumentTerms {
  const { path, kind, scope, text, frontmatter, lines, sections } = document;
  const language = languageOf(text);
  const rows = new Map<string, string>();
  const post = (terms: Iterable<string>, line: number, field: Field): void => {
    const spot = ` ${line * FIELDS.length + FIELDS.indexOf(field)}`;
    for (const term of terms) rows.set(term, (rows.get(term) ?? `\n${term}`) + spot);
  };
  const distinct = (...texts: (string | undefined)[]): Set<string> => new Set(termsOf(texts.join("\n"), language));
  const ownName = kind === "instructions" ? "" : shortNameOf(path);
  post(distinct(ownName, scope, frontmatter.name, frontmatter.description), 0, "about");
  post(distinct(frontmatter.triggers.join("\n")), 0, "trigger");
  post(distinct(conditions), 0, "edge");
  const lengths = sections.map((section) => {
    if (section.passages.length === 0) return 0;
    post(distinct(section.heading), section.line, "heading");
    post(distinct(...section.parents), section.line, "parent");
    let length = 0;
    for (const passage of section.passages) {
      for (let line = passage.line; line <= passage.endLine; line++) {
        const terms = termsOf(lines[line - 1] ?? "", language);
        post(terms, line, "text");
        length += terms.length;
      }
    }
    return length;
  });
  const shelves: DocumentTerms["shelves"] = {};
  rows.forEach((row, term) => {
    const shelf = familyOf(term).charAt(0);
    shelves[shelf] = (shelves[shelf] ?? "") + row;
  });
  return { lengths, shelves };
}

/** Each term of `family` in the document, with its spots for `spotsIn`. */
export function rowsOf({ shelves }: DocumentTerms, family: string): [term: string, spots: string][] {
  const [shelf, start] = [shelves[family.charAt(0)] ?? "", `\n${family}`];
  const rows: [string, string][] = [];
  for (let at = shelf.indexOf(start); at >= 0; at = shelf.indexOf(start, at + 1)) {
    const [gap, end] = [shelf.indexOf(" ", at), shelf.indexOf("\n", at + 1)];
    const term = shelf.slice(at + 1, gap);
    if (familyOf(term) === family) rows.push([term, shelf.slice(gap + 1, end < 0 ? undefined : end)]);
  }
  return rows;
}

/** In the order of their lines. What is said about the whole document has line 0. */
export function spotsIn(spots: string): { line: number; field: Field }[] {
  return spots.split(" ").map((spot) => {
    return { line: Math.floor(Number(spot) / FIELDS.length), field: FIELDS[Number(spot) % FIELDS.length]! };
  });
}
