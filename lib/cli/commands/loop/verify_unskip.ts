import { branchChanges, branchNamed } from "../../../guards/branch_diff.ts";
import { roleOfBranch } from "../../../guards/branches.ts";
import { readPolicy } from "../../../guards/policy.ts";
import { commitOf, treeView } from "../../../guards/repo_view.ts";
import { verifyUnskip } from "../../../guards/unskip.ts";
import { defineCommand } from "../../command.ts";
import { answer, repoArgument } from "./json_io.ts";

export const command = defineCommand({
  args: "[repo] [baseRef] [headBranch]",
  options: {},
  details: `Judges HEAD against its merge base with baseRef (origin/main). headBranch says which rules apply, and
defaults to the current branch: devloop/spec/* carries no product code, and any other changes frozen files only by
removing skip markers.`,
  examples: ["cai loop verify-unskip", "cai loop verify-unskip . origin/main devloop/login"],
  folder: repoArgument,
  run: ({ root, args: [, baseRef = "origin/main", branch] }) =>
    answer(async () => {
      const [base, head, name] = await Promise.all([
        commitOf(root, baseRef),
        commitOf(root, "HEAD"),
        branch ?? branchNamed(root, "HEAD"),
      ]);
      const views = { base: treeView(root, base), head: treeView(root, head) };
      const role = roleOfBranch(name);
      const [{ config }, changes] = await Promise.all([readPolicy(views.base), branchChanges(root, base, head)]);
      const { checked, trespasses, leftovers } = await verifyUnskip({ ...views, role, config, changes });
      const violations = [...trespasses, ...leftovers];
      const skipped = role.kind === "spec" && violations.length === 0 ? "a spec branch may write tests" : undefined;
      return { ok: violations.length === 0, base: baseRef, checked, violations, skipped };
    }),
});
