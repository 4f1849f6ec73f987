import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { COMMANDS, findCommand } from "../lib/cli/table.ts";
import { walkFiles } from "../lib/platform/files.ts";
import { COMMAND_CASES } from "../scripts/bench/board_commands.ts";
import { generatedFiles } from "../scripts/generate.ts";
import { CHECKOUT } from "./support/repo.ts";

const read = (path) => Deno.readTextFileSync(join(CHECKOUT, path));

Deno.test("imports point down the list of layers in docs/architecture.md", () => {
  const layers = Array.from(read("docs/architecture.md").matchAll(/^\| `lib\/(\w+)\/`/gm), ([, name]) => name);
  const upward = [...walkFiles(CHECKOUT, "lib")].filter((file) => file.endsWith(".ts")).flatMap((file) => {
    const own = layers.indexOf(file.split("/")[1]);
    assert(own >= 0, `${file} is in no layer`);
    return Array.from(
      read(file).matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g),
      ([, path]) => relative("lib", join(dirname(file), path)),
    )
      .filter((target) => layers.indexOf(target.split("/")[0]) < own)
      .map((target) => `${file} imports ${target}`);
  });
  assert.deepEqual(upward, []);
});

Deno.test("generated files are current; deno task generate rewrites them", async () => {
  for (const [path, text] of Object.entries(await generatedFiles())) assert.equal(read(path), text, path);
});

Deno.test("the benchmark board has a case for every command outside the loop", () => {
  const timed = new Set(["hook", ...COMMAND_CASES.map(({ line }) => findCommand(line.split(" ")).name)]);
  assert.deepEqual(COMMANDS.map(({ name }) => name).filter((name) => !timed.has(name) && !/^loop /.test(name)), []);
});

Deno.test("the README names the pinned Deno", () => {
  assert.deepEqual([...new Set(read("README.md").match(/deno@[\d.]+\d/g))], [`deno@${read(".dvmrc").trim()}`]);
});
