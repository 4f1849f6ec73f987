import { roleFinder, twinFolderOf } from "../../guards/file_roles.ts";
import { CaiError } from "../../platform/errors.ts";
import { exists, remove, writeAtomic } from "../../platform/files.ts";
import { git, maybeCommit, maybeGit, splitNul } from "../../platform/git.ts";
import { isInside, join, relative } from "../../platform/paths.ts";
import { change } from "../branch_work.ts";
import type { Station } from "../driver_state.ts";
import type { Feature } from "../feature.ts";
import { listWorktrees } from "../worktree_list.ts";
import { activateFeature } from "./activate.ts";
import { placeOf, stationFolder, WORKTREES_FOLDER } from "./places.ts";
import { blindCommit } from "./twin_tree.ts";

/**
 * The commit that a station started from. Each worktree has its own. It is set last and deleted once the work is
 * pushed, so a worktree without it holds nothing that could be lost.
 */
export const START_REF = "refs/worktree/devloop-start";

async function holdsWork(root: string, folder: string): Promise<boolean> {
  return exists(root, `${folder}/.git`) && await maybeCommit(join(root, folder), START_REF) !== undefined;
}

/** Removes a feature's worktrees whose work was handed in or never began. */
export async function removeSpentWorktrees(root: string, slug: string): Promise<void> {
  for (const { path } of await listWorktrees(root)) {
    if (placeOf(path)?.slug !== slug || !isInside(root, path) || await holdsWork(root, relative(root, path))) continue;
    remove(root, relative(root, path));
    // A crash while it was being created leaves it locked, which takes the second --force.
    await change(root, ["worktree", "remove", "--force", "--force", path]);
  }
}

export async function stageAll(folder: string): Promise<void> {
  if (await git(folder, ["ls-files", "--unmerged"])) {
    throw new CaiError(`${folder} has unresolved conflicts`, "Resolve them, git add the files and try again.");
  }
  await git(folder, ["add", "--all"]);
}

/** Concludes a merge that the station began, and takes in what was pushed while it worked. */
export async function takeIn(folder: string, tip: string): Promise<void> {
  if (await maybeCommit(folder, "MERGE_HEAD")) await change(folder, ["commit", "--no-edit"]);
  if (await maybeGit(folder, ["merge-base", "--is-ancestor", tip, "HEAD"]) !== undefined) return;
  await change(folder, ["merge", "--no-stat", "--no-edit", "--ff", "--autostash", tip]);
  await stageAll(folder);
}

/** Brings a worktree that holds work up to `start`, and keeps that work. */
async function refresh({ policy: { config } }: Feature, station: Station, path: string, start: string): Promise<void> {
  if (station === "spec-to-twin") {
    await change(path, [
      "restore",
      `--source=${start}`,
      "--staged",
      "--worktree",
      "--",
      ".",
      `:(exclude)${twinFolderOf(config)}`,
    ]);
    return;
  }
  if (await maybeGit(path, ["merge-base", "--is-ancestor", start, "HEAD"]) !== undefined) return;
  await stageAll(path);
  // The removed skip markers would collide with amended tests. They are removed again afterwards.
  const roleOf = roleFinder(config);
  const edited = splitNul(
    await git(path, ["diff", "--cached", "--name-only", "-z", "--no-renames", "--diff-filter=M"]),
  );
  const frozen = station === "implement" ? edited.filter((file) => roleOf(file) !== "product") : [];
  if (frozen.length > 0) await change(path, ["checkout", "HEAD", "--", ...frozen.map((file) => `:(literal)${file}`)]);
  await takeIn(path, start);
}

/** The station's worktree: with the work that it holds, or else new. */
export async function prepareWorktree(feature: Feature, station: Station): Promise<string> {
  const { root, slug, base, stage: { tip = base }, policy } = feature;
  const folder = stationFolder(slug, station);
  const path = join(root, folder);
  const start = station === "spec-to-twin" ? await blindCommit(feature, tip) : tip;
  if (await holdsWork(root, folder)) await refresh(feature, station, path, start);
  else {
    writeAtomic(root, `${WORKTREES_FOLDER}/.gitignore`, "*\n");
    remove(root, folder);
    await change(root, ["worktree", "add", "--detach", path, start]);
  }
  if (station === "implement") await activateFeature(path, policy.config, slug);
  if (station !== "critic") await git(path, ["update-ref", START_REF, start]);
  return path;
}
