import assert from "node:assert/strict";
import * as fc from "fast-check";
import { contextForTask } from "../../lib/api/context.ts";
import { makeRepo, Repo } from "../support/repo.ts";
import { commitChanges, GUIDE, headersOf, SHOP, withServer } from "./support.ts";

async function idsFor(repo, task, more) {
  return (await contextForTask({ root: repo.root, task, ...more })).sections.map(({ id }) => id);
}

Deno.test("a lone AGENTS.md is routed through inflection, identifiers and stray words", async () => {
  const repo = makeRepo(SHOP);
  for (
    const [task, anchor] of [
      ["enforcing logins", "authentication"],
      ["migrate the db", "database-migrations"],
      ["mergeBeforeSave", "settings"],
      ["merge_before_save", "settings"],
      ["merging before saving", "settings"],
      ["hey, could you please have a look at auditing refunds? thanks", "billing"],
      ["auth", "authentication"],
    ]
  ) assert.deepEqual(await idsFor(repo, task), [`AGENTS.md#${anchor}`], task);
});

Deno.test("German inflection and compounds, Chinese, Japanese and Korean are found", async () => {
  const repo = makeRepo({
    "AGENTS.md": "## Speicher\n\nEine Datenbankmigration muss umkehrbar sein.\n\n" +
      "## Konten\n\nDie Passwörter werden beim Anmelden geprüft, und das ist Pflicht.\n",
    "zh/AGENTS.md": "## 甲\n\n所有数据库迁移必须可以回滚。\n\n## 乙\n\n用户登录由中间件强制执行。\n",
    "ja/AGENTS.md": "## 丙\n\nキャッシュは毎晩削除されます。\n\n## 戊\n\n배포는 금요일에 하지 않습니다.\n",
  });
  for (
    const [task, id] of [
      ["Wie schreibe ich neue Migrationen?", "AGENTS.md#speicher"],
      ["Bitte das Passwort prüfen", "AGENTS.md#konten"],
      ["如何添加数据库迁移", "zh/AGENTS.md#甲"],
      ["修复登录", "zh/AGENTS.md#乙"],
      ["ｷｬｯｼｭを削除する", "ja/AGENTS.md#丙"],
      ["배포를 하자", "ja/AGENTS.md#戊"],
    ]
  ) assert.deepEqual(await idsFor(repo, task), [id], task);
});

Deno.test("it says when nothing fits, when little does, and when there are no documents", async () => {
  const repo = makeRepo(SHOP);
  const none = await contextForTask({ root: repo.root, task: "bake a chocolate cake" });
  assert.deepEqual([none.fit, none.sections], ["none", []]);
  assert.match(none.text, /^No section fits/);
  const weak = await contextForTask({ root: repo.root, task: "bake a chocolate cake with cherries for two hours" });
  assert.equal(weak.fit, "weak");
  assert.match(weak.text, /^No section fits this task well/);
  assert.match((await makeRepo({ a: "" }).cai("context anything")).stdout, /no agent documents/);
});

Deno.test("triggers, descriptions and edge conditions lead to a document that lacks the words", async () => {
  const repo = makeRepo({
    ".cai/ROUTER.md":
      "---\nedges:\n  - target: context/c.md\n    condition: when invoices bounce\n---\n# Router\n\nStart.\n",
    ".cai/context/a.md": "---\ntriggers: [flaky]\n---\n# A\n\nFreeze the clock.\n",
    ".cai/context/b.md": "---\ndescription: Shipping a release\n---\n# B\n\nTag first.\n",
    ".cai/context/c.md": "# C\n\nCheck the address.\n",
  });
  assert.deepEqual(await idsFor(repo, "flaky"), [".cai/context/a.md#a"]);
  assert.deepEqual(await idsFor(repo, "ship the release"), [".cai/context/b.md#b"]);
  assert.deepEqual(await idsFor(repo, "an invoice bounced"), [".cai/context/c.md#c"]);
});

Deno.test("the files in play bring their sections and push back those for other files", async () => {
  const repo = makeRepo({
    ...SHOP,
    "web/AGENTS.md": "## Testing\n\nTests use a browser.\n",
    "api/AGENTS.md": "## Testing\n\nTests use a container.\n",
    ".cursor/rules/sql.mdc": "---\nglobs: *.sql\n---\nKeywords in capitals.\n",
  });
  assert.deepEqual(await idsFor(repo, "tidy up", { files: ["src/billing/new.ts"] }), ["AGENTS.md#billing"]);
  assert.deepEqual(await idsFor(repo, "add tests", { files: [repo.path("api/x.ts")] }), ["api/AGENTS.md#testing"]);
  assert.deepEqual(await idsFor(repo, "", { files: ["db/up.sql"] }), [".cursor/rules/sql.mdc"]);
  const below = await repo.cai("context tidy --files guard.ts", { cwd: "src/auth" });
  assert.deepEqual(headersOf(below.stdout), ["AGENTS.md#authentication"]);
});

Deno.test("sections come from stable to volatile, and a generated rule does not repeat its source", async () => {
  const topics = ["decisions", "stack", "architecture", "conventions", "setup"];
  const repo = makeRepo({
    ...Object.fromEntries(topics.map((topic) => [`.cai/context/${topic}.md`, `# On ${topic}\n\nQueues matter.\n`])),
    ".claude/rules/stack.md":
      "<!-- cai:start -->\n# stack (auto-generated — edit .cai/context/stack.md)\n\nQueues matter.\n<!-- cai:end -->\n",
  });
  assert.deepEqual(await idsFor(repo, "queues"), topics.map((topic) => `.cai/context/${topic}.md#on-${topic}`));
});

