import { CaiError } from "../../platform/errors.ts";
import type { Commit } from "../../project/commit_log.ts";
import { type ChangeKind, isSpecific, kindOf, RECENT_COMMITS, recurringKinds, shapesOf } from "./recurring.ts";
import { goneAfter, slotsOf, workIn } from "./slots.ts";

/**
 * The kind of one change: the commit `id`, else what is uncommitted, else the last commit. If history has more like
 * it, the kind is what they share; otherwise it is this change alone. `commits` start with what is uncommitted.
 */
export function capturedKind(commits: readonly Commit[], id?: string): ChangeKind {
  const commit = commits.find((commit) => (id ? commit.id === id : workIn(commit).length > 0));
  if (id && !commit) {
    throw new CaiError(
      `${id.slice(0, 10)} is not among the latest commits of this branch`,
      "Name a later one, or its merge.",
    );
  }
  const gone = goneAfter(commits);
  const slots = commit ? slotsOf(workIn(commit), gone) : new Set<string>();
  const keys = [...slots].filter((key) => isSpecific(key) && !key.includes("/*/"));
  const seed = keys.find((key) => key.startsWith("add ")) ?? keys[0];
  if (!commit || !seed) {
    throw new CaiError("There is no change to capture", "Edit or add some files, or name a commit.");
  }
  const own = { commit, slots };
  const shapes = [own, ...shapesOf(commits.slice(0, RECENT_COMMITS + 1).filter((other) => other !== commit), gone)];
  return recurringKinds(shapes).find(({ members }) => members.includes(own))?.kind ?? kindOf(seed, [own]);
}
