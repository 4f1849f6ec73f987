// Turns what a person said in the moment into a sentence that can stand in an instruction file.
import { meaningOf } from "./meaning.ts";
import { REDACTED } from "./secrets.ts";

const OPENING = new RegExp(
  "^(?:(?:" + [
    "(?:no+|nope|nein|nee|wrong|stop|again|wait|remember)(?=[,.!:])",
    "please|pls|bitte|ok|okay|hey|and|but|also|ugh|hm+|btw|seriously|actually|und|aber",
    "(?:as )?i(?:['’]ve)? (?:already |just |have )*(?:told you|said|asked you)(?: (?:before|already|twice))?(?: to| that)?",
    "how many times[^:,]*(?=[:,])|for the \\w+ time|from now on|going forward|next time|remember to",
    "(?:can|could|would) you(?= (?:please )?(?:stop|not))",
    "wie oft (?:denn )?noch|wie (?:schon )?gesagt|zum \\w+ mal|ab (?:jetzt|sofort)",
  ].join("|") + ")\\b[\\s,.!:-]*)+",
  "i",
);
const CLOSING = /(?:[\s,]+(?:please|bitte|again|anymore|this time|thanks|danke|remember))*[\s.!?,]*$/i;

const RECASTS: readonly (readonly [RegExp, string])[] = [
  [/^not to |^not (?=(?:use|add|create|write|edit|touch|change|commit|push)\b)/i, "Don't "],
  [/^(?:why do )?you(?: keep|['’]re still| are still) (?=\w+ing)/i, "Stop "],
  [/^you (?:forgot to|didn['’]?t|did not|were supposed to) /i, "Always "],
  [/^why (?:did|would) you /i, "Don't "],
  [/^you (?:just )?(remov|delet|chang|hardcod|ignor|disabl|duplicat|renam)ed /i, "Don't $1e "],
  [/^why are you (?=\w+ing)/i, "Stop "],
  [/^you(?:['’]ve)? (?:used|added|left|introduced) (?!.*instead)/i, "Avoid "],
];

/** Said of one moment, and so a poor rule. */
const COMPLAINS = /^(?:you|why|who|that|this|i |du |warum|wieso|das |ich |schon )/i;

function asRule(sentence: string): string {
  const core = sentence.replace(OPENING, "").replace(CLOSING, "") || sentence;
  const text = RECASTS.reduce((text, [opening, plain]) => text.replace(opening, plain), core);
  // A name such as `pnpm` keeps its case.
  return /^[a-zäöü'’]+ (?!not |instead |statt )/.test(text) ? text[0]!.toUpperCase() + text.slice(1) : text;
}

/** The wording that makes the best rule: an instruction, as complete as any, and among those the most typical. */
export function ruleText(sentences: readonly string[]): string {
  // Someone who said "in src" once may leave it out the next time, so the limit goes only if most wordings lack it.
  const isLimited =
    2 * sentences.filter((sentence) => meaningOf(sentence).setting.length > 0).length >= sentences.length;
  const words = (sentence: string): string[] => sentence.toLowerCase().split(/[\s,.!?]+/).filter(Boolean);
  const usesOf = Map.groupBy(sentences.flatMap((sentence) => [...new Set(words(sentence))]), (word) => word);
  const scored = [...new Set(sentences)].map((sentence) => {
    const text = asRule(sentence);
    const { wanted, avoided, setting } = meaningOf(sentence);
    const flaws = Number(COMPLAINS.test(text)) + Number(text.includes(REDACTED));
    const completeness = 2 * Number(wanted.length > 0 && avoided.length > 0) + Number(setting.length > 0 === isLimited);
    const typical = [...new Set(words(text))].reduce((sum, word) => sum + (usesOf.get(word)?.length ?? 1) - 1, 0);
    return { text, flaws, completeness, typical };
  });
  return scored.sort((a, b) =>
    a.flaws - b.flaws || b.completeness - a.completeness || b.typical - a.typical || a.text.length - b.text.length
  )[0]!.text;
}
