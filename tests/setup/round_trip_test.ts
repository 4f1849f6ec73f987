import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseJsonc } from "../../lib/platform/jsonc.ts";
import { parseToml } from "../../lib/platform/toml.ts";
import { HOST_NAMES } from "../../lib/project/instructions.ts";
import { openProject } from "../../lib/project/project.ts";
import { applyEdits } from "../../lib/setup/edit/draft.ts";
import { withItem, withMember } from "../../lib/setup/edit/json_text.ts";
import { wantedHooks } from "../../lib/setup/hook_entries.ts";
import { filesOf } from "../../lib/setup/host_files.ts";
import { planSetup, planSingleHook, planUninstall } from "../../lib/setup/plans.ts";
import { makeRepo, Repo } from "../support/repo.ts";
import { jsonFile, markdownFile, tomlFile } from "./generators.ts";
import { cai, contents, group, SCAFFOLD } from "./support.ts";

const seed = Number(Deno.env.get("SEED") ?? 5);
const scale = Number(Deno.env.get("RUNS") ?? 1);

const JSON_FILES = [
  ".claude/settings.json",
  ".mcp.json",
  ".codex/hooks.json",
  ".gemini/settings.json",
  ".cursor/hooks.json",
  ".cursor/mcp.json",
  ".github/hooks/cai.json",
  ".github/mcp.json",
  "opencode.json",
];
const MARKDOWN_FILES = ["CLAUDE.md", "AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md"];

const files = fc.record({
  ...Object.fromEntries(JSON_FILES.map((name) => [name, jsonFile])),
  ...Object.fromEntries(MARKDOWN_FILES.map((name) => [name, markdownFile])),
  ".codex/config.toml": tomlFile,
}, { requiredKeys: [] });
const hosts = fc.subarray([...HOST_NAMES], { minLength: 1 });
const parsed = (text) => JSON.parse(JSON.stringify(text.trim() ? parseJsonc(text, "test") : {}));

Deno.test("in any order of steps, setup is idempotent and uninstall restores every byte", async () => {
  const property = fc.asyncProperty(
    files,
    hosts,
    hosts,
    hosts,
    fc.boolean(),
    async (given, first, gone, second, single) => {
      const repo = new Repo().write(given);
      const before = contents(repo);
      // The files are few and known, so git is not asked for them.
      const project = () => ({ ...openProject(repo.root), files: () => Promise.resolve(Object.keys(given)) });
      const apply = async (plan) => applyEdits(repo.root, (await plan).edits());
      if (single) await apply(planSingleHook(repo.root, "verify", true));
      await apply(planSetup(project(), first));
      assert.deepEqual((await planSetup(project(), first)).edits(), []);
      await apply(planUninstall(project(), gone));
      await apply(planSetup(project(), second));
      assert.deepEqual((await planSetup(project(), second)).edits(), []);
      if (repo.exists(".cai/uninstall.state")) assert.doesNotMatch(repo.read(".cai/uninstall.state"), /s3cret|notify/);
      await apply(planUninstall(project()));
      assert.deepEqual(contents(repo, SCAFFOLD), before);
      Deno.removeSync(repo.root, { recursive: true });
    },
  );
  await fc.assert(property, { seed, numRuns: 60 * scale });
});

Deno.test("the executable does the same", async () => {
  const property = fc.asyncProperty(files, async (given) => {
    const repo = makeRepo().write(given);
    const before = contents(repo);
    await cai(repo, "setup --host all");
    const installed = contents(repo);
    assert.match(await cai(repo, "setup --host all"), /^Nothing to change/);
    assert.deepEqual(contents(repo), installed);
    await cai(repo, "uninstall");
    assert.deepEqual(contents(repo, SCAFFOLD), before);
  });
  await fc.assert(property, { seed, numRuns: 3 * scale });
});

Deno.test("a setup that is cut short after any file is finished by the next, and can still be undone", async () => {
  const given = { ".claude/settings.json": '{"hooks":{}}', ".mcp.json": "", "AGENTS.md": "a", "a.ts": "" };
  const results = [];
  for (let done = 0, total = 1; done <= total; done++) {
    const repo = new Repo().write(given);
    const before = contents(repo);
    const plan = async () => (await planSetup(openProject(repo.root), ["claude", "gemini"])).edits();
    const edits = await plan();
    total = edits.length;
    applyEdits(repo.root, edits.slice(0, done));
    applyEdits(repo.root, await plan());
    results.push(contents(repo));
    assert.deepEqual(results.at(-1), results[0]);
    applyEdits(repo.root, (await planUninstall(openProject(repo.root))).edits());
    assert.deepEqual(contents(repo, SCAFFOLD), before);
  }
});

const [claudeSettings] = filesOf(new Repo().root, "claude");

Deno.test("adding hooks keeps every setting and comment, and puts cai's last in each list", async () => {
  const property = fc.property(jsonFile, (text) => {
    const after = claudeSettings.add(text);
    const expected = parsed(text);
    expected.hooks ??= {};
    for (const [event, item] of wantedHooks("claude", "cai")) (expected.hooks[event] ??= []).push(item);
    assert.equal(JSON.stringify(parsed(after)), JSON.stringify(expected));
    let position = 0;
    for (const character of text) assert((position = after.indexOf(character, position) + 1) > 0, "only additions");
    if (text.includes("\r\n")) assert.doesNotMatch(after, /(?<!\r)\n/);
  });
  await fc.assert(property, { seed, numRuns: 300 * scale });
});

Deno.test("what the user adds after setup survives uninstall", async () => {
  const property = fc.property(jsonFile, (text) => {
    const withHook = withItem(claudeSettings.add(text), ["hooks", "Stop"], group("./later.sh"), "test");
    const after = claudeSettings.strip(withMember(withHook, ["later"], true, "test"));
    const { hooks, ...rest } = parsed(after);
    const { hooks: earlier = {}, ...others } = parsed(text);
    assert.deepEqual(rest, { ...others, later: true });
    assert.deepEqual(hooks.Stop, [...earlier.Stop ?? [], group("./later.sh")]);
    assert.deepEqual(hooks.PreToolUse ?? [], earlier.PreToolUse ?? []);
    assert.equal(after.split("a, note").length, text.split("a, note").length);
  });
  await fc.assert(property, { seed, numRuns: 200 * scale });
});

Deno.test("a table that Codex adds after cai's survives uninstall", async () => {
  const config = filesOf(new Repo().root, "codex")[1];
  const property = fc.property(tomlFile, (text) => {
    const later = "\n[later]\nkey = 1\n";
    assert.deepEqual(parseToml(config.strip(config.add(text) + later), "test"), parseToml(text + later, "test"));
  });
  await fc.assert(property, { seed, numRuns: 100 * scale });
});
