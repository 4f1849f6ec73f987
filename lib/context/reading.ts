// Documents by name. Only listed documents can be found, so no name leads to any other file.
import { estimateTokens } from "../markdown/tokens.ts";
import { CaiError } from "../platform/errors.ts";
import { relative, resolve } from "../platform/paths.ts";
import { counted, shorten } from "../platform/text.ts";
import type { ContextDocument, ContextDocuments, ContextSection } from "./documents.ts";
import { excerptOf } from "./excerpt.ts";
import { shortNameOf } from "./order.ts";

export type ReadingMode = "full" | "summary" | "headings";

const MAX_LISTED = 200;
/** Claude Code refuses a tool result of more than 25,000 tokens. */
const MAX_READING_TOKENS = 15_000;
const SUMMARY_CHARACTERS = 160;

export interface Reading {
  document: ContextDocument;
  /** What was asked for: a mode or a section. */
  label: string;
  text: string;
  /** The sections that it is about, and whether it holds their whole text. */
  sections: ContextSection[];
  isWhole: boolean;
}

function oneLine(text: string): string {
  return shorten(text.replace(/\s+/g, " ").trim(), SUMMARY_CHARACTERS);
}

export function listingOf({ documents, unreadable }: ContextDocuments): string {
  const rows = documents.slice(0, MAX_LISTED).map(({ path, tokens, frontmatter: { description } }) => {
    const size = tokens >= 3000 ? "large" : tokens >= 1500 ? "medium" : "small";
    return `${path} ~${tokens} tokens (${size})${description ? ` — ${oneLine(description)}` : ""}`;
  });
  if (documents.length > MAX_LISTED) {
    rows.push(`… and ${counted(documents.length - MAX_LISTED, "more document")}; cai_search finds them.`);
  }
  for (const { message } of unreadable.values()) rows.push(`Left out: ${message}`);
  return rows.join("\n") || NO_DOCUMENTS;
}

export const NO_DOCUMENTS = "This repository has no agent documents. An AGENTS.md is enough to start.";

/** Takes a path from the root or from the scaffold, a link to the document, or the name that the map gives it. */
function findDocument(root: string, { documents, unreadable }: ContextDocuments, name: string): ContextDocument {
  const path = relative(root, resolve(root, name));
  const found = documents.find((document) => document.path === path || document.aliases.includes(path)) ??
    documents.find((document) => document.path === `.cai/${path}`) ??
    documents.find((document) => shortNameOf(document.path).toLowerCase() === name.toLowerCase());
  if (found) return found;
  throw unreadable.get(path) ?? new CaiError(`"${name}" is not a context document`, "cai_list_context names them.");
}

/** The section with this anchor or with these words in its heading, and the sections below it. */
function findSections({ path, sections }: ContextDocument, name: string): ContextSection[] {
  const wanted = name.replace(/^#+\s*/, "").toLowerCase();
  const first = sections.find(({ anchor }) => anchor === wanted) ??
    sections.find(({ heading }) => heading.toLowerCase() === wanted) ??
    sections.find(({ heading }) => heading.toLowerCase().includes(wanted));
  if (!first) throw new CaiError(`${path} has no section "${name}"`, 'The mode "headings" lists its sections.');
  const following = sections.slice(sections.indexOf(first) + 1);
  const end = following.findIndex(({ level }) => level <= first.level);
  return [first, ...(end < 0 ? following : following.slice(0, end))];
}

/** `name` may end in `#anchor`. A section overrides the mode. */
export function readDocument(
  root: string,
  all: ContextDocuments,
  name: string,
  mode: ReadingMode,
  sectionName?: string,
): Reading {
  const hasAnchor = name.includes("#") && !all.documents.some(({ path }) => path === name);
  const [path, anchor] = hasAnchor ? name.split(/#(?=[^#]*$)/) : [name];
  const document = findDocument(root, all, path!);
  const wanted = sectionName || anchor;
  const sections = wanted ? findSections(document, wanted) : document.sections;
  const label = wanted ? `section: ${sections[0]!.heading}` : mode;
  if (wanted || mode === "full") return { document, label, ...fullText(document, sections) };
  const outline = sections.flatMap((section) => outlineOf(section, mode));
  const { description } = document.frontmatter;
  const text = [...(description ? [oneLine(description)] : []), ...outline].join("\n");
  return { document, label, text: shorten(text, 4 * MAX_READING_TOKENS), sections, isWhole: false };
}

function fullText(document: ContextDocument, sections: ContextSection[]): Omit<Reading, "document" | "label"> {
  const { lines } = document;
  const text = lines.slice((sections[0]?.line ?? 1) - 1, sections.at(-1)?.endLine ?? 0).join("\n");
  const tokens = estimateTokens(text);
  if (tokens <= MAX_READING_TOKENS) return { text, sections, isWhole: true };
  const start = shorten(text, Math.floor(text.length * MAX_READING_TOKENS / tokens));
  const rest = `[cai] Cut after ${MAX_READING_TOKENS} of ${tokens} tokens. Ask for one section, or use cai_search.`;
  return { text: `${start}\n\n${rest}`, sections, isWhole: false };
}

function outlineOf({ level, heading, text, passages, document }: ContextSection, mode: ReadingMode): string[] {
  const title = level > 0 ? [`${"#".repeat(level)} ${heading}`] : [];
  if (mode === "headings") return title.map((line) => `${line} (~${estimateTokens(text)} tokens)`);
  const opening = excerptOf(document.lines, passages.slice(0, 1)).replace(/^\s*(?:```|~~~).*/gm, "");
  return opening.trim() ? [...title, oneLine(opening)] : title;
}
