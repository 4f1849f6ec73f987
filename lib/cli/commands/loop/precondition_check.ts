import * as v from "valibot";
import { readToken } from "../../../guards/token.ts";
import { CaiError } from "../../../platform/errors.ts";
import { readBytes } from "../../../platform/files.ts";
import { resolve } from "../../../platform/paths.ts";
import { defineCommand } from "../../command.ts";
import { atRoot } from "../../relaunch.ts";
import { readStdin } from "../../terminal.ts";
import { answer, parseInput, refuse } from "./json_io.ts";
import { ChangedPaths, protectedRefusal } from "./protected_input.ts";

const Input = v.object({
  repo: v.string(),
  stop: v.picklist(["spec-review", "merge-review", "t3-merge"]),
  artifactPath: v.string(),
  ...ChangedPaths.entries,
});

export const command = defineCommand({
  options: {},
  details: `Reads {repo, stop, artifactPath, diffPaths?, protectedGlobs?} from stdin. Passes if .devloop/<stop>.approved
holds the SHA-256 of the artifact and no protected path changed. A token is advice: an agent could write one.`,
  examples: [`echo '{"repo":".","stop":"spec-review","artifactPath":"spec.md"}' | cai loop precondition-check`],
  findsOwnRoot: () => true,
  async run({ cwd }): Promise<number> {
    const text = readStdin();
    try {
      const input = parseInput(Input, text, "precondition-check");
      return await atRoot(
        input.repo,
        text,
        (root) => answer(() => check(root, resolve(cwd, input.artifactPath), input)),
      );
    } catch (error) {
      return refuse(error);
    }
  },
});

async function check(root: string, artifact: string, input: v.InferOutput<typeof Input>): Promise<object> {
  const token = readToken(root, input.stop);
  if (!token) return { ok: false, reason: `approval-missing: .devloop/${input.stop}.approved holds no SHA-256` };
  const bytes = readBytes(root, artifact);
  if (!bytes) throw new CaiError(`${artifact} does not exist`, "Check artifactPath.");
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes as BufferSource)).toHex();
  if (digest !== token) {
    return { ok: false, reason: `approval-stale: ${input.artifactPath} changed after it was approved` };
  }
  return protectedRefusal(input) ?? { ok: true };
}
