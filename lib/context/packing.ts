// Shares a token budget among ranked sections. One that does not fit gives its most telling passages.
import { estimateTokens } from "../markdown/tokens.ts";
import { shorten } from "../platform/text.ts";
import type { ContextSection } from "./documents.ts";
import { excerptOf } from "./excerpt.ts";
import { lineRange, type Passage } from "./passages.ts";
import type { RankedSection } from "./ranking.ts";

/** Sections that score less than this part of the best one are noise. */
const MIN_RELATIVE_SCORE = 0.5;
/** The higher, the more of the budget goes to the best section. */
const STEEPNESS = 3;
/** With fewer tokens than this for each, sections would be little more than headers. */
const TOKENS_PER_SECTION = 120;
/** The best section may take this part of the budget, and close ones nearly as much: whole answers beat scraps. */
const BEST_SHARE = 0.4;
const MIN_BODY_TOKENS = 15;

export interface PackedSection {
  section: ContextSection;
  score: number;
  /** Without the heading. */
  text: string;
  isWhole: boolean;
}

interface Slot extends Pick<RankedSection, "section" | "score"> {
  /** The most telling first. */
  passages: Passage[];
  taken: Set<Passage>;
  takenLines: Set<number>;
  /** The start of the best passage, if not even that fits. */
  fragment?: string;
}

/** `headerCost` is what a section costs before any of its text. */
export function packSections(
  ranked: readonly RankedSection[],
  budget: number,
  headerCost: (section: ContextSection) => number,
): PackedSection[] {
  const possible = ranked.filter(({ section }) => headerCost(section) + MIN_BODY_TOKENS <= budget);
  const best = possible[0]?.score ?? 0;
  const candidates = possible.filter(({ score }) => score >= MIN_RELATIVE_SCORE * best)
    .slice(0, Math.ceil(budget / TOKENS_PER_SECTION));
  const weightOf = ({ score }: { score: number }): number => (score / best) ** STEEPNESS;
  let weightLeft = candidates.reduce((sum, candidate) => sum + weightOf(candidate), 0);
  let left = budget;
  const slots: Slot[] = [];
  for (const candidate of candidates) {
    const slot: Slot = { ...candidate, passages: candidate.passages(), taken: new Set(), takenLines: new Set() };
    const room = left - headerCost(slot.section);
    const share = Math.min(left, Math.max(left / weightLeft, BEST_SHARE * budget) * weightOf(slot)) -
      headerCost(slot.section);
    weightLeft -= weightOf(slot);
    // The best passage may take more than its section's share: without it the rest is of little use.
    const leading = costOf(slot, slot.passages[0]!);
    if (leading <= room) left = room - fill(slot, Math.max(leading, share));
    else if (slots.length === 0) left = room - cut(slot, room);
    else continue;
    slots.push(slot);
  }
  for (const slot of slots) left -= fill(slot, left);
  return slots.map(({ section, score, taken, fragment }) => ({
    section,
    score,
    text: fragment ?? excerptOf(section.document.lines, [...taken]),
    isWhole: taken.size === section.passages.length,
  }));
}

function newLinesOf({ takenLines }: Slot, { line, endLine, frame }: Passage): number[] {
  return [...frame, ...lineRange(line, endLine)].filter((number) => !takenLines.has(number));
}

/** Includes the line breaks and gap marks that may come with it. */
function costOf(slot: Slot, passage: Passage): number {
  const { lines } = slot.section.document;
  const gaps = "\n…".repeat(passage.frame.length + 1);
  return estimateTokens(`${newLinesOf(slot, passage).map((number) => lines[number - 1]).join("\n")}\n${gaps}`);
}

/** Takes as many more passages as `allowance` pays for, and returns what they cost. */
function fill(slot: Slot, allowance: number): number {
  let spent = 0;
  for (const passage of slot.fragment ? [] : slot.passages) {
    if (slot.taken.has(passage)) continue;
    const cost = costOf(slot, passage);
    if (spent + cost > allowance) break;
    spent += cost;
    slot.taken.add(passage);
    for (const number of newLinesOf(slot, passage)) slot.takenLines.add(number);
  }
  return spent;
}

function cut(slot: Slot, allowance: number): number {
  let text = excerptOf(slot.section.document.lines, slot.passages.slice(0, 1));
  while (estimateTokens(text) > allowance) {
    text = shorten(text, Math.floor(text.length * allowance / estimateTokens(text)));
  }
  slot.fragment = text;
  return allowance;
}
