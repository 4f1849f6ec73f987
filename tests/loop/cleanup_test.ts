import assert from "node:assert/strict";
import { makeRepo, Repo, tempFolder } from "../support/repo.ts";
import { propose } from "./support.ts";

function worktree(repo, ...args) {
  const folder = `${tempFolder()}/tree`;
  repo.git("worktree", "add", "-q", folder, ...args);
  return new Repo(folder);
}

Deno.test("cleanup deletes merged loop branches, however they were merged, and loses nothing", async () => {
  const repo = makeRepo({ ".gitignore": ".env\nnode_modules/\n" });
  for (const name of ["squashed", "merged", "edited", "secret", "open"]) {
    propose(repo, `devloop/${name}`, { [name]: "1\n" });
  }
  repo.git("checkout", "-q", "main");
  repo.git("merge", "-q", "--squash", "devloop/squashed");
  repo.commit();
  repo.commit({ squashed: "changed later\n" });
  repo.git("merge", "-q", "--no-edit", "devloop/merged", "devloop/edited", "devloop/secret");
  repo.git("branch", "release/1");
  const fresh = worktree(repo, "-b", "devloop/new").write({ ".env": "KEY" });
  const merged = worktree(repo, "devloop/merged").write({ "node_modules/a": "" });
  const edited = worktree(repo, "devloop/edited").write({ edited: "2\n" });
  const secret = worktree(repo, "devloop/secret").write({ ".env": "KEY" });

  const dry = (await repo.cai("loop cleanup")).json;
  assert.deepEqual([dry.base, dry.current, dry.applied, dry.results], ["main", "main", false, []]);
  assert.deepEqual(dry.plan.keep.map(({ name, reason }) => `${name}: ${reason}`), [
    "devloop/new: work in progress",
    "devloop/open: not merged into default",
    "main: protected",
    "release/1: not a loop branch",
  ]);
  assert.deepEqual(
    (await repo.cai("loop cleanup --apply")).json.results.map(({ name, status }) => `${name}: ${status}`),
    [
      "devloop/edited: skipped: its worktree holds edited",
      "devloop/merged: deleted",
      "devloop/secret: skipped: its worktree holds .env",
      "devloop/squashed: deleted",
    ],
  );
  assert.deepEqual([fresh.read(".env"), secret.read(".env"), edited.read("edited"), merged.exists(".")], [
    "KEY",
    "KEY",
    "2\n",
    false,
  ]);
  assert.equal(repo.git("branch", "--list", "devloop/squashed", "devloop/merged"), "");
});

Deno.test("cleanup keeps work that only resembles what was merged", async () => {
  const repo = makeRepo({ "a.py": "if a:\n  b()\n", "flag": "off\n", "gone": "1\n" });
  repo.commit({ flag: "on\n" });
  repo.commit({ flag: "off\n" });
  repo.commit({ flag: "on\n" });
  propose(repo, "devloop/indented", { "a.py": "if a:\n  b()\n  c()\n" });
  propose(repo, "devloop/revert", { flag: "off\n" });
  propose(repo, "devloop/conflict", { gone: null });
  propose(repo, "devloop/undone", { tried: "1\n" });
  repo.commit({ tried: null });
  propose(repo, "devloop/continued", { more: "1\n" });
  repo.git("branch", "devloop/squashed");
  repo.commit({ more: "1\n2\n" });
  repo.git("checkout", "-q", "--orphan", "devloop/alone");
  repo.commit();
  repo.git("branch", "devloop/old", "main~3");
  propose(repo, "devloop/forwarded", { forwarded: "1\n" });
  repo.git("checkout", "-q", "main");
  repo.git("merge", "-q", "--ff-only", "devloop/forwarded");
  repo.commit({ "a.py": "if a:\n  b()\nc()\n" });
  repo.commit({ more: "1\n" });
  repo.commit({ more: "3\n", gone: "2\n" });
  repo.git("checkout", "-q", "devloop/old");
  repo.commit({ old: "1\n" });
  repo.git("checkout", "-q", "main");
  const { results } = (await repo.cai("loop cleanup --apply")).json;
  assert.deepEqual(results, ["forwarded", "squashed"].map((name) => ({ name: `devloop/${name}`, status: "deleted" })));
});

Deno.test("cleanup finds squashes onto a file that had changed, also after later edits", async () => {
  const text = (first, last) => `${first}\n${"same\n".repeat(9)}${last}\n`;
  const repo = makeRepo({ a: text(1, 1), b: text(1, 1) });
  propose(repo, "devloop/a", { a: text(1, 2) });
  propose(repo, "devloop/b", { b: text(1, 2) });
  propose(repo, "devloop/a-rival", { a: text(1, 4) });
  repo.git("checkout", "-q", "main");
  for (const files of [{ a: text(2, 1), b: text(2, 1) }, { a: text(2, 2) }, { a: text(2, 3), b: text(2, 2) }]) {
    repo.commit(files);
  }
  const { plan } = (await repo.cai("loop cleanup")).json;
  assert.deepEqual(plan.delete.map(({ name }) => name), ["devloop/a", "devloop/b"]);
});

Deno.test("cleanup outside a repository is an error", async () => {
  const { code, json } = await new Repo().cai("loop cleanup");
  assert.deepEqual([code, json.ok], [1, false]);
});
