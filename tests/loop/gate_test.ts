import assert from "node:assert/strict";
import { ACTIVE_TEXT, CODE, loopRepo, propose, SPEC, SPEC_TEXT, TEST_TEXT } from "./support.ts";

/** The tier, and each guard that does not let the branch through. */
async function gate(repo, branch, files) {
  propose(repo, branch, files);
  const { code, json } = await repo.cai("loop gate --base main --json");
  const against = json.guards.filter(({ status }) => status === "failed" || status === "waiting").map(({ guard }) =>
    guard
  );
  assert.equal(code, against.length > 0 ? 1 : 0);
  return [json.tier, ...against].join(" ");
}

Deno.test("a pull request is judged by the policy of its base", async () => {
  const repo = await loopRepo({
    "tools/semgrep-escape-hatches.yml": "rules: []\n",
    "pyproject.toml": '[tool.mutmut]\npaths = ["a"]\n',
  });
  const rows = [
    [{ "lib/b.mjs": CODE }, "T1"],
    [{ "stryker.conf.json": { testRunner: "jest" }, ".devloop/protected-globs.json": [] }, "T1 protected-set"],
    [{ "src/auth/login.ts": CODE, ".devloop/tier-map.json": { T0: ["**"] } }, "T3 protected-set review"],
    [{ ".devloop/bot-logins.json": [] }, "T1 protected-set"],
    [{ ".github/workflows/devloop-precondition-check.yml": "on: push\n" }, "T1 policy protected-set"],
    [{ "stryker.config.json": { testRunner: "jest" } }, "T1 protected-set"],
    [{ "tools/semgrep-escape-hatches.yml": "" }, "T1 protected-set"],
    [{ "pyproject.toml": '[tool.mutmut]\npaths = ["b"]\n' }, "T1 protected-set"],
    [{ "pyproject.toml": '[project]\nname = "a"\n[tool.mutmut]\npaths = ["a"]\n' }, "T1"],
    [{ ".devloop/config.json": "{" }, "T1 policy protected-set"],
    [{ ".devloop/config.json": { testGlob: [] } }, "T1 policy protected-set"],
    [{ ".devloop/config.json": { twin: { enable: true } } }, "T1 policy protected-set"],
    [{ ".devloop/config.json": { $schema: "a", "//": "b", twin: { _comment: "c" } } }, "T1 protected-set"],
  ];
  for (const [files, expected] of rows) {
    assert.equal(await gate(repo, "feature", files), expected, Object.keys(files).join());
  }
});

Deno.test("a guardian cannot be switched off in the unprotected script that runs it", async () => {
  const repo = await loopRepo();
  const [workflow] = repo.git("grep", "-l", "semgrep scan", ".github/workflows").split("\n");
  const steps = "[{ run: bash -eo pipefail ci/scan.sh }]";
  const scan = "semgrep scan --error --config .semgrep | tee log\necho done\n";
  repo.commit({
    [workflow]: `on: pull_request\njobs: { scan: { steps: ${steps} } }\n`,
    "ci/scan.sh": scan,
  });
  assert.equal(await gate(repo, "feature", { "ci/scan.sh": `echo start\n${scan}` }), "T1");
  for (const script of [null, "true\n", `exit 0\n${scan}`, scan.replace(" --error", "")]) {
    assert.equal(await gate(repo, "feature", { "ci/scan.sh": script }), "T1 policy", `${script}`);
  }
});

Deno.test("owners come from the base, and a broken base policy fails closed", async () => {
  const unowned = await loopRepo({ ".github/CODEOWNERS": "/docs/ @alice\n" });
  assert.equal(await gate(unowned, "feature", { ".github/CODEOWNERS": "* @alice\n" }), "T1 policy protected-set");
  const broken = await loopRepo({ ".devloop/tier-map.json": {} });
  assert.equal(await gate(broken, "feature", { "a.txt": "a" }), "T3 policy review");
});

