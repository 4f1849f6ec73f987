import assert from "node:assert/strict";
import { walkFiles } from "../../lib/platform/files.ts";
import { CHECKOUT, makeRepo, Repo } from "../support/repo.ts";

function filesBelow(root) {
  const paths = [".claude-plugin", "plugin"].flatMap((folder) => [...walkFiles(root, folder)]);
  return Object.fromEntries(paths.map((path) => [path, new Repo(root).read(path)]));
}

Deno.test("the executable holds the whole plugin, byte for byte", async () => {
  const repo = makeRepo();
  assert.equal((await repo.cai("loop plugin")).code, 0);
  assert.deepEqual(filesBelow(repo.path(".devloop/marketplace")), filesBelow(Deno.realPathSync(CHECKOUT)));
  assert.equal(repo.git("status", "--porcelain"), "");
});
