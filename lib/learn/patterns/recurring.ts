// Finds the kinds of change that recur: commits that share one slot, and the other slots that most of them fill.
import type { Commit } from "../../project/commit_log.ts";
import { type Slot, type SlotKey, slotOf, slotsOf, widens, workIn } from "./slots.ts";

/** Habits change, so only this many of the latest commits count. */
export const RECENT_COMMITS = 500;
const MIN_COMMITS = 3;
/** Files that are edited together a few times are often just one piece of work in progress. */
const MIN_EDITING_COMMITS = 4;
/** A larger commit is a sweep, such as a reformatting. */
const MAX_COMMIT_FILES = 40;
const MIN_SHARE = 0.7;
/** A slot says something about a kind only if it is this many times more common there than in other commits. */
const MIN_LIFT = 2;
const MAX_SLOTS = 12;
const MAX_EXAMPLES = 3;

/** Made by bots and release scripts, for which nobody needs a guide. */
const ROUTINE =
  /^(?:\w+\(deps(?:-dev)?\)|(?:[\w()]+: )?(?:bump|release|version packages|revert|prepare release|v?\d+\.\d+\.\d+)\b)/i;
/** These follow other changes, and do not make a kind of their own. */
const BOOKKEEPING = /(?:^|\/)(?:change(?:log|s)[^/]*|\.changeset\/.*|[^/]*[.-]lock(?:b|\.\w+)?|go\.sum)$/i;
const FOLLOWS_CODE = /(?:^|[/._-])(?:tests?|specs?|e2e|docs?|snap|md|json|ya?ml|gitignore)(?:$|[/._-])/i;

/** A slot and how many commits of its kind filled it. */
export interface CountedSlot extends Slot {
  /** Out of the `commits` of the kind. */
  commits: number;
}

/** A kind of change. */
export interface ChangeKind {
  /** Letters, digits and hyphens, such as `add-cli-commands`. */
  name: string;
  /** When a guide about it applies, such as `adding src/cli/*.ts`. */
  useWhen: string;
  /** How many changes of this kind were found. */
  commits: number;
  /** The slot that defines it first, then the others, the most common first. */
  slots: CountedSlot[];
  /** The most typical of its commits. */
  examples: { id: string; subject: string }[];
}

export interface Shaped {
  commit: Commit;
  slots: Set<SlotKey>;
}

/** The commits that can show a habit, with their slots. */
export function shapesOf(commits: readonly Commit[], gone: ReadonlySet<string>): Shaped[] {
  return commits.filter(({ parent, subject }) => parent && !ROUTINE.test(subject)).flatMap((commit) => {
    const work = workIn(commit);
    return work.length <= MAX_COMMIT_FILES ? { commit, slots: slotsOf(work, gone) } : [];
  });
}

function bySlot(shapes: readonly Shaped[]): Map<SlotKey, Shaped[]> {
  const index = new Map<SlotKey, Shaped[]>();
  for (const shape of shapes) for (const key of shape.slots) if (!index.get(key)?.push(shape)) index.set(key, [shape]);
  return index;
}

/** Editing some file of a folder, or adding one at the root, is too vague to define anything. */
export function isSpecific(key: SlotKey): boolean {
  const { action, path } = slotOf(key);
  return !BOOKKEEPING.test(path) && (action === "add" ? path.includes("/") : !path.includes("*"));
}

function nameOf({ action, path }: Slot): string {
  const segments = path.replace(/\.[^./]+$/, "").split("/").filter((one) =>
    !/^(?:\*|src|lib|main|index|mod)$/.test(one)
  );
  const words = segments.slice(-2).join(" ").normalize("NFD").toLowerCase().replace(/\p{M}/gu, "").match(/[a-z0-9]+/g);
  return [action === "add" ? "add" : "change", ...words ?? path.toLowerCase().match(/[a-z0-9]+/g) ?? ["files"]].join(
    "-",
  );
}