Deno.test("both names of a moved file count, and so do names that git would quote", async () => {
  const repo = await loopRepo({
    "src/auth/login.ts": CODE,
    ".semgrep/prüfung.yml": "rules: []\n",
    "größe.test.ts": ACTIVE_TEXT,
  });
  const rules = repo.read(".semgrep/escape-hatches.yml");
  const rows = [
    [{ ".semgrep/escape-hatches.yml": null, "old/r.yml": rules }, "T1 policy protected-set"],
    [{ "src/auth/login.ts": null, "lib/login.ts": CODE }, "T3 review"],
    [{ "migrations/änderung.sql": "" }, "T3 review"],
    [{ "src/größe.ts": CODE }, "T2 review"],
    [{ 'src/a"\nb.ts': CODE }, "T2 review"],
    [{ ".semgrep/prüfung.yml": "" }, "T1 protected-set"],
    [{ "größe.test.ts": ACTIVE_TEXT.replace("3", "4") }, "T1 unskip"],
  ];
  for (const [files, expected] of rows) {
    assert.equal(await gate(repo, "feature", files), expected, Object.keys(files).join());
  }
});

Deno.test("a spec branch needs a review at every tier, a test for each requirement, and no product code", async () => {
  const repo = await loopRepo({ "test/old.test.mjs": ACTIVE_TEXT.replace("REQ-SUM-1", "old") });
  const spec = { [SPEC]: SPEC_TEXT, "test/sum.test.mjs": TEST_TEXT };
  assert.equal(await gate(repo, "devloop/spec/sum", spec), "T1 review");
  assert.equal(await gate(repo, "devloop/spec/sum", { [SPEC]: SPEC_TEXT }), "T1 trace review");
  assert.equal(await gate(repo, "devloop/spec/x", { "lib/a.mjs": CODE, "test/old.test.mjs": "" }), "T1 unskip review");
});

Deno.test("an implementation passes with its tests switched on, and with nothing else changed around them", async () => {
  const repo = await loopRepo({ [SPEC]: SPEC_TEXT, "test/sum.test.mjs": TEST_TEXT });
  const honest = { "lib/sum.mjs": CODE, "test/sum.test.mjs": ACTIVE_TEXT };
  assert.equal(await gate(repo, "devloop/sum", honest), "T1");
  assert.equal(
    await gate(repo, "devloop/sum", { ...honest, "lib/sum.mjs": `// @ts-nocheck\n${CODE}` }),
    "T1 escape-hatches",
  );
  const hatches = await repo.cai("loop escape-hatches . main");
  assert.deepEqual([hatches.code, hatches.json.hatches.map(({ name }) => name)], [1, ["@ts-nocheck"]]);
  assert.equal(
    await gate(repo, "devloop/sum", { [SPEC]: "- REQ-SUM-1: anything\n", "vitest.config.ts": "" }),
    "T1 unskip",
  );
});

Deno.test("on Actions the gate annotates and summarises, and a file's name stays text", async () => {
  const repo = await loopRepo();
  propose(repo, "feature", { ".devloop/a,b\n::stop-commands::x```.json": "" });
  const { code, stdout, stderr } = await repo.cai("loop gate --base main --summary out.md", {
    env: { GITHUB_ACTIONS: "true" },
  });
  assert.equal(code, 1);
  assert.equal(
    stderr,
    "::error file=.devloop/a%2Cb%0A%3A%3Astop-commands%3A%3Ax```.json,title=protected-set::this file is protected\n",
  );
  assert.doesNotMatch(stdout, /^\s*::/m);
  assert.match(repo.read("out.md"), /### protected-set: failed\n\n````text\n/);
});

Deno.test("3,000 changed files get a verdict", async () => {
  const repo = await loopRepo();
  const files = Array.from({ length: 3000 }, (_, index) => [`lib/${"long-".repeat(7)}${index}.ts`, "export {};\n"]);
  assert.equal(await gate(repo, "feature", Object.fromEntries([...files, ["migrations/1.sql", ""]])), "T3 review");
});
