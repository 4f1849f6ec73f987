// The guards' own readers on seeded input, held to the program whose format they read where there is one.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseCodeowners } from "../../lib/guards/codeowners.ts";
import { readConfigData } from "../../lib/guards/config_data.ts";
import { findEscapeHatches } from "../../lib/guards/escape_hatches.ts";
import { requirementIdsOf } from "../../lib/guards/requirement_ids.ts";
import { parseRequirements } from "../../lib/guards/requirements.ts";
import { failingCommands } from "../../lib/guards/shell_commands.ts";
import { journalMessage, readJournal } from "../../lib/loop/journal.ts";
import { makeRepo, start } from "../support/repo.ts";

const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 6, numRuns });
const joined = (parts, gap, maxLength) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength, size: "max" }).map((items) => items.join(gap));

Deno.test("a CODEOWNERS line takes in the paths that git's ignore rules do, and the last line wins", async () => {
  const names = ["a", "ab", "a.md", "b c", "ü"];
  const paths = names.flatMap((
    x,
  ) => [x, ...names.flatMap((y) => [`${x}/${y}`, ...names.map((z) => `${x}/${y}/${z}`)])]);
  const slash = fc.constantFrom("", "/");
  const body = joined(["a", "ab", "b\\ c", "ü", "*", "**", "a*", "a?", "*.md", "a**d"], "/", 3);
  // GitHub documents that `docs/*` leaves out subfolders, where git takes them in.
  const patterns = (await sample(fc.tuple(slash, body, slash).map((parts) => parts.join("")), 300)).filter((line) =>
    !line.endsWith("/*")
  );
  const repo = makeRepo().write(Object.fromEntries(patterns.map((line, index) => [`${index}/.gitignore`, line])));
  const stdin = patterns.flatMap((_, index) => paths.map((path) => `${index}/${path}\0`)).join("");
  const { stdout } = await start("git", ["check-ignore", "-z", "--stdin"], { cwd: repo.root, stdin }).done;
  const ignored = new Set(stdout.split("\0"));
  for (const [index, pattern] of patterns.entries()) {
    const lines = [index - 2, index - 1, index].filter((at) => at >= 0);
    const { ownersOf } = parseCodeowners(lines.map((at) => `${patterns[at]} @u${at}`).join("\r\n"));
    for (const path of paths) {
      const last = lines.findLast((at) => ignored.has(`${at}/${path}`));
      assert.equal(ownersOf(path)[0], last === undefined ? last : `@u${last}`, `${pattern} on ${path}`);
    }
  }
});

Deno.test("a command counts exactly when its failure fails the script in bash", async () => {
  const other = joined(
    [
      "true",
      "set +e",
      "set -e",
      "set -o pipefail",
      "set -Eeuo pipefail",
      "set -u +e",
      "set +x -e",
      "exit 0",
      "# guard",
      "echo 'a; guard'",
      "true | cat",
    ],
    "\n",
    2,
  );
  const call = fc.constantFrom(
    ...[
      "guard",
      "guard 2>&1",
      "guard \\\n  -x # why",
      "guard 'a || true'",
      "guard $(echo a | cat)",
      "guard &",
      "! guard",
    ],
    ...["guard || true", "guard ||\n  /bin/true", "guard || exit 1", "guard | cat", "true | guard", "guard; true"],
    ...[
      "guard || { echo no; }",
      "guard || { echo no; exit 1; }",
      "guard; echo $?",
      "guard && true",
      "true && guard",
      "if guard; then true; fi",
      "if ! guard; then exit 1; fi",
      "if true; then guard; fi",
    ],
  );
  const maybe = fc.oneof(fc.constant(""), other);
  const scripts = [...new Set(await sample(fc.tuple(maybe, call, maybe).map((parts) => parts.join("\n")), 400))];
  const program = scripts.map((script) => `(set -e\n${script}\n) > /dev/null; echo $?`).join("\n");
  const { stdout } = await start("bash", [], { stdin: `guard() { return 1; }\n${program}` }).done;
  const codes = stdout.trim().split("\n");
  assert.equal(codes.length, scripts.length);
  for (const [index, script] of scripts.entries()) {
    const counts = failingCommands(script, { stopsOnError: true, pipefail: false }).some((line) =>
      /\bguard\b/.test(line)
    );
    assert.equal(counts, codes[index] !== "0", script);
  }
});