Deno.test("a section that is too long gives the rows and code that match, with their frames", async () => {
  const numbers = Array.from({ length: 200 }, (_, index) => index);
  const repo = makeRepo({
    "AGENTS.md": `## Flags\n\n| Flag | Use |\n|---|---|\n${numbers.map((n) => `| f${n} | use${n} |\n`).join("")}\n` +
      `## Script\n\n\`\`\`sh\n${numbers.map((n) => `step${n}\n`).join("")}\`\`\`\n`,
  });
  const [row] = (await contextForTask({ root: repo.root, task: "use150", budget: 100 })).sections;
  assert.equal(row.isWhole, false);
  assert.match(row.text, /^\| Flag \| Use \|\n\|---\|---\|\n[^]*…\n\| f150 \| use150 \|$/);
  const [code] = (await contextForTask({ root: repo.root, task: "step150", budget: 100 })).sections;
  assert.match(code.text, /^```sh\n[^`]*\nstep150\n[^`]*```$/);
});

Deno.test("no answer is over its budget or holds a line that its document lacks", async () => {
  const word = fc.constantFrom("cache", "queue", "retry", "`a.ts`", "数据库", "x".repeat(70), "😀");
  const words = fc.array(word, { minLength: 1, maxLength: 120, size: "large" }).map((list) => list.join(" "));
  const prefix = fc.constantFrom("", "\n", "\n## ", "\n# ", "- ", "  - ", "> ", "```\n", "| a |\n|-|\n| ", "    ");
  const text = fc.array(fc.tuple(prefix, words), { maxLength: 25, size: "large" }).map((rows) =>
    rows.map((row) => row.join("")).join("\n")
  );
  const repo = new Repo();
  await fc.assert(
    fc.asyncProperty(text, words, fc.integer({ min: 100, max: 900 }), async (source, task, budget) => {
      repo.write({ "AGENTS.md": `## Cache queue retry\n\nA cache.\n\n${source}` });
      const { tokens, sections } = await contextForTask({ root: repo.root, task: `cache ${task}`, budget });
      assert(tokens <= budget && sections.length > 0);
      for (const line of sections.flatMap(({ text }) => text.split("\n"))) {
        assert(line.isWellFormed() && repo.read("AGENTS.md").includes(line.replace(/…$/, "")), line);
      }
    }),
    { seed: 4, numRuns: 60 },
  );
});

Deno.test("a stale section is flagged and kept, and the number of git processes does not grow with the sections", async () => {
  const repo = makeRepo({ ...SHOP, ".cai/config.json": { staleness: { warnCommits: 3 } } });
  commitChanges(repo, Array(3).fill(["src/auth/guard.ts"]));
  const { stdout } = await repo.cai(["context", "login sessions and refunds in the ledger"]);
  assert.match(stdout, /^## AGENTS.md#authentication \[stale: 3 commits behind its code\]\nLogin is enforced/m);
  assert.match(stdout, /^## AGENTS.md#billing \[fresh\]$/m);

  const gitCalls = async (sections) => {
    const many = Array.from(
      { length: sections },
      (_, n) => `## Part ${n}\n\nQueue ${n} is in \`src/settings.ts\`.\n\n`,
    );
    const [counted, trace] = [makeRepo({ ...SHOP, "AGENTS.md": many.join("") }), new Repo()];
    await counted.cai("context queue --budget 5000", { env: { GIT_TRACE: trace.path("log") } });
    return trace.read("log").match(/built-in: git/g).length;
  };
  assert.equal(await gitCalls(30), await gitCalls(2));
});

Deno.test("the command line, the library and the server give the same routing, whatever the line endings", async () => {
  const task = "audit the refunds";
  const repo = makeRepo(SHOP);
  const routing = await contextForTask({ root: repo.path("src"), task });
  assert.deepEqual((await repo.cai(["context", task, "--json"])).json, routing);
  assert.equal((await repo.cai(`context ${task}`)).stdout, `${routing.text}\n`);
  await withServer(repo, async ({ route }) => assert.equal(await route(task), routing.text));
  const windows = makeRepo({ ...SHOP, "AGENTS.md": `\uFEFF${GUIDE.replaceAll("\n", "\r\n")}` });
  assert.deepEqual(await contextForTask({ root: windows.root, task }), routing);
});

Deno.test("without git the age is unknown, and an oversized document does not take the others away", async () => {
  const repo = new Repo().write({ ...SHOP, "big/AGENTS.md": "refund ".repeat(300_000) });
  assert.match((await repo.cai("context refunds")).stdout, /^## AGENTS.md#billing \[age unknown\]/);
  await withServer(repo, async ({ ask, call }) => {
    assert.match(await ask("cai_list_context"), /Left out: big\/AGENTS.md has more than/);
    assert.match((await call("cai_get_context", { path: "big/AGENTS.md" })).text, /Split it/);
  });
});

Deno.test("the sections of a document that could not be checked say so", async () => {
  const repo = makeRepo({ ...SHOP, "AGENTS.md": `${GUIDE}\n## Index\n\n${"- `src/settings.ts`\n".repeat(10_001)}` });
  assert.match((await repo.cai("context refunds")).stdout, /^## AGENTS.md#billing \[drift: Could not check: /);
});

Deno.test("a budget that holds nothing and an empty task are refused with the next step", async () => {
  const repo = makeRepo(SHOP);
  const small = await repo.cai("context refunds --budget 5");
  assert.deepEqual([small.code, small.stdout], [1, ""]);
  assert.match(small.stderr, /100 or more/);
  assert.match((await repo.cai(["context", " "])).stderr, /The task is empty/);
  await assert.rejects(contextForTask({ root: repo.root, task: "a", signal: AbortSignal.abort() }), {
    name: "AbortError",
  });
});
