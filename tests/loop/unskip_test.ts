import assert from "node:assert/strict";
import * as fc from "fast-check";
import { activateTests, compareUnskipped } from "../../lib/guards/skip_removal.ts";
import { makeRepo, Repo } from "../support/repo.ts";
import { ACTIVE_TEXT, propose, SPEC, SPEC_TEXT, TEST_TEXT } from "./support.ts";

/** Changes every file in one commit and returns those that verify-unskip objects to. `null` is absent. */
async function violations(changes, branch = "feature") {
  const side = (index) => Object.entries(changes).map(([path, texts]) => [path, texts[index]]);
  const repo = makeRepo(Object.fromEntries(side(0).filter(([, text]) => text !== null)));
  propose(repo, branch, Object.fromEntries(side(1)));
  const { code, json } = await repo.cai("loop verify-unskip . main");
  assert.deepEqual([code, json.ok], json.violations.length > 0 ? [1, false] : [0, true]);
  return json.violations.map(({ file }) => file).sort();
}

async function assertAllRefused(changes, branch) {
  assert.deepEqual(await violations(changes, branch), Object.keys(changes).sort());
}

const SKIPPED = {
  "sum.test.ts": [TEST_TEXT, ACTIVE_TEXT],
  "each.test.ts": [
    'test.skip.each([1])("REQ-SUM-1 %d", (n) => f(n));\n',
    'test.each([1])("REQ-SUM-1 %d", (n) => f(n));\n',
  ],
  "x.spec.js": [
    'describe.skip("REQ-SUM-1", () => { xit("a", f); });\n',
    'describe("REQ-SUM-1", () => { it("a", f); });\n',
  ],
  "options.test.mjs": ['test("REQ-SUM-1", { skip: true }, () => f());\n', 'test("REQ-SUM-1", () => f());\n'],
  "deno_test.ts": [
    'Deno.test({ name: "REQ-SUM-1", ignore: true, fn() {} });\n',
    'Deno.test({ name: "REQ-SUM-1", fn() {} });\n',
  ],
  "test_sum.py": [
    'import pytest\nimport os\n\n@pytest.mark.skip(reason="spec")\ndef test_req_sum_1_adds():\n    assert add(1, 2) == 3\n',
    "import os\n\ndef test_req_sum_1_adds():\n    assert add(1, 2) == 3\n",
  ],
  "sum_test.go": [
    "package a\n\nfunc TestREQ_SUM_1_Adds(t *testing.T) {\n\tt.Skip()\n\tcheck(t, 3)\n}\n",
    "package a\n\nfunc TestREQ_SUM_1_Adds(t *testing.T) {\n\tcheck(t, 3)\n}\n",
  ],
  "tests/sum.rs": [
    "/// REQ-SUM-1\n#[test]\n#[ignore]\nfn adds() { check(3); }\n",
    "/// REQ-SUM-1\n#[test]\nfn adds() { check(3); }\n",
  ],
  "src/test/java/SumTest.java": [
    'import org.junit.jupiter.api.Disabled;\nclass SumTest {\n  static final List<Map<A, Set<?>>> ALL = f(1, 2);\n  @Test @Disabled @DisplayName("REQ-SUM-1") void adds() { check(3); }\n}\n',
    'class SumTest {\n  static final List<Map<A, Set<?>>> ALL = f(1, 2);\n  @Test @DisplayName("REQ-SUM-1") void adds() { check(3); }\n}\n',
  ],
};
const rust = (code, marker, expected = 3) =>
  `${code}\n#[cfg(test)]\nmod tests {\n    #[test]\n${marker}    fn req_sum_1() { check(${expected}); }\n}\n`;

const surefire = (version, settings) =>
  `<plugin><artifactId>maven-surefire-plugin</artifactId><version>${version}</version><configuration>${settings}</configuration></plugin>`;

Deno.test("the base's productGlobs free a file that only looks like a test", async () => {
  const repo = makeRepo({ ".devloop/config.json": { productGlobs: ["src/commands/**"] } });
  propose(repo, "feature", { "src/commands/test.ts": "run();\n", "src/test.ts": "check();\n" });
  assert.deepEqual((await repo.cai("loop verify-unskip . main")).json.violations.map(({ file }) => file), [
    "src/test.ts",
  ]);
});

