import assert from "node:assert/strict";
import { makeRepo } from "../support/repo.ts";
import { findings, lines } from "./support.ts";

/** Which of `commands` are dead, each standing in a block of its own. */
async function deadAmong(commands, files) {
  const repo = makeRepo({
    ...files,
    "AGENTS.md": commands.map((command) => `\`\`\`sh\n${command}\n\`\`\`\n`).join("\n"),
  });
  return (await findings(repo)).map((finding) => finding.replace(/^(?:error|warning) DEAD_COMMAND \S+ /, ""));
}

Deno.test("built-ins, flags and binaries are not looked up as scripts", async () => {
  const fine = [
    "pnpm install",
    "pnpm add zod",
    "make -j4",
    "make -j 4 all V=1",
    "yarn tsc -b",
    "bun test",
    "npm test",
    "npm run x --if-present",
  ];
  const files = {
    "package.json": { scripts: { test: "x" }, devDependencies: { typescript: "5" } },
    "Makefile": "all:\n",
  };
  assert.deepEqual(await deadAmong([...fine, "pnpm run ghost", "CI=1 yarn build:web"], files), [
    "pnpm run ghost",
    "yarn build:web",
  ]);
});

Deno.test("cd and workspace selectors decide which package has to define the script", async () => {
  const files = {
    "package.json": { workspaces: ["packages/*"], scripts: { root: "x" } },
    "packages/a/package.json": { name: "@acme/a", scripts: { dev: "x" } },
    "packages/b/package.json": { name: "@acme/b" },
  };
  const fine = [
    "npm run dev -w packages/a",
    "pnpm --filter @acme/a dev",
    "pnpm -r run dev",
    "yarn workspace @acme/a dev",
    "npm --prefix packages/a run dev",
    "cd packages/a\nnpm run dev",
    "cd packages/b && npm i\nnpm run root",
    "cd my-app && npm run other",
  ];
  const dead = ["npm run dev -w packages/b", "pnpm --filter @acme/c run dev"];
  assert.deepEqual(await deadAmong([...fine, ...dead, "cd packages/b && npm run dev"], files), [
    ...dead,
    "npm run dev",
  ]);
});

Deno.test("deno, make, just, task and mise are read with their includes, aliases and patterns", async () => {
  const files = {
    "deno.jsonc": '// tasks\n{ "tasks": { "check": { "command": "x" }, } }',
    "Makefile": "include mk/*.mk\r\nCC := cc\r\n.PHONY: lost\r\nbuild lint: deps\r\n\techo a: b\r\ntest-%:\r\n",
    "mk/more.mk": "docs:\n",
    "justfile": "alias b := build\nmod web\nversion := '1'\n@build target='a:b':\n  echo\n",
    "Taskfile.yml": "includes:\n  db: ./db\ntasks:\n  lint: { aliases: [l] }\n",
    "mise.toml": '[tasks.ci]\nrun = "x"\nalias = "c"\n',
    "mise-tasks/db/seed.sh": "#!/bin/sh\n",
  };
  const fine = [
    "deno task check",
    "make build lint docs test-unit",
    "just b",
    "just build",
    "just web dev",
    "task l",
    "task db:up",
    "mise run c",
    "mise run db:seed",
  ];
  const dead = ["deno task lost", "make lost", "just version", "task lost", "mise run lost"];
  assert.deepEqual(await deadAmong([...fine, ...dead, "node tools/lost.js"], files), [...dead, "tools/lost.js"]);
});

Deno.test("a makefile that computes its targets is not held to those that can be read", async () => {
  assert.deepEqual(await deadAmong(["make server"], { "Makefile": "$(BINARIES):\n\tgo build\n" }), []);
});

Deno.test("a renamed script is traced through many versions of its manifest, and repaired", async () => {
  const manifest = (version, name) => ({ "package.json": { version: `1.0.${version}`, scripts: { [name]: "vite" } } });
  const repo = makeRepo({ "AGENTS.md": lines("Run `npm run dev -- --open`."), ...manifest(0, "dev") });
  const commits = Array.from(
    { length: 20 },
    (_, index) => repo.commit(manifest(index + 1, index < 9 ? "dev" : "serve")),
  );
  const [{ message }] = (await repo.cai("check --json")).json.issues;
  assert.equal(
    message,
    `\`npm run dev -- --open\`: the script "dev" was renamed to "serve" in ${commits[9].slice(0, 7)}`,
  );
  await repo.cai("fix");
  assert.equal(repo.read("AGENTS.md"), "Run `npm run serve -- --open`.\n");
});

Deno.test("an undocumented script is a note, shown only with --verbose", async () => {
  const repo = makeRepo({
    "AGENTS.md": "Run `npm test`.\n",
    "package.json": { scripts: { test: "x", pretest: "x", seed: "x" } },
  });
  assert.deepEqual(await findings(repo), []);
  assert.deepEqual(await findings(repo, "--verbose"), ["info UNDOCUMENTED_SCRIPT package.json:null"]);
});

Deno.test("a task file with an undefined alias is named, and nothing is called dead", async () => {
  const repo = makeRepo({ "AGENTS.md": "Run `task build`.\n", "Taskfile.yml": "tasks: *missing\n" });
  assert.deepEqual(await findings(repo), ["warning CHECKER_ERROR Taskfile.yml:null"]);
});
