import type { Observation } from "../../../loop/observe.ts";
import { CaiError } from "../../../platform/errors.ts";
import { type Command, defineCommand } from "../../command.ts";
import { readStdin } from "../../terminal.ts";
import { answer } from "./json_io.ts";
import { observeFeature } from "./feature_state.ts";

/** A command that puts somebody's words on a feature's record. */
export function wordsCommand(
  details: string,
  example: string,
  record: (observation: Observation, text: string) => Promise<void>,
): Command {
  return defineCommand({
    args: "<slug> [text]",
    options: {},
    details: `${details}\nWithout the argument, the text is read from stdin.`,
    examples: [example],
    run: ({ root, args: [slug, text = readStdin()] }) =>
      answer(async () => {
        if (!text.trim()) throw new CaiError("The text is empty", "Give it as an argument, or on stdin.");
        await record(await observeFeature(root, slug), text.replaceAll("\r\n", "\n"));
        return { ok: true };
      }),
  });
}