/** The kind that `members`, which all fill `seed`, have in common. */
export function kindOf(seed: SlotKey, members: readonly Shaped[]): ChangeKind {
  const common = [...bySlot(members)].filter(([, { length }]) => length >= MIN_SHARE * members.length);
  const sameCommits = (a: Shaped[], b: Shaped[]): boolean =>
    a.length === b.length && a.every((one, at) => one === b[at]);
  const others = common.filter(([key, filled]) =>
    key !== seed && !common.some(([narrow]) => widens(key, narrow)) &&
    // A new folder shows both as `a/b/*.ts` and as `a/*/c.ts`.
    !(key.startsWith("add ") && key.includes("/*/") &&
      common.some(([other, also]) => isSameFile(key, other) && sameCommits(filled, also)))
  ).sort(([a, x], [b, y]) => y.length - x.length || (a < b ? -1 : 1)).slice(0, MAX_SLOTS - 1);
  const keys = [seed, ...others.map(([key]) => key)];
  const fit = ({ slots }: Shaped): number => keys.filter((key) => slots.has(key)).length - slots.size / 100;
  const first = slotOf(seed);
  return {
    name: nameOf(first),
    useWhen: `${first.action === "add" ? "adding" : "changing"} ${first.path}`,
    commits: members.length,
    slots: [
      { ...first, commits: members.length },
      ...others.map(([key, { length }]) => ({ ...slotOf(key), commits: length })),
    ],
    examples: members.filter(({ commit }) => commit.id).sort((a, b) => fit(b) - fit(a)).slice(0, MAX_EXAMPLES)
      .map(({ commit }) => ({ id: commit.id.slice(0, 10), subject: commit.subject })),
  };
}

function isSameFile(namesakes: SlotKey, siblings: SlotKey): boolean {
  return siblings !== namesakes && !siblings.includes("/*/") && siblings.startsWith(namesakes.split("/*/")[0]!);
}

/** The kinds that recur, those that add something first. Each commit speaks for few of them. */
export function recurringKinds(shapes: readonly Shaped[]): { kind: ChangeKind; seed: SlotKey; members: Shaped[] }[] {
  const index = bySlot(shapes);
  const isTelling = ({ action, path, commits }: CountedSlot, members: number): boolean => {
    const elsewhere = (index.get(`${action} ${path}`)!.length - commits) / Math.max(1, shapes.length - members);
    return isSpecific(`${action} ${path}`) && commits / members >= MIN_LIFT * elsewhere;
  };
  const found = [...index]
    .filter(([key, { length }]) =>
      isSpecific(key) && length >= (key.startsWith("add ") ? MIN_COMMITS : MIN_EDITING_COMMITS)
    )
    .map(([seed, members]) => ({ seed, members, kind: kindOf(seed, members) }))
    .map((one) => ({ ...one, isRich: one.kind.slots.slice(1).some((slot) => isTelling(slot, one.kind.commits)) }))
    // Code that is added again and again in one place is a kind even if nothing goes with it.
    .filter(({ seed, isRich }) => isRich || (seed.startsWith("add ") && !FOLLOWS_CODE.test(slotOf(seed).path)))
    .sort((a, b) => Number(b.isRich) - Number(a.isRich) || rank(b.kind) - rank(a.kind) || (a.seed < b.seed ? -1 : 1));
  const chosen: typeof found = [];
  for (const next of found) {
    const repeats = chosen.some(({ members }) =>
      2 * next.members.filter((one) => members.includes(one)).length > next.members.length
    );
    if (repeats) continue;
    const namesakes = chosen.filter(({ kind }) => kind.name.replace(/-\d+$/, "") === next.kind.name).length;
    if (namesakes > 0) next.kind.name += `-${namesakes + 1}`;
    chosen.push(next);
  }
  return chosen;
}

/** A kind is best named after what it adds, and after code, not after the test or page that comes with it. */
function rank({ commits, slots: [seed] }: ChangeKind): number {
  return commits * (seed!.action === "add" ? 3 : 1) * (FOLLOWS_CODE.test(seed!.path) ? 0.5 : 1);
}