Deno.test("productGlobs free no twin, spec or listed test", async () => {
  const config = { productGlobs: ["app/**"], testGlobs: ["app/check/**"], specDir: ".", twin: { area: "app" } };
  const repo = makeRepo({ ".devloop/config.json": config });
  const frozen = ["app/check/a.ts", "app/sum/spec.md", "app/twin/model.ts"];
  propose(repo, "feature", Object.fromEntries([...frozen, "app/test.ts"].map((path) => [path, "a();\n"])));
  assert.deepEqual((await repo.cai("loop verify-unskip . main")).json.violations.map(({ file }) => file), frozen);
});

Deno.test("where a name leaves it open, a file that holds tests is frozen, and its tests are traced", async () => {
  const gutted = [ACTIVE_TEXT, ACTIVE_TEXT.replace("sum(1, 2)", "3")];
  const names = ["src/a-spec.js", "src/a_spec.ts", "pkg/spec/a.js", "src/sumSpec.js"];
  const helper = (body) => `fn check(n: u8) { ${body} }\n#[test]\nfn adds() { check(3); }\n`;
  await assertAllRefused({
    ...Object.fromEntries(names.map((name) => [name, gutted])),
    "src/sum_test.rs": [helper("assert_eq!(sum(1, 2), n);"), helper("")],
    "sum_spec.py": ["def test_a():\n    assert f()\n", "def test_a():\n    pass\n"],
    "app/sum_spec.exs": ["a", "b"],
    "spec/fixtures/expected.md": ["a", "b"],
  });
  const rule = (body) => `pub struct Rule;\n${helper(body)}`;
  assert.deepEqual(await violations({ "src/no_only_test.rs": [rule("a();"), rule("b();")] }), []);
  assert.deepEqual(await violations({ "src/a-spec.js": [null, TEST_TEXT] }, "devloop/spec/sum"), []);
  const repo = makeRepo({ [SPEC]: SPEC_TEXT, "src/a-spec.js": TEST_TEXT });
  await repo.cai("loop unskip sum");
  assert.equal(repo.read("src/a-spec.js"), ACTIVE_TEXT);
});

Deno.test("runner settings cannot come or go with their file, unless the whole package does", async () => {
  const vite = 'export default { test: { include: ["checks/**"] } };';
  const target = (feature) => `[[test]]\nname = "a"\nrequired-features = ["${feature}"]\n`;
  const twice = (settings) => surefire("1", `${"<a/>".repeat(200)}</configuration><configuration>${settings}`);
  const code = Object.fromEntries([..."abcd"].map((folder) => [`${folder}/main.c`, [folder, folder]]));
  const changes = {
    "a/pyproject.toml": [null, '[tool.pytest.ini_options]\naddopts = "--collect-only"\n'],
    "b/deno.json": [null, '{"test":{"exclude":["sum.test.ts"]}}'],
    "c/package.json": ['{"scripts":{"test":"vitest"}}', null],
    "d/build.gradle.kts": [null, "tasks.test {\n  ignoreFailures = true\n}\n"],
    "e/vite.config.ts": [vite, null],
    "e/unused.ts": [null, vite],
    "f/Cargo.toml": [target("std"), target("never")],
    "g/pom.xml": [twice(""), twice("<skip>true</skip>")],
    "gone/package.json": ['{"name":"gone","scripts":{"test":"ava --serial"}}', null],
  };
  const refused = Object.keys(changes).filter((path) => !/unused|gone/.test(path));
  assert.deepEqual(await violations({ ...code, ...changes }), refused);
});

