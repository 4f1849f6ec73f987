import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseCodeowners, patternFor } from "../../lib/guards/codeowners.ts";
import { matcherOf } from "../../lib/guards/globs.ts";
import { uncoveredGlobs } from "../../lib/guards/owner_coverage.ts";
import { makeRepo, Repo } from "../support/repo.ts";
import { ask } from "./support.ts";

Deno.test("check-codeowners matches as GitHub does", async () => {
  const auth = "src/auth/**";
  const rows = [
    ["* @a\n/src/auth/\n", auth, false],
    [{ "CODEOWNERS": "* @a\n", ".github/CODEOWNERS": "/docs/ @a\n" }, auth, false],
    ["/* @a\n", auth, false],
    ["/src/auth/* @a\n", auth, false],
    ["/src/auth/ # ask @a\n", auth, false],
    ["/src/auth/ @\n", auth, false],
    ["/src/auth/ @OWNER\n", auth, false],
    ["/src/[a]uth/ @a\n", auth, false],
    ["* @a\n*.md\n", auth, false],
    ["/auth/ @a\n", "**/auth/**", false],
    ["* @a\n/docs/\n", "**/auth/**", false],
    ["src/auth/ @a\n", "pkg/src/auth/**", false],
    ["/src/auth @a\n", auth, true],
    ["\uFEFF* @org/team\r\n/docs/\r\n", auth, true],
    ["auth/ a@example.com\n", "**/auth/**", true],
  ];
  for (const [owners, glob, ok] of rows) {
    const files = typeof owners === "string" ? { CODEOWNERS: owners } : owners;
    const repo = new Repo().write({ ...files, ".devloop/tier-map.json": { T3: [glob], T1: ["**"] } });
    const { code, json } = await repo.cai("loop check-codeowners");
    assert.deepEqual([code, json.uncovered], ok ? [0, []] : [1, [glob]], JSON.stringify(owners));
  }
});

Deno.test("the default tier needs owners too, and a missing file or map is no pass", async () => {
  const repo = makeRepo({ "a.txt": "" });
  assert.equal((await repo.cai("loop check-codeowners")).code, 2);
  repo.write({ "tier-map.json": { T1: ["docs/**"], default: "T3" } });
  assert.equal((await repo.cai("loop check-codeowners")).json.codeownersPath, null);
  repo.write({ CODEOWNERS: "/docs/ @a\n" });
  assert.deepEqual((await repo.cai("loop check-codeowners")).json.uncovered, ["default"]);
});

const segments = (...choices) =>
  fc.array(fc.constantFrom(...choices), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
const glob = segments("a", "b", "*", "**", "a*", "*.md");
const NAMES = ["a", "b", "ab", "c", "a.md", "c.md"];
const PATHS = NAMES.flatMap((x) => [x, ...NAMES.flatMap((y) => [`${x}/${y}`, ...NAMES.map((z) => `${x}/${y}/${z}`)])]);

Deno.test("a glob that is called covered has no path without an owner", async () => {
  const line = fc.tuple(fc.constantFrom("", "/"), glob, fc.constantFrom("", "/"), fc.constantFrom(" @a", " @a", ""))
    .map((parts) => parts.join(""));
  const property = fc.property(glob, fc.array(line, { maxLength: 3 }), (wanted, lines) => {
    const codeowners = parseCodeowners(lines.join("\n"));
    if (uncoveredGlobs([wanted], codeowners, []).length > 0) return;
    assert.deepEqual(PATHS.filter(matcherOf([wanted])).filter((path) => codeowners.ownersOf(path).length === 0), []);
  });
  await fc.assert(property, { seed: 6, numRuns: 1500 });
});

Deno.test("the line that init writes for a glob covers it", async () => {
  const property = fc.property(segments("a", "b c", "*", "**", "a*", "*.md", "**.md", "[id]"), (wanted) => {
    assert.deepEqual(uncoveredGlobs([wanted], parseCodeowners(`${patternFor(wanted)} @a`), []), []);
  });
  await fc.assert(property, { seed: 6, numRuns: 500 });
});

Deno.test("derive-tier takes the highest tier, and refuses a map that would miss paths", async () => {
  const tier = (touched, tierMap) => ask("derive-tier", { touched, tierMap });
  assert.deepEqual(await tier(["./src/a", "README.md"], { T2: ["src/**"], T1: ["**"] }), { code: 0, tier: "T2" });
  assert.deepEqual(await tier(["a"], { rules: [{ tier: "T0", anyOf: ["docs/**"] }], default: "T2" }), {
    code: 0,
    tier: "T2",
  });
  assert.deepEqual(await tier(["a"], { T0: ["docs/**"], T3: ["auth/**"] }), { code: 0, tier: "T3" });
  const wrong = [{ t3: ["auth/**"] }, { T3: "auth/**" }, { T3: ["{auth,pay}/**"] }, { T3: ["auth/"] }, {
    T3: ["/auth/**"],
  }];
  for (const map of [{}, { rules: [] }, undefined, ...wrong.map((part) => ({ ...part, T1: ["**"] }))]) {
    assert.deepEqual(await tier(["auth/a"], map), { code: 2 }, JSON.stringify(map));
  }
  assert.deepEqual(await tier(['"migrations/\\303\\244.sql"'], { T1: ["**"] }), { code: 2 });
  const repo = makeRepo({ "tools/tier-map.json": { T3: ["**/auth/**"], T1: ["**"] }, "sub/a": "" });
  const found = await repo.cai("loop derive-tier --repo .", { stdin: { touched: ["auth/a"] }, cwd: "sub" });
  assert.deepEqual(found.json, { tier: "T3", tierMapPath: "tools/tier-map.json" });
});
