// The twin is a second opinion on the spec, so its author must not see the first one: the generated tests.
import { roleFinder, twinFolderOf } from "../../guards/file_roles.ts";
import { treeView } from "../../guards/repo_view.ts";
import { readSpecs, traceSpecs } from "../../guards/trace.ts";
import { git } from "../../platform/git.ts";
import { listTree } from "../../platform/git_tree.ts";
import { editTree } from "../../project/tree_edit.ts";
import type { Feature } from "../feature.ts";

/** A commit of the branch's files without any test, and without a history that would show them. */
export async function blindCommit({ root, slug, policy: { config } }: Feature, tip: string): Promise<string> {
  const [view, roleOf] = [treeView(root, tip), roleFinder(config)];
  const { requirements } = await traceSpecs(view, config, await readSpecs(view, slug));
  // Rust's unit tests are inside product files.
  const traced = new Set(requirements.flatMap(({ tests }) => tests.map(({ file }) => file)));
  const hidden = (await view.files()).filter((path) =>
    roleOf(path) === "test" || (traced.has(path) && roleOf(path) !== "twin")
  );
  const tree = await editTree(root, tip, { remove: hidden });
  return (await git(root, ["commit-tree", "-m", `The spec of ${slug}, without tests`, tree])).trim();
}

/** The branch's tree with the twin's folder taken from `work`. */
export async function withTwin({ root, policy: { config } }: Feature, tip: string, work: string): Promise<string> {
  const under = twinFolderOf(config);
  const [former, add] = await Promise.all([listTree(root, tip, { under }), listTree(root, work, { under })]);
  return await editTree(root, tip, { remove: former.map(({ path }) => path), add });
}