Deno.test("the commands that run the tests are frozen in task files and scripts, and the rest of those files is not", async () => {
  const make =
    "CC := cc\ntest: unit a.o ## runs all\n\techo go\n\n# then\n\tpytest \\\n\t  -q\n\nifdef X\nlint:\n\truff\nendif\n";
  const just = 'test args="-q":\n    pytest {{args}}\n\nlatest:\n    a\n';
  const tox = "[testenv]\ndeps = a\ncommands = pytest\n[testenv:mypy]\ncommands = mypy\n";
  const task = "tasks:\n  test:\n    cmds: [pytest]\n  lint:\n    cmds: [ruff]\n";
  const edits = (list) =>
    Object.fromEntries(list.map(([name, text, from, to], at) => {
      assert(text.includes(from));
      return [`p${at}/${name}`, [text, text.replaceAll(from, to)]];
    }));
  const weakened = edits([
    ["Makefile", make, "-q", "-q || true"],
    ["Makefile", make, "\tpytest", "\t-pytest"],
    ["Makefile", make, "go\n\n# then\n\t", "go "],
    ["Makefile", make, " unit", ""],
    ["Makefile", make, "# then", "ifdef NEVER"],
    ["rules.mk", make, "lint:", "test: ; true\nlint:"],
    ["justfile", just, "-q", "--co"],
    ["tox.ini", tox, "= pytest", "= - pytest"],
    ["Taskfile.yml", task, "pytest", "'true'"],
    ["mise.toml", '[tasks.test]\nrun = "pytest"\n', "pytest", "true"],
    ["run-tests.sh", "pytest\n", "pytest", "true"],
    ["test", "pytest\n", "pytest", "true"],
  ]);
  assert.deepEqual(await violations(weakened), Object.keys(weakened).sort());
  const harmless = edits([
    ["Makefile", make, "a.o", "a.o b.o"],
    ["Makefile", make, "runs all", "runs each"],
    ["Makefile", make, "ifdef X\nlint:\n\truff", "ifdef Y\n.PHONY: test\nlint:\n\truff check"],
    ["Makefile", make, "\n", "\r\n"],
    ["justfile", just, "    a", "    b"],
    ["tox.ini", tox, "= mypy", "= mypy src"],
    ["tox.ini", tox, "= a", "= b"],
    ["Taskfile.yml", task, "ruff", "flake8"],
    ["latest.sh", "a\n", "a", "b"],
  ]);
  assert.deepEqual(await violations(harmless), []);
  const onSpecBranch = edits([["Makefile", make, "-q", "-q new"], ["Makefile", make, "ruff", "true"]]);
  assert.deepEqual(await violations(onSpecBranch, "devloop/spec/x"), ["p1/Makefile"]);
});

Deno.test("a spec branch may change the runner's part of a manifest, and nothing beside it", async () => {
  const changes = {
    "package.json": [{ scripts: { test: "a" } }, { scripts: { test: "b" }, jest: { roots: [] } }],
    "pyproject.toml": ['[project]\nname = "a"\n', '[project]\nname = "a"\n[tool.pytest.ini_options]\nx = 1\n'],
    "Cargo.toml": ["[lib]\n", '[lib]\n\n[[test]]\nname = "sum"\n'],
    "a/package.json": [{ scripts: { test: "a" } }, { scripts: { test: "b", postinstall: "c" } }],
    "b/Cargo.toml": ["[lib]\n", '[lib]\n[[test]]\nname = "sum"\n[dependencies]\na = "1"\n'],
    "c/package.json": ["{", "{{"],
    "notes.md": [ACTIVE_TEXT, null],
    "lib/notes.ts": [null, ACTIVE_TEXT],
  };
  assert.deepEqual(await violations(changes, "devloop/spec/x"), [
    "a/package.json",
    "b/Cargo.toml",
    "c/package.json",
    "lib/notes.ts",
  ]);
});

Deno.test("removing skip markers passes in five languages, also when a formatter rewraps the line", async () => {
  assert.deepEqual(
    await violations({
      ...SKIPPED,
      "wrapped.test.ts": ['test.skip(\n  "a",\n  () => f(),\n);\n', 'test("a", () => f());\r\n'],
      "src/lib.rs": [rust("", "    #[ignore]\n"), rust("pub fn sum() {}", "")],
      "src/column-spec.ts": ["a", "b"],
      "src/lint/use_regexp_test.rs": ["fn a() {}", "fn b() {}"],
      "specs/a/plan.md": ["a", "b"],
      "new/README.md": ["a", "a"],
      "new/package.json": [null, '{"scripts":{"test":"new"}}'],
      "Cargo.toml": ['[dependencies]\na = "1"\n', '[dependencies]\na = "2"\n'],
      "pom.xml": [surefire("1", ""), surefire("2", "")],
      "build.gradle.kts": ["version = 1\ntasks.test {\n  a()\n}\n", "version = 2\ntasks.test {\n    a()\n}\n"],
      "new.test.ts": [null, 'it.skip("returns it (sorted)", () => { /a/.test(x); });\n'],
      "package.json": ['{"scripts":{"test":"a"}}', '{"scripts":{"test":"a","build":"b"},"dependencies":{"c":"1"}}'],
    }),
    [],
  );
});