Deno.test("a configuration written as code gives the data that its JSON does", async () => {
  const word = joined(["a", "@b/c", " ", "'", '"', "\\", "\\.", "ü", "//", "*/", "{", ","], "", 4);
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      word,
      fc.boolean(),
      fc.integer({ min: -99, max: 99 }),
      fc.array(tie("value"), { maxLength: 3 }),
      tie("object"),
    ),
    object: fc.dictionary(word, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  }));
  for (const data of await sample(object, 200)) {
    const text = `// {a: 1}\nexport default defineConfig(${JSON.stringify(data, null, 1)});`;
    assert.deepEqual(await readConfigData("a.config.ts", text), [data], text);
  }
});

Deno.test("an id is the same in a spec, a title and a function's name", async () => {
  const context = joined(["AUTH", "A", "V2", "OAUTH2"], "-", 3);
  for (const [name, number] of await sample(fc.tuple(context, fc.nat(999)), 200)) {
    const id = `REQ-${name}-${number}`;
    const snake = id.replaceAll("-", "_");
    assert.deepEqual(parseRequirements(`See ${id}9.\n\n1. **${id}**: x\n`).map((found) => found.id), [id]);
    for (const title of [`(${id}) works`, `test_${snake.toLowerCase()}_after_5_tries`, `Test${snake}_Works`]) {
      assert.deepEqual(requirementIdsOf({ title, label: "" }), [id], title);
    }
  }
});

Deno.test("any words come back from a commit as they went in, under their own step", async () => {
  const lines = ["a", "", "  b", "---", "# c", "Devloop-Step: implement", "diff --git a/b b/b", "Signed-off-by: ü"];
  const texts = (await sample(joined(lines, "\n", 5), 25)).map((text) => text.trim());
  const repo = makeRepo({ a: "" });
  const base = repo.git("rev-parse", "HEAD");
  for (const text of texts) {
    repo.git("commit", "-q", "--allow-empty", "--cleanup=verbatim", "-m", journalMessage("s", "answer", text));
  }
  const journal = await readJournal(repo.root, base, "HEAD");
  assert.deepEqual(journal.toReversed().map(({ step, text }) => [step, text]), texts.map((text) => ["answer", text]));
});

Deno.test("settings that contain themselves or nest without end are still compared", async () => {
  const rows = {
    ".golangci.yml": "a: &a {b: *a, c: *a}\nrun: {tests: false}\n",
    "tsconfig.json": `{"compilerOptions": {"strict": false}, "a": ${"[".repeat(50_000)}${"]".repeat(50_000)}}`,
  };
  for (const [path, after] of Object.entries(rows)) {
    const [{ message }] = await findEscapeHatches([{ oldPath: path, newPath: path, before: '{"x": 1}', after }]);
    assert.match(message, /was turned off/);
  }
});

Deno.test("no scrap of source or settings makes a reader throw, or differs from itself", async () => {
  const scraps = [
    ...[
      "test",
      ".skip",
      "it(",
      "=>",
      "def test_a():",
      "@pytest.mark.skip",
      "class A:",
      "func TestA(t *testing.T)",
      "t.Skip()",
    ],
    ...[
      "#[test]",
      "fn a()",
      "mod b",
      "@Test",
      "void a()",
      "// @ts-ignore",
      "# noqa",
      "rules",
      "exclude",
      "[tool.ruff]",
    ],
    ...[
      "*a",
      "&a",
      "<<",
      "- ",
      "!!binary",
      "? ",
      "__proto__",
      "constructor",
      ..."(){}[]:=,\"'`\\\n\n\r\t  1",
      '"""',
      "/*",
    ],
  ];
  const paths = [
    "a.test.ts",
    "test_a.py",
    "a_test.go",
    "a.rs",
    "ATest.java",
    "tsconfig.json",
    "eslint.config.js",
    "pyproject.toml",
    "setup.cfg",
    ".golangci.yml",
  ];
  const text = joined(scraps, "", 12);
  for (const [path, before, after] of await sample(fc.tuple(fc.constantFrom(...paths), text, text), 1500)) {
    const change = { oldPath: path, newPath: path, before, after };
    await assert.doesNotReject(findEscapeHatches([change]), JSON.stringify(change));
    assert.deepEqual(await findEscapeHatches([{ ...change, after: before }]), []);
  }
});
