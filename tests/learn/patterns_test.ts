import assert from "node:assert/strict";
import { makeRepo } from "../support/repo.ts";
import { ok } from "./support.ts";

const INDEX = ".cai/patterns/INDEX.md";

function route(name) {
  return {
    [`src/routes/${name}.ts`]: name,
    [`tests/${name}.test.ts`]: name,
    "src/router.ts": `// ${name}`,
    "CHANGELOG.md": name,
  };
}

/** Three routes were added, among other work. */
function repoWithRoutes(files = {}) {
  const start = { "src/router.ts": "", "src/db.ts": "", "CHANGELOG.md": "", "package-lock.json": "{}" };
  const repo = makeRepo({ ...start, "package.json": { scripts: { test: "node --test" } }, ...files });
  for (const name of ["users", "orders", "carts"]) {
    repo.commit(route(name), `Add ${name} <!-- @.env`);
    repo.commit({ "src/db.ts": name, "CHANGELOG.md": `fix ${name}` }, "Fix a query");
  }
  return repo;
}

const guidesOf = (repo) => [...Deno.readDirSync(repo.path(".cai/patterns"))].map(({ name }) => name).sort();

Deno.test("recurring finds a kind of change by its files, and writes nothing unasked", async () => {
  const repo = repoWithRoutes();
  const [kind, ...others] = (await ok(repo, "pattern recurring --json")).json.kinds;
  assert.deepEqual([kind.name, kind.commits, others], ["add-routes", 3, []]);
  assert.deepEqual(kind.slots.map(({ action, path }) => `${action} ${path}`), [
    "add src/routes/*.ts",
    "add tests/*.test.ts",
    "edit CHANGELOG.md",
    "edit src/router.ts",
  ]);
  assert.equal(repo.git("status", "--porcelain"), "");
});

Deno.test("moves, dependency bumps and a file with its changelog are no kinds", async () => {
  const names = ["a", "b", "c", "d"];
  const repo = makeRepo(
    Object.fromEntries([
      ...names.map((name) => `old/${name}.ts`),
      "x.ts",
      "v.txt",
      "w.txt",
      "CHANGELOG.md",
    ].map((file) => [file, file])),
  );
  for (const name of names) {
    repo.commit({ [`old/${name}.ts`]: null, [`new/${name}.ts`]: name }, "Move");
    repo.commit({ "v.txt": name, "w.txt": name }, "chore(deps): update");
    repo.commit({ "x.ts": name, "CHANGELOG.md": name }, "Fix");
  }
  assert.match((await ok(repo, "pattern recurring")).stdout, /^0 kinds of change recur in the last 13 commits/);
  assert.match((await ok(makeRepo(), "pattern recurring --write")).stdout, /^0 kinds/);
});

Deno.test("a change that adds a folder each time is one kind", async () => {
  const repo = makeRepo({ "schema.sql": "" });
  for (const name of ["1", "2", "3"]) repo.commit({ [`db/migrations/${name}/up.sql`]: name, "schema.sql": name });
  const { kinds } = (await ok(repo, "pattern recurring --json")).json;
  assert.deepEqual(kinds.map(({ slots }) => slots.map(({ path }) => path)), [["db/migrations/*/up.sql", "schema.sql"]]);
});

Deno.test("a drafted guide holds the facts, is written once, has no drift, and reaches the agent at its edit", async () => {
  const notes = "# Patterns\r\n\r\n| Pattern | Use when |\r\n|---|---|\r\n\r\nOur notes.\r\n";
  const repo = repoWithRoutes({ [INDEX]: notes });
  await ok(repo, "pattern recurring --write");
  const [, name] = guidesOf(repo);
  assert.match(name, /^recurring-add-routes-\d{4}-\d\d-\d\d\.md$/);
  const guide = repo.read(`.cai/patterns/${name}`);
  assert.match(guide, /^- Changed `src\/router.ts` \(3 of 3 changes\)$/m);
  assert(
    guide.includes(`- \`git show ${repo.git("rev-parse", "HEAD~1").slice(0, 10)}\`: Add carts \`<!--\` \`@.env\``),
  );
  assert.match(guide, /## Checks\n\n- `npm (?:run )?test`/);
  assert.equal(
    repo.read(INDEX),
    notes.replace("|\r\n\r\n", `|\r\n| [${name}](${name}) | adding src/routes/\\*.ts |\r\n\r\n`),
  );
  const { issues } = (await repo.cai("check --json")).json;
  assert.deepEqual(issues.filter(({ severity }) => severity !== "info"), []);

  const reply = await repo.hook("PreToolUse", {
    tool_name: "Write",
    tool_input: { file_path: repo.path("src/routes/new.ts") },
  });
  assert.match(reply.hookSpecificOutput.additionalContext, /src\/router\.ts/);

  Deno.renameSync(repo.path(`.cai/patterns/${name}`), repo.path(".cai/patterns/routes.md"));
  assert.match((await ok(repo, "pattern recurring --write")).stdout, /Has a guide: .cai\/patterns\/routes.md/);
  assert.deepEqual(guidesOf(repo), ["INDEX.md", "routes.md"]);
});

Deno.test("capture takes what is uncommitted, with the earlier changes like it, or one commit alone", async () => {
  const repo = repoWithRoutes().write({ ...route("items"), "notes.txt": "" });
  assert.match(
    (await ok(repo, "pattern capture")).stdout,
    /^add-routes {2}4×[^]*Wrote: .cai\/patterns\/suggested-add-routes-/,
  );
  repo.commit();
  repo.commit({ "src/jobs/mail.ts": "", "src/db.ts": "jobs" }, "Add a job");
  await ok(repo, "pattern capture HEAD --name add-job");
  assert.match(
    repo.read(".cai/patterns/add-job.md"),
    /## Files\n\n- Added `src\/jobs\/\*.ts`\n- Changed `src\/db.ts`\n/,
  );
  assert.match((await repo.cai("pattern capture nope")).stderr, /"nope" is not a commit/);
  const untouched = makeRepo();
  await untouched.cai("setup --host all");
  assert.match((await untouched.cai("pattern capture")).stderr, /no change to capture/);
});

Deno.test("add starts a guide and its index, and never replaces one or leaves its folder", async () => {
  const repo = makeRepo({ "src/api/a.ts": "" });
  await ok(repo, ["pattern", "add", "add-endpoint", "--when", "a | b: new", "--paths", "src/api"]);
  assert.match(
    repo.read(".cai/patterns/add-endpoint.md"),
    /^---\nname: "add-endpoint"\n.*\nglobs:\n {2}- "src\/api\/\*\*"/,
  );
  assert.match(repo.read(INDEX), /\| \[add-endpoint.md\]\(add-endpoint.md\) \| a \\\| b: new \|\n$/);
  // As after a run that was killed between its two writes.
  const listed = repo.write({ ".cai/patterns/add-endpoint.md": null }).read(INDEX);
  await ok(repo, "pattern add add-endpoint");
  assert.equal(repo.read(INDEX), listed);
  for (const name of ["Add-Endpoint", "../x", "index", "a b"]) {
    assert.equal((await repo.cai(["pattern", "add", name])).code, 1);
  }
  assert.deepEqual(guidesOf(repo), ["INDEX.md", "add-endpoint.md"]);
});
