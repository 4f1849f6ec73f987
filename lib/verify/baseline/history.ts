// Tells the commits that an agent made from those that it only brought in.
import { git } from "../../platform/git.ts";
import { changedFiles } from "../../platform/git_changes.ts";
import { listTree } from "../../platform/git_tree.ts";
import { commitBeingMerged } from "../../project/git_folder.ts";
import { snapshotEnvironment, snapshotOfCommit } from "../../project/snapshot.ts";
import { editTree } from "../../project/tree_edit.ts";
import { type Anchor, readReflog } from "./anchor.ts";

const MAX_REFLOG_ENTRIES = 2000;
const MADE_HERE = /^(?:commit|revert|cherry-pick|am)\b/;
const BROUGHT_IN = /^(?:checkout|pull|merge|rebase)\b/;

/**
 * The anchor, moved onto whatever a pull, merge, rebase or branch switch has brought in since. The agent's own commits
 * never move it. After a merge of diverged branches there are several, and a failure in any of them is inherited.
 */
export async function followHistory(root: string, anchor: Anchor, head: string | undefined): Promise<Anchor[]> {
  const start = anchor.snapshot.commit;
  if (anchor.reflogEntry === undefined || !head) return [anchor];
  const merging = await commitBeingMerged(root);
  const foreign = head === start ? [head] : await newestForeignCommits(root, anchor, head);
  if (merging) foreign.push(merging);
  if (foreign.every((commit) => commit === start)) return [anchor];

  const independent = async (commits: string[]): Promise<string[]> =>
    (await git(root, ["merge-base", "--independent", ...commits])).trim().split("\n");
  const bases = (await independent(foreign)).filter((commit) => commit !== start);
  const isSuperseded = start && !(await independent([...bases, start])).includes(start);
  const moved = await Promise.all(bases.map((commit) => moveOnto(root, anchor, commit)));
  return isSuperseded ? moved : [...moved, anchor];
}

/** The newest commits below `head` that hold none of the agent's work. */
async function newestForeignCommits(root: string, anchor: Anchor, head: string): Promise<string[]> {
  const reflog = await readReflog(root, MAX_REFLOG_ENTRIES);
  const end = reflog.indexOf(anchor.reflogEntry!);
  const entries = (end < 0 ? reflog : reflog.slice(0, end)).map((entry) => entry.split("\x01"));
  // Without a reflog nothing shows where a commit came from, so it counts as the agent's.
  if (entries.length === 0) return [];
  const signatures = new Set(
    entries.filter(([, action]) => MADE_HERE.test(action!)).map(([, , signature]) => signature),
  );
  const own = new Set(
    entries
      .filter(([, action, signature]) =>
        MADE_HERE.test(action!) ||
        (/\((?:pick|reword|edit|squash|fixup|continue)\)/.test(action!) && signatures.has(signature))
      )
      .map(([commit]) => commit),
  );

  const start = anchor.snapshot.commit;
  const range = [head, ...(start ? [`^${start}`] : [])];
  const listing = await git(root, ["rev-list", "--topo-order", "--reverse", "--parents", ...range, "--"]);
  const parentsOf = new Map(
    listing.split("\n").filter(Boolean).map((row) => [row.split(" ")[0]!, row.split(" ").slice(1)]),
  );
  const tainted = new Set<string>();
  for (const [commit, parents] of parentsOf) {
    if (own.has(commit) || parents.some((parent) => tainted.has(parent))) tainted.add(commit);
  }
  const below = [head, ...[...tainted].flatMap((commit) => parentsOf.get(commit)!)].filter((commit) =>
    !tainted.has(commit)
  );
  // A reset or an amend steps back over earlier commits, but brings nothing in.
  const switched = entries.some(([, action]) => BROUGHT_IN.test(action!));
  return below.filter((commit) => switched || parentsOf.has(commit));
}

/** `commit`, plus what was uncommitted at the anchor wherever `commit` has not changed the file. */
async function moveOnto(root: string, anchor: Anchor, commit: string): Promise<Anchor> {
  const env = await snapshotEnvironment(root);
  const from = (await snapshotOfCommit(root, anchor.snapshot.commit)).tree;
  const pathsOf = async (to: string): Promise<string[]> =>
    (await changedFiles(root, from, to, { env })).flatMap(({ oldPath, newPath }) => [oldPath, newPath]).filter((path) =>
      path !== undefined
    );
  const uncommitted = await pathsOf(anchor.snapshot.tree);
  if (uncommitted.length === 0) return { ...anchor, snapshot: await snapshotOfCommit(root, commit) };

  const incoming = new Set(await pathsOf(commit));
  const kept = new Set(uncommitted.filter((path) => !incoming.has(path)));
  const entries = (await listTree(root, anchor.snapshot.tree, { env })).filter(({ path }) => kept.has(path));
  const tree = await editTree(root, commit, { remove: [...kept], add: entries }, env);
  return { ...anchor, snapshot: { id: tree, tree, commit, opaque: anchor.snapshot.opaque } };
}
