import { submit } from "../../../loop/stations/submit.ts";
import { defineCommand } from "../../command.ts";
import { answer } from "./json_io.ts";
import { observeFeature } from "./feature_state.ts";

export const command = defineCommand({
  args: "<slug> [summary]",
  options: {},
  details: "Commits what is in the due station's worktree and pushes it, if it is within that station's remit.",
  examples: ['cai loop submit login "Lock the account after five failures"'],
  run: ({ root, args: [slug, summary] }) => answer(async () => await submit(await observeFeature(root, slug), summary)),
});
