import assert from "node:assert/strict";
import { dirname } from "node:path";
import { makeRepo, tempFolder, TEST_ENV } from "../support/repo.ts";
import { tool } from "../support/tools.ts";
import { assertStops, blockedFor } from "../verify/support.ts";

const folders = ["web/node_modules/.bin", "languages/bin", "ty/bin", "rust/bin", "gradle/bin", "just/bin"].map(tool);

export const WITH_TOOLS = {
  env: {
    PATH: [...folders, dirname(Deno.execPath()), TEST_ENV.PATH].join(":"),
    GOCACHE: `${dirname(tool("languages"))}/go-cache`,
    GRADLE_USER_HOME: tempFolder(),
    GRADLE_OPTS: "-Dorg.gradle.daemon=false",
    JAVA_HOME: tool("gradle/lib/jvm"),
  },
};

/** A repository with the real web tools installed. */
export function webRepo(files, tools = "web") {
  return makeRepo({ ".gitignore": "node_modules\ndist\n", ...files }).link(
    "node_modules",
    tool(`${tools}/node_modules`),
  );
}

/** In a repository that is already red, `harmless` passes, and `planted` blocks with exactly the `expected` lines. */
export async function assertOnlyNewBlocks(repo, harmless, planted, expected) {
  await repo.hook("SessionStart");
  await assertStops(repo.write(harmless), {}, WITH_TOOLS);
  const log = (await repo.cai("verify --log --json")).json;
  assert(log[0].steps.some(({ status }) => status === "failed"), "the repository was to be red beforehand");
  const lines = await blockedFor(repo.write(planted), {}, WITH_TOOLS);
  assert.equal(lines.length, expected.length, lines.join("\n"));
  expected.forEach((pattern, index) => assert.match(lines[index], pattern));
}
