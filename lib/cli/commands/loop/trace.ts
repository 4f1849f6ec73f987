import { traceRequirements } from "../../../api/loop.ts";
import { CaiError } from "../../../platform/errors.ts";
import { counted } from "../../../platform/text.ts";
import { defineCommand } from "../../command.ts";
import { bold, columns, green, print, red, yellow } from "../../terminal.ts";
import { answer } from "./json_io.ts";

export const command = defineCommand({
  args: "[slug]",
  options: { json: { about: "Print the trace as JSON" } },
  details: `Reads every spec.md, or the one in the folder <slug>. A test names a requirement in its title, docstring,
doc comment or function name (req_auth_1). Skipped tests count. Exits 1 if a requirement has no test.`,
  examples: ["cai loop trace", "cai loop trace login --json"],
  async run({ root, flags, args: [slug] }): Promise<number> {
    if (flags.json) return await answer(() => traceRequirements({ root }, slug));
    const { ok, requirements, gaps, skipped } = await traceRequirements({ root }, slug);
    if (requirements.length === 0) {
      throw new CaiError(
        `No ${slug ? `${slug}/` : ""}spec.md has a requirement`,
        'Write each as "- REQ-<CTX>-<n>: …".',
      );
    }
    const rows = requirements.flatMap(({ id, spec, line, tests }) =>
      tests.length === 0 ? [[bold(id), red("no test"), `${spec}:${line}`]] : tests.map((test, index) => [
        index === 0 ? bold(id) : "",
        test.skipped ? yellow("skipped") : green("active"),
        `${test.file}:${test.line}`,
        test.title,
      ])
    );
    const totals = [
      counted(requirements.length, "requirement"),
      counted(skipped, "skipped test"),
      counted(gaps.length, "gap"),
    ];
    print([...columns(rows), "", totals.join(", ")].join("\n"));
    return ok ? 0 : 1;
  },
});
