import { foldCase } from "../platform/text.ts";

const SPELLED_OUT: Readonly<Record<string, string>> = { ä: "ae", ö: "oe", ü: "ue", ß: "ss" };

/** Lower case and single spaces, without umlauts or apostrophes: "Don’t" is "dont", and ASCII does for German. */
export function plainSpelling(text: string): string {
  return foldCase(text)
    .replace(/\s{2,}|[\t\u00a0]/g, " ")
    .replace(/[äöüß]/g, (letter) => SPELLED_OUT[letter]!)
    .replace(/([a-z])['’´](?=[a-z])/g, "$1");
}
