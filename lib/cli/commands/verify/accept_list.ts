import { openProject } from "../../../project/project.ts";
import { readCriteria } from "../../../verify/acceptance/documents.ts";
import { defineCommand } from "../../command.ts";
import { columns, dim, print, printJson, red } from "../../terminal.ts";

export const command = defineCommand({
  options: { json: { about: "Print JSON" } },
  details:
    "Criteria stand between cai:accept-start and cai:accept-end in CLAUDE.md, AGENTS.md or a document under .cai/.\nExits 1 if a line is malformed. cai verify --accept checks them.",
  examples: ["cai accept list"],
  run({ flags, root }): number {
    const lines = readCriteria(openProject(root));
    const rows = lines.map((
      found,
    ) => [dim([found.file, found.line].filter(Boolean).join(":")), found.criterion ? found.text : red(found.error)]);
    if (flags.json) printJson(lines);
    else print(columns(rows).join("\n") || 'No acceptance criteria. Add one with: cai accept add "cmd: npm test"');
    return lines.every(({ criterion }) => criterion) ? 0 : 1;
  },
});
