// The only part of reading a document that needs the Markdown and YAML parsers.
import { type Frontmatter, parseFrontmatter } from "../markdown/frontmatter.ts";
import { type Markdown, parseMarkdown, type Section } from "../markdown/parse.ts";
import { estimateTokens } from "../markdown/tokens.ts";
import { CaiError } from "../platform/errors.ts";
import { type Passage, passagesOf } from "./passages.ts";

/** A document's structure without its text. */
export interface Outline {
  /** The estimate for the whole file. */
  tokens: number;
  frontmatter: Omit<Frontmatter, "data">;
  sections: SectionOutline[];
}

export interface SectionOutline extends Omit<Section, "text" | "blocks"> {
  passages: Passage[];
}

/** Why a document has no outline. */
export type Refusal = Pick<CaiError, "message" | "nextStep">;

interface Source {
  path: string;
  text: string;
}

const parsed = new WeakMap<Source, Markdown>();

/** Parsed once for each document object. */
export function markdownOf(source: Source): Markdown {
  if (!parsed.has(source)) parsed.set(source, parseMarkdown(source.text, source.path));
  return parsed.get(source)!;
}

export function outlineOf(source: Source): Outline | Refusal {
  try {
    const markdown = markdownOf(source);
    const { data: _data, ...frontmatter } = parseFrontmatter(markdown.frontmatter);
    const sections = markdown.sections.map((section) => {
      const { heading, level, anchor, parents, line, endLine } = section;
      return { heading, level, anchor, parents, line, endLine, passages: passagesOf(section, markdown.lines) };
    });
    return { tokens: estimateTokens(source.text), frontmatter, sections };
  } catch (error) {
    if (!(error instanceof CaiError)) throw error;
    return { message: error.message, nextStep: error.nextStep };
  }
}
