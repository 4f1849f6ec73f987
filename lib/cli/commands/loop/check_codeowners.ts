import { readCodeowners } from "../../../guards/codeowners.ts";
import { uncoveredTiers } from "../../../guards/owner_coverage.ts";
import { missingTierMap, readPolicy } from "../../../guards/policy.ts";
import { workTreeView } from "../../../guards/repo_view.ts";
import { defineCommand } from "../../command.ts";
import { answer, repoArgument } from "./json_io.ts";

export const command = defineCommand({
  args: "[repo]",
  options: {},
  details: "Exits 1 on a gap or without a CODEOWNERS file, and 2 without a valid tier map.",
  examples: ["cai loop check-codeowners"],
  folder: repoArgument,
  run: ({ root }) =>
    answer(async () => {
      const view = workTreeView(root);
      const [{ tierMap }, codeowners] = await Promise.all([readPolicy(view), readCodeowners(view)]);
      if (!tierMap) throw missingTierMap();
      const uncovered = uncoveredTiers(tierMap, codeowners, await view.files());
      const reason = !codeowners.path
        ? "there is no CODEOWNERS file"
        : uncovered.length > 0
        ? `${codeowners.path} leaves paths under these globs without an owner`
        : undefined;
      return { ok: !reason, codeownersPath: codeowners.path ?? null, uncovered, reason };
    }, 2),
});
