// deno run -A scripts/quality/corrections.ts: precision and recall of correction detection on the labelled prompts.
import { findCorrections } from "../../lib/learn/detect.ts";

interface Labelled {
  correction: boolean;
  prompt: string;
}

export interface Score {
  prompts: number;
  precision: number;
  recall: number;
  falseAlarms: string[];
  missed: string[];
}

export function labelledPrompts(set: string): Labelled[] {
  const text = Deno.readTextFileSync(new URL(`./corrections/${set}.jsonl`, import.meta.url));
  return text.trim().split("\n").map((line) => JSON.parse(line));
}

export function scoreCorrections(set: string): Score {
  const labelled = labelledPrompts(set);
  const where = (label: boolean, found: boolean): string[] =>
    labelled.filter(({ correction, prompt }) => correction === label && findCorrections(prompt).length > 0 === found)
      .map(({ prompt }) => prompt);
  const [hits, falseAlarms, missed] = [where(true, true).length, where(false, true), where(true, false)];
  const [precision, recall] = [hits / (hits + falseAlarms.length), hits / (hits + missed.length)];
  return { prompts: labelled.length, precision, recall, falseAlarms, missed };
}

if (import.meta.main) {
  for (const set of Deno.args.length > 0 ? Deno.args : ["tuning", "held_out"]) console.log(set, scoreCorrections(set));
}
