import * as v from "valibot";
import { RepoPath } from "../../../guards/globs.ts";
import { missingTierMap, readPolicy } from "../../../guards/policy.ts";
import { workTreeView } from "../../../guards/repo_view.ts";
import { parseTierMap, tierOf } from "../../../guards/tier_map.ts";
import { CaiError, describeError } from "../../../platform/errors.ts";
import { defineCommand } from "../../command.ts";
import { atRoot } from "../../relaunch.ts";
import { printError, printJson, readStdin } from "../../terminal.ts";
import { parseInput } from "./json_io.ts";

const Input = v.object({ touched: v.array(RepoPath), tierMap: v.optional(v.unknown()), repo: v.optional(v.string()) });

export const command = defineCommand({
  options: { repo: { about: "The repository whose tier map applies", value: "folder" } },
  details: "Reads {touched, tierMap?, repo?} from stdin; tierMap wins. Exits 2 without a valid tier map.",
  examples: [`echo '{"touched":["src/auth/login.ts"]}' | cai loop derive-tier --repo .`],
  findsOwnRoot: () => true,
  async run({ flags }): Promise<number> {
    const input = readStdin();
    try {
      const { touched, tierMap, repo = flags.repo } = parseInput(Input, input, "derive-tier");
      if (tierMap !== undefined) {
        printJson({ tier: tierOf(parseTierMap(tierMap, "tierMap"), touched) });
        return 0;
      }
      if (repo === undefined) throw new CaiError("There is no tier map to go by", "Give tierMap, or --repo.");
      return await atRoot(repo, input, async (root) => {
        const policy = await readPolicy(workTreeView(root));
        if (!policy.tierMap) throw missingTierMap();
        printJson({ tier: tierOf(policy.tierMap, touched), tierMapPath: policy.tierMapPath });
        return 0;
      });
    } catch (error) {
      printError(`cai: ${describeError(error)}`);
      return 2;
    }
  },
});
