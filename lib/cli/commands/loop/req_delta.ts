import { commitOf, treeView } from "../../../guards/repo_view.ts";
import { requirementDelta } from "../../../guards/requirements.ts";
import { CaiError } from "../../../platform/errors.ts";
import { readText } from "../../../platform/files.ts";
import { dirname, resolve } from "../../../platform/paths.ts";
import { defineCommand } from "../../command.ts";
import { printError } from "../../terminal.ts";
import { answer, WRONG_CALL } from "./json_io.ts";

export const command = defineCommand({
  args: "<oldSpec> <newSpec>",
  options: {},
  details:
    "oldSpec may be <ref>:<path>. If it does not exist, every requirement is new. A missing newSpec is an error.",
  examples: ["cai loop req-delta origin/main:specs/login/spec.md specs/login/spec.md"],
  usageExitCode: WRONG_CALL,
  folder: ({ args }) => dirname(args[1]!),
  run: ({ root, cwd, args: [oldSpec = "", newSpec = ""] }) =>
    answer(async () => {
      const after = readText(root, resolve(cwd, newSpec));
      // "Removed" tells the next stations to delete tests and code, so it must not come from a slip.
      if (!after?.trim()) throw new CaiError(`${newSpec} is missing or empty`, "Check the path.");
      const before = await readOld(root, cwd, oldSpec);
      if (before === undefined) printError(`cai: ${oldSpec} does not exist, so every requirement counts as added`);
      return requirementDelta(before ?? "", after);
    }),
});

async function readOld(root: string, cwd: string, name: string): Promise<string | undefined> {
  if (name === "/dev/null") return "";
  const [, ref, path] = /^([^:]{2,}):(.+)$/.exec(name) ?? [];
  return ref ? (await treeView(root, await commitOf(root, ref)).read([path!]))[0] : readText(root, resolve(cwd, name));
}
