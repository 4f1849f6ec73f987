import assert from "node:assert/strict";
import * as fc from "fast-check";
import { openContext } from "../../lib/context/context.ts";
import { routeTask } from "../../lib/context/route.ts";
import { announce } from "../../lib/context/window.ts";
import { checkDrift } from "../../lib/drift/check.ts";
import { openProject } from "../../lib/project/project.ts";
import { makeRepo } from "../support/repo.ts";
import { settle, withServer } from "./support.ts";

const edge = (condition) => `---\nedges:\n  - target: context/stack.md\n    condition: ${condition}\n---\nStart.\n`;

/** Each step puts one file into its next state. */
const STATES = {
  "AGENTS.md": [
    "## Login\n\nSee `guard.ts`.\n\n## Billing\n\nSee `src/pay.ts` and @docs/more.md\n",
    "## Login\n\nSee `src/`.\n",
  ],
  "src/CLAUDE.md": [null, "Die Anmeldung ist in `src/pay.ts` und nicht hier.\n"],
  "docs/more.md": [null, "## Queues\n\nBilling uses one.\n"],
  ".cai/ROUTER.md": [edge("queues"), edge("billing")],
  ".caiignore": [null, "src/\n"],
  ".cai/config.json": [{ staleness: { warnCommits: 1 } }, { staleness: { warnCommits: 3 } }],
  "src/guard.ts": ["", null],
  "lib/guard.ts": [null, ""],
};
const REQUESTS = [{ task: "login billing Anmeldung" }, { task: "queues" }, { task: "", files: ["src/guard.ts"] }];

async function answersOf({ root }) {
  const context = await openContext(openProject(root), checkDrift);
  return await Promise.all(REQUESTS.map((request) => routeTask(context, request)));
}

Deno.test("after any edits and commits, the caches and a running server answer as a cold run does", async () => {
  const kinds = [...Object.keys(STATES), "commit"];
  const round = fc.shuffledSubarray(kinds, { minLength: kinds.length });
  await fc.assert(
    fc.asyncProperty(fc.tuple(round, round, round), async (rounds) => {
      const present = Object.entries(STATES).map(([path, [first]]) => [path, first]).filter(([, text]) =>
        text !== null
      );
      const repo = makeRepo({ ...Object.fromEntries(present), ".cai/context/stack.md": "Redis.\n", "src/pay.ts": "" });
      const [cache, aside, turns] = [repo.path(".cai/.cache"), repo.path(".git/cache-aside"), {}];
      await withServer(repo, async ({ route }) => {
        const served = async ({ task, files }) => (announce(repo.root, "emptied"), await route(task, { files }));
        // The second commit changes nothing but the history.
        for (const step of rounds.flat().flatMap((kind) => (kind === "commit" ? [kind, kind] : kind))) {
          // The server and the caches are up to date before each step.
          await settle();
          await served(REQUESTS[0]);
          const turn = turns[step] = (turns[step] ?? 0) + 1;
          if (step !== "commit") repo.write({ [step]: STATES[step][turn % 2] });
          else repo.commit({ "src/pay.ts": `${turn}` });

          const cached = await answersOf(repo);
          for (const [at, request] of REQUESTS.entries()) assert.equal(await served(request), cached[at].text);
          Deno.renameSync(cache, aside);
          assert.deepEqual(cached, await answersOf(repo));
          Deno.removeSync(cache, { recursive: true });
          Deno.renameSync(aside, cache);
        }
      });
    }),
    { seed: 9, numRuns: 1, endOnFailure: true },
  );
});

Deno.test("a running server sees a script or a package that is added", async () => {
  const repo = makeRepo({ "package.json": { name: "shop", scripts: { build: "tsc" } }, "web/a.ts": "" });
  await settle();
  await withServer(repo, async ({ ask }) => {
    const both = async () => `${await ask("cai_project_commands")}\n${await ask("cai_workspace_map")}`;
    for (
      const files of [{ "package.json": { name: "mall", scripts: { mall: "x" } } }, {
        "web/package.json": { name: "mall", scripts: { mall: "x" } },
      }]
    ) {
      await both();
      await settle();
      const before = (await both()).split("mall").length;
      repo.write(files);
      assert.equal((await both()).split("mall").length, before + 2);
      await settle();
    }
  });
});
