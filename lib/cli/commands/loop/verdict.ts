import { recordVerdict } from "../../../loop/publish.ts";
import { defineCommand } from "../../command.ts";
import { readStdin } from "../../terminal.ts";
import { answer, parseJson } from "./json_io.ts";
import { observeFeature } from "./feature_state.ts";

export const command = defineCommand({
  args: "<slug>",
  options: {},
  details: `Reads {commit, verdict: "accepted" | "rejected", findings: [{req?, severity?, claim, evidence}]} from stdin,
with at most 12 findings. It counts for that commit only, and a rejection cannot be taken back.`,
  examples: ["cai loop verdict login < verdict.json"],
  run: ({ root, args: [slug] }) =>
    answer(async () => {
      const verdict = parseJson(readStdin());
      await recordVerdict(await observeFeature(root, slug), verdict);
      return { ok: true };
    }),
});
