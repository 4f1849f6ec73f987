import { update } from "../../../setup/setup.ts";
import { defineCommand } from "../../command.ts";
import { DRY_RUN, printEdits } from "./output.ts";
import { printWhatIsLeft } from "./setup.ts";

export const command = defineCommand({
  options: { "dry-run": DRY_RUN },
  details: "Brings the hooks and MCP entries of each host that has cai up to date, and replaces those of Cai 1.5.\n" +
    "Documents are left untouched, and so is whether corrections are recorded.",
  examples: ["cai update", "cai update --dry-run"],
  async run({ root, flags }): Promise<number> {
    const result = await update(root, flags["dry-run"]);
    printEdits(result.edits, flags["dry-run"]);
    printWhatIsLeft({ ...result, hosts: result.edits.length > 0 ? result.hosts : [] });
    return 0;
  },
});
