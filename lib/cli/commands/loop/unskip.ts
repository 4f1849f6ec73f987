import { readPolicy } from "../../../guards/policy.ts";
import { workTreeView } from "../../../guards/repo_view.ts";
import { readSpecs } from "../../../guards/trace.ts";
import { activateFeature } from "../../../loop/stations/activate.ts";
import { CaiError } from "../../../platform/errors.ts";
import { defineCommand } from "../../command.ts";
import { answer } from "./json_io.ts";

export const command = defineCommand({
  args: "<slug>",
  options: {},
  details:
    "Removes the skip markers from the tests that name the spec's requirements. cai loop do does this by itself.",
  examples: ["cai loop unskip login"],
  run: ({ root, args: [slug = ""] }) =>
    answer(async () => {
      const view = workTreeView(root);
      if ((await readSpecs(view, slug)).length === 0) {
        throw new CaiError(`There is no ${slug}/spec.md`, "Check the name.");
      }
      return { changed: await activateFeature(root, (await readPolicy(view)).config, slug) };
    }),
});
