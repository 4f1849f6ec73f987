import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readStatus } from "../../lib/platform/git_status.ts";
import { takeSnapshot } from "../../lib/project/snapshot.ts";
import { makeRepo } from "../support/repo.ts";

/** A snapshot has to be the tree that committing everything would give. */
async function assertLikeGit(repo) {
  const { tree } = await takeSnapshot(repo.root, await readStatus(repo.root));
  repo.commit();
  assert.equal(tree, repo.git("rev-parse", "HEAD^{tree}"));
}

Deno.test("a snapshot is the tree that git would commit, whatever is done to files, folders and links", async () => {
  const name = fc.constantFrom("a", "a", "a.b", "ü 😀", 'q"', "b\\", "n\nl", "*", ":x", "-");
  const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => `./${names.join("/")}`);
  const action = fc.constantFrom('date +%N > "$1"', 'echo > "$1"; chmod +x "$1"', 'ln -s a "$1"', "true", "true");
  const repo = makeRepo();
  const property = fc.asyncProperty(fc.array(fc.tuple(path, action), { minLength: 1, maxLength: 5 }), async (edits) => {
    for (const [file, make] of edits) {
      const clear = 'up=${1%/*}; while [ "$up" != . ]; do [ -L "$up" -o -f "$up" ] && rm "$up"; up=${up%/*}; done';
      await repo.shell(`${clear}; rm -rf "$1"; mkdir -p "\${1%/*}"; ${make}`, file);
    }
    await assertLikeGit(repo);
  });
  await fc.assert(property, { seed: 9, numRuns: 40, endOnFailure: true });
  await repo.shell("rm -rf ./*");
  await assertLikeGit(repo);
});

Deno.test("a snapshot keeps what only git knows: line endings, modes, and names that are not UTF-8", async () => {
  const repo = makeRepo({ "dos.txt": "a\r\n", "tool": "#!/bin/sh\n" });
  await repo.shell(String.raw`echo > "$(printf 'latin\351')"`);
  repo.commit({ ".gitattributes": "* text=auto\n" });
  repo.git("config", "core.fileMode", "false");
  Deno.chmodSync(repo.path("tool"), 0o644);
  await assertLikeGit(repo.write({ "dos.txt": "a\r\nb\r\n", "new.txt": "a\r\n", "tool": "edited\n" }));
});

Deno.test("a snapshot takes more changes than fit on a command line", async () => {
  const files = (text) =>
    Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`${"d".repeat(120)}${at}/f`, text]));
  await assertLikeGit(makeRepo({ ...files("old"), "kept/far/f": "" }).write(files("new")));
});
