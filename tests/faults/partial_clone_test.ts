import assert from "node:assert/strict";
import { Repo } from "../support/repo.ts";
import { assertAdvises, projectRepo } from "./support.ts";

/** HEAD replaces a file, so looking for its renames would need a blob that the clone lacks. */
function bloblessClone() {
  const origin = projectRepo({ "old.md": "What was here before.\n".repeat(9) });
  origin.commit({ "old.md": null, "new.md": "What is here now.\n".repeat(9) });
  origin.git("config", "uploadpack.allowFilter", "true");
  const repo = new Repo();
  repo.git("clone", "-q", "--filter=blob:none", `file://${origin.root}`, ".");
  return repo;
}

Deno.test("in a clone without old blobs, cai advises and verifies, and fetches nothing", async () => {
  const repo = bloblessClone();
  const objects = repo.git("count-objects", "-v");
  assert.equal((await repo.cai("verify")).stderr, "");
  await assertAdvises(repo);
  assert.equal(repo.git("count-objects", "-v"), objects);
});

Deno.test("a comparison that needs those blobs says how to get them, and then works", async () => {
  const repo = bloblessClone();
  const { code, stderr } = await repo.cai("verify --since HEAD~");
  assert.equal(code, 1);
  repo.git(.../partial clone[^]*with git ([^,]+),/.exec(stderr)[1].split(" "));
  assert.equal((await repo.cai("verify --since HEAD~")).stderr, "");
});
