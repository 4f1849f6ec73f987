import { compareMutationReports } from "../../../guards/ratchet.ts";
import { CaiError } from "../../../platform/errors.ts";
import { readText } from "../../../platform/files.ts";
import { resolve } from "../../../platform/paths.ts";
import { defineCommand } from "../../command.ts";
import { annotate } from "./annotations.ts";
import { answer, parseJson } from "./json_io.ts";

/** A report holds the source of every mutated file. */
const MAX_REPORT_BYTES = 256 * 1024 * 1024;

export const command = defineCommand({
  args: "<report> <baseReport>",
  options: { "allow-missing-base": { about: "Pass when the base has no report, as before its first test" } },
  details: "Both are reports of Stryker's json reporter. Lists the surviving mutants that the base does not have.",
  examples: ["cai loop ratchet reports/mutation/mutation.json base-mutation.json"],
  run: ({ root, cwd, flags, args: [head = "", base = ""] }) =>
    answer(() => {
      const read = (name: string, mayLack: boolean): unknown => {
        const text = readText(root, resolve(cwd, name), MAX_REPORT_BYTES);
        if (text !== undefined) return parseJson(text, name);
        if (!mayLack) throw new CaiError(`${name} does not exist`, "Run Stryker with --reporters json.");
        annotate("notice", "ratchet", { message: "The base has no mutation report, so there is no score to hold" });
        return { files: {} };
      };
      const verdict = compareMutationReports(read(head, false), read(base, flags["allow-missing-base"]), [head, base]);
      if (verdict.ok) return verdict;
      for (const { file, line, mutator, replacement } of verdict.survivors) {
        annotate("error", "surviving-mutant", {
          file,
          line,
          message: `No test notices this ${mutator} mutant: ${replacement}`,
        });
      }
      annotate("error", "ratchet", {
        message: `The mutation score fell from ${verdict.baseScore} to ${verdict.score}`,
      });
      return verdict;
    }),
});
