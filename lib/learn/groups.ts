// Puts paraphrases together.
import { compare, isBare, type Meaning, meaningOf } from "./meaning.ts";

/** A term that this many groups share says little about which one a sentence belongs to, and costs much to follow. */
const MAX_GROUPS_PER_TERM = 64;
/** Past this many wordings a group is well enough defined. */
const MAX_MEANINGS = 32;

const SIDES = ["wanted", "avoided"] as const;

function signature({ wanted, avoided, setting }: Meaning): string {
  return `${wanted.toSorted().join(" ")}|${avoided.toSorted().join(" ")}|${setting.toSorted().join(" ")}`;
}

function fullness({ wanted, avoided }: Meaning): number {
  return Number(wanted.length > 0) + Number(avoided.length > 0);
}

/** Whether `meaning` says what one of `meanings` says, and contradicts none. */
export function fits(meanings: readonly Meaning[], meaning: Meaning): boolean {
  return meanings.every((other) => compare(other, meaning) !== "apart") &&
    meanings.some((other) => compare(other, meaning) === "same");
}

/** The meanings of a group, the fullest first. */
type Group = Meaning[];

/** The groups so far, by the terms that they want and by those that they avoid. */
class GroupIndex {
  readonly #byTerm = { wanted: new Map<string, Group[]>(), avoided: new Map<string, Group[]>() };

  /** The first group that `meaning` fits, or else a new one. */
  place(meaning: Meaning): Group {
    const group = this.#find(meaning, "wanted") ?? this.#find(meaning, "avoided") ?? [];
    if (group.length < MAX_MEANINGS) group.push(meaning);
    for (const side of SIDES) {
      for (const term of meaning[side]) {
        const groups = this.#byTerm[side].get(term);
        if (!groups) this.#byTerm[side].set(term, [group]);
        else if (groups.length < MAX_GROUPS_PER_TERM && !groups.includes(group)) groups.push(group);
      }
    }
    return group;
  }

  #find(meaning: Meaning, side: typeof SIDES[number]): Group | undefined {
    const lists = meaning[side].map((term) => this.#byTerm[side].get(term) ?? []).sort((a, b) => a.length - b.length);
    // A paraphrase shares more than half of the terms, and so one of the rarer half.
    for (const groups of lists.slice(0, Math.ceil(lists.length / 2))) {
      const found = groups.find((group) => fits(group, meaning));
      if (found) return found;
    }
  }
}

/** Each distinct meaning among `texts`, the fullest first, with the places of the texts that have it. */
function distinctMeanings(texts: readonly string[]): { meaning: Meaning; places: number[] }[] {
  const distinct = new Map<string, { meaning: Meaning; places: number[] }>();
  for (const [text, places] of Map.groupBy(texts.keys(), (place) => texts[place]!)) {
    const meaning = meaningOf(text);
    const key = signature(meaning);
    const known = distinct.get(key);
    if (known) places.forEach((place) => known.places.push(place));
    else if (!isBare(meaning)) distinct.set(key, { meaning, places });
  }
  // "Use pnpm, not npm" has to come first, for "use pnpm" and "no npm" to find each other.
  return [...distinct.values()].sort((a, b) => fullness(b.meaning) - fullness(a.meaning));
}

/** Each group as the ascending places of its texts. Bare reactions are left out. */
export function groupByMeaning(texts: readonly string[]): number[][] {
  const index = new GroupIndex();
  return Array.from(
    Map.groupBy(distinctMeanings(texts), ({ meaning }) => index.place(meaning)).values(),
    (members) =>
      (members.length > 1 ? members.flatMap(({ places }) => places) : members[0]!.places).sort((a, b) => a - b),
  );
}

/** What the texts of one group mean, the fullest first. */
export function meaningsOf(texts: readonly string[]): Meaning[] {
  return distinctMeanings(texts).map(({ meaning }) => meaning);
}
