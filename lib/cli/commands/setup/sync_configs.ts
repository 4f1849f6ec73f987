import { staleMirrors } from "../../../project/mirrors.ts";
import { openProject } from "../../../project/project.ts";
import { Draft } from "../../../setup/edit/draft.ts";
import { defineCommand } from "../../command.ts";
import { applyOrCheck, CHECK } from "./output.ts";

export const command = defineCommand({
  options: { check: CHECK },
  details: "Copies the cai:start block of the first instruction file that has one into the others that exist.\n" +
    "Where none has a block, the whole first file is copied. It creates no file.",
  examples: ["cai sync-configs", "cai sync-configs --check"],
  run({ root, flags }): number {
    const draft = new Draft(root);
    for (const { path, source, updated } of staleMirrors(openProject(root))) {
      draft.write(path, updated(), `from ${source}`);
    }
    return applyOrCheck(draft, flags.check, "cai sync-configs");
  },
});
