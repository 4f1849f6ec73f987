import { checkSlug } from "../../../guards/branches.ts";
import { reportOf } from "../../../loop/explain.ts";
import type { Observation } from "../../../loop/observe.ts";
import { perform } from "../../../loop/perform.ts";
import { placeOf } from "../../../loop/stations/places.ts";
import { CaiError } from "../../../platform/errors.ts";
import { withLock } from "../../../state/cache.ts";
import { wholeNumber } from "../../arguments.ts";
import { defineCommand } from "../../command.ts";
import { answer } from "./json_io.ts";
import { observeFeature } from "./feature_state.ts";

/** Below the two minutes after which Claude Code ends a shell command. */
const DEFAULT_WAIT_SECONDS = 90;

export const command = defineCommand({
  args: "<slug>",
  options: { wait: { about: `How long to wait for CI (${DEFAULT_WAIT_SECONDS})`, value: "seconds" } },
  details: `Prepares a station's worktree, opens or merges a pull request, waits for CI or tells the owner, whichever is
due. It never pushes to the default branch, and is safe to run again. The field next says how to go on: spawn,
continue, waiting, stop or finished.`,
  examples: ["cai loop do login", "cai loop do login --wait 600"],
  run: ({ root, flags, args: [slug = ""] }) =>
    answer(() => {
      if (placeOf(root)) throw new CaiError("This is a station's worktree", "Run cai loop do in the main checkout.");
      const seconds = wholeNumber("wait", flags.wait) ?? DEFAULT_WAIT_SECONDS;
      return withLock(root, `loop-${checkSlug(slug)}`, async () => {
        const look = (): Promise<Observation> => observeFeature(root, slug);
        const observation = await look();
        const { next, did, now, spawn } = await perform(observation, { look, seconds });
        const { action } = observation;
        const standing = now ?? (next === "stop" ? observation : undefined);
        return { slug, action, did, next, ...spawn, ...(standing && { now: reportOf(standing) }) };
      });
    }),
});
