import assert from "node:assert/strict";
import { makeRepo } from "../support/repo.ts";
import { lines, move, source } from "./support.ts";

const SETTINGS = [
  "color.ui=always",
  "submodule.recurse=true",
  "grep.patternType=fixed",
  "grep.lineNumber=true",
  "grep.column=true",
  "log.decorate=full",
  "log.diffMerges=off",
  "log.showRoot=false",
  "diff.renames=copies",
  "diff.relative=true",
  "status.showUntrackedFiles=no",
  "status.showStash=true",
  "format.pretty=oneline",
  "i18n.logOutputEncoding=latin1",
];

Deno.test("a user's git settings change no finding", async () => {
  const repo = makeRepo({
    "AGENTS.md": lines("`runAlpha` and `runBeta` are in `src/a.ts`. Read `src/b.ts` and `src/c.ts`."),
    "src/a.ts": source("runAlpha") + source("runBeta"),
    "src/b.ts": source("b"),
    "src/c.ts": source("c"),
  });
  repo.git("switch", "-qc", "work");
  move(repo, "src/b.ts", "src/moved.ts").commit({ "src/a.ts": "" });
  repo.git("switch", "-q", "main");
  repo.git("merge", "-q", "--no-ff", "-m", "Aufräumen", "work");
  move(repo, "src/c.ts", "src/né.ts").write({ "src/new.ts": source("runBeta") });
  const check = async () => (await repo.cai("check --json")).json.issues;
  const plain = await check();
  assert.deepEqual(plain.map(({ claim }) => claim.value).sort(), ["runAlpha", "src/b.ts", "src/c.ts"]);
  for (const setting of SETTINGS) repo.git("config", ...setting.split("="));
  repo.write({ ".cai/.cache": null });
  assert.deepEqual(await check(), plain);
});