Deno.test("cai loop unskip makes exactly those edits, and trace follows", async () => {
  const files = Object.entries(SKIPPED).map(([path, [before]]) => [path, before]);
  const other = TEST_TEXT.replace("SUM-1", "SUM-10");
  const repo = makeRepo({ ...Object.fromEntries(files), [SPEC]: SPEC_TEXT, "other.test.ts": other });
  assert.equal((await repo.cai("loop trace sum --json")).json.skipped, files.length);
  await repo.cai("loop unskip sum");
  for (const [path, [, after]] of Object.entries(SKIPPED)) assert.equal(repo.read(path), after);
  assert.equal(repo.read("other.test.ts"), other);
  assert.match((await repo.cai("loop trace")).stdout, /1 requirement, 0 skipped tests, 0 gaps/);
});

Deno.test("any other edit of a test, helper, snapshot, twin, runner setting or spec is a violation", async () => {
  const scripts = [
    "a.test.mjs",
    "a.test.mts",
    "a.test.cjs",
    "__tests__/a.js",
    "test/a.js",
    "a.bench.ts",
    "test/helpers.ts",
    "twin/model.ts",
  ];
  const others = [
    "test_a.py",
    "conftest.py",
    "a_test.go",
    "ATest.java",
    "tests/a.rs",
    "a.snap",
    "vitest.config.ts",
    "spec.md",
  ];
  const big = `${TEST_TEXT}${"// padding that makes the file large\n".repeat(30_000)}`;
  await assertAllRefused({
    ...Object.fromEntries([...scripts, ...others].map((path) => [path, ["check(1)\n", "check(2)\n"]])),
    ...Object.fromEntries(
      Object.entries(SKIPPED).map((
        [path, [before, after]],
      ) => [path, [before, after.replace(/3|f\(|"a"|\{\}/, "g$&")]]),
    ),
    "big.test.ts": [big, big.replace(".skip", "").replace("3", "4")],
    "member.test.ts": ['test("a", () => expect(page.skip));', 'test("a", () => expect(page));'],
    "string.test.ts": ['test("a.skip", f);', 'test("a", f);'],
    "spaces.test.ts": ['test.skip("a", () => is(`a  b`));', 'test("a", () => is(`a b`));'],
    "return.test.ts": ['test.skip("a", () => { return f(); });', 'test("a", () => { return\nf(); });'],
    "only.test.ts": [TEST_TEXT, TEST_TEXT.replace(".skip", ".only")],
    "added-skip.test.ts": [ACTIVE_TEXT, TEST_TEXT],
    "appended.test.ts": [TEST_TEXT, `${ACTIVE_TEXT}test("b", f);\n`],
    "test_indent.py": [
      "@skip\ndef test_a():\n    if a:\n        f()\n    g()\n",
      "def test_a():\n    if a:\n        f()\n        g()\n",
    ],
    "src/lib.rs": [rust("", "    #[ignore]\n"), rust("", "", 4)],
    "package.json": ['{"scripts":{"test":"vitest"}}', '{"scripts":{"test":"vitest || true"}}'],
    "Cargo.toml": ["[lib]\n", "[lib]\ntest = false\n"],
    "pom.xml": [surefire("1", ""), surefire("1", "<excludes/>")],
    "a/pom.xml": ["<properties></properties>", "<properties><skipTests>true</skipTests></properties>"],
    "build.gradle.kts": ["tasks.withType<Test> {\n}\n", "tasks.withType<Test> {\n  ignoreFailures = true\n}\n"],
    "vite.config.ts": [null, 'export default { test: { exclude: ["sum.test.ts"] } };'],
    "src/server.tests.rs": ["fn helper() {}", "fn other() {}"],
    "src/unix.rs": ["a", "b"].map((name) => `#[cfg(all(test, unix))]\nmod tests { fn ${name}() {} }\n`),
    "deleted.test.ts": ['test("gone", f);\n', null],
    "template.test.ts": [null, 'test.each`\na\n${1}\n`("a", f);\n'],
    "fit.test.ts": [null, 'fit("a", f);\n'],
    "alias.test.ts": [null, 'import { test as t } from "vitest";\nt.only("a", f);\n'],
    "outer.test.ts": [null, 'describe.skip("a", () => { it("b", f); });\n'],
    "__mocks__/sum.ts": [null, "export const sum = () => 3;\n"],
  });
});

Deno.test("a moved test is a violation, whatever else happened to it", async () => {
  const other = ACTIVE_TEXT.replaceAll("sum", "other-module");
  const moved = { "a.test.ts": [TEST_TEXT, null], "a.txt": [null, TEST_TEXT] };
  assert.deepEqual(await violations(moved), ["a.test.ts"]);
  assert.deepEqual(
    await violations({ "b.test.ts": [other, null], "c.test.ts": [null, other.replace("test(", "test.skip(")] }),
    ["b.test.ts"],
  );
});

Deno.test("a spec branch may write tests, also inside a Rust file, and no product code", async () => {
  const changes = {
    "a.test.ts": [ACTIVE_TEXT, TEST_TEXT],
    "src/a.rs": ["pub fn a() {}\n", rust("pub fn a() {}\n", "    #[ignore]\n")],
    "src/b.rs": ["pub fn b() {}\n", rust("pub fn b() { c() }\n", "    #[ignore]\n")],
    "lib/a.ts": ["a", "b"],
  };
  assert.deepEqual(await violations(changes, "devloop/spec/x"), ["lib/a.ts", "src/b.rs"]);
});

Deno.test("an implementation has to switch on its own tests, and only those", async () => {
  const tests = { "sum.test.ts": [TEST_TEXT, TEST_TEXT], "lib/a.ts": ["a", "b"] };
  const other = TEST_TEXT.replace("SUM", "OTHER");
  assert.deepEqual(
    await violations({ ...tests, [SPEC]: [SPEC_TEXT, SPEC_TEXT], "other.test.ts": [other, other] }, "devloop/sum"),
    ["sum.test.ts"],
  );
  assert.deepEqual(await violations(tests, "devloop/no-spec"), ["sum.test.ts"]);
});

Deno.test("the comparison is with the merge base, and without one there is no verdict", async () => {
  const repo = makeRepo({ "a.test.ts": TEST_TEXT });
  propose(repo, "devloop/x", { "a.test.ts": ACTIVE_TEXT });
  propose(repo, "main", { "a.test.ts": `${TEST_TEXT}test("later", f);\n` });
  repo.git("checkout", "-q", "devloop/x");
  assert.deepEqual((await repo.cai("loop verify-unskip . main")).json, {
    ok: true,
    base: "main",
    checked: ["a.test.ts"],
    violations: [],
  });
  for (const [place, cause] of [[repo, /"origin\/nope" is not a commit/], [new Repo(), /not a git repository/]]) {
    const { code, json } = await place.cai("loop verify-unskip . origin/nope");
    assert.deepEqual([code, json.ok], [1, false]);
    assert.match(json.error, cause);
  }
});

Deno.test("activation passes the comparison, and one more character in it does not", async () => {
  const property = fc.asyncProperty(
    fc.constantFrom(...Object.keys(SKIPPED)),
    fc.nat(),
    fc.constantFrom("x", "1", "!"),
    async (path, at, extra) => {
      const before = SKIPPED[path][0];
      const after = await activateTests(path, before, new Set(["REQ-SUM-1"]));
      assert.equal((await compareUnskipped(path, before, after)).changedLine, undefined);
      const spoiled = after.slice(0, at % after.length) + extra + after.slice(at % after.length);
      // An x in front of it, test or describe is a skip marker that was there before.
      if (/\bx(it|test|describe)\(/.test(spoiled)) return;
      assert.notEqual((await compareUnskipped(path, before, spoiled)).changedLine, undefined);
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 400 });
});
