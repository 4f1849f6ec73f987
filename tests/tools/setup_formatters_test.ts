// What cai writes must not fail the project's own format check.
import assert from "node:assert/strict";
import { cai } from "../setup/support.ts";
import { start } from "../support/repo.ts";
import { tool } from "../support/tools.ts";
import { webRepo, WITH_TOOLS } from "./verify_support.ts";

Deno.test("prettier passes everything that setup, rules, learn, pattern and report write", async () => {
  const repo = webRepo({
    "package.json": { scripts: { test: "true" }, dependencies: { left_pad: "1" } },
    "AGENTS.md": "# Guide\n",
    "src/router.ts": "",
    ".cursor/mcp.json": { mcpServers: {} },
  });
  for (const name of ["a", "b", "c"]) {
    repo.commit({ [`src/_routes/${name}.ts`]: "", "src/router.ts": `// ${name}\n` }, `Add *${name} to _routes`);
  }
  for (
    const command of [
      "setup --host all",
      ["pattern", "add", "x", "--when", "注文を追加 | [new]", "--paths", "src"],
      "pattern recurring --write",
      "pattern add y",
      ["learn", "add-rule", "No console.log in src"],
      ["learn", "add-rule", "Never edit *.gen.ts or _build", "--paths", "src"],
      "rules",
      "sync-configs",
      "report",
    ]
  ) await cai(repo, command);
  repo.commit();
  const { code, stderr } = await start(tool("web/node_modules/.bin/prettier"), ["--write", "."], {
    ...WITH_TOOLS,
    cwd: repo.root,
  }).done;
  assert.deepEqual([code, stderr, repo.git("diff")], [0, "", ""]);
});
