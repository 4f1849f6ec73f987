import { reportOf } from "../../../loop/explain.ts";
import { defineCommand } from "../../command.ts";
import { answer } from "./json_io.ts";
import { observeFeature } from "./feature_state.ts";

export const command = defineCommand({
  args: "<slug>",
  options: {},
  details: `Approvals, the gates' verdict, the tier and the rounds so far are read from the remote branches and their
pull requests, so any clone gives the same answer. It changes nothing there.`,
  examples: ["cai loop next login"],
  run: ({ root, args: [slug] }) => answer(async () => reportOf(await observeFeature(root, slug))),
});
