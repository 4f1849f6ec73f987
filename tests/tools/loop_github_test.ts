import assert from "node:assert/strict";
import { CODE } from "../loop/support.ts";
import { GATE, Hub } from "./loop_support/github.ts";
import { afterSpec, expectDo, expectNext, passChecks, pushPull, SPEC_FILES, WORK, work } from "./loop_support/steps.ts";

Deno.test("only an owner's approval of the head counts, on whichever page it is", async () => {
  await using hub = await Hub.start({ files: { ".github/CODEOWNERS": "* @acme/core\n" } });
  hub.teams.core = ["alice", "agent", "reader"];
  const pull = pushPull(hub, "feature", { "src/auth/login.mjs": CODE }, "bob");
  hub.review(pull, "alice");
  pull.push({ "a.txt": "" });
  assert.match((await hub.runGate(pull)).stdout, /waiting +review +human-approval-stale/);
  for (const login of ["agent", "reader", "mallory", "bob", "github-actions[bot]"]) hub.review(pull, login);
  assert.equal((await hub.runGate(pull)).code, 1);
  for (let count = 0; count < 130; count++) pull.reviews.push({ ...pull.reviews[0], state: "COMMENTED" });
  hub.review(pull, "alice");
  assert.equal((await hub.runGate(pull)).code, 0);
  assert.deepEqual(await hub.clone().loop("verify-review --pr 1"), { ok: true });
});

Deno.test("a protected file changes only with its owner's stated reason, for that one commit", async () => {
  await using hub = await Hub.start();
  const pull = pushPull(hub, "feature", { ".devloop/bot-logins.json": [] }, "carol");
  hub.review(pull, "agent", "APPROVED", "/devloop override no longer a bot");
  hub.review(pull, "bob", "APPROVED", "/devloop override not mine to give");
  hub.review(pull, "alice");
  assert.match((await hub.runGate(pull)).stdout, /failed +protected-set/);
  hub.review(pull, "alice", "APPROVED", "Fine.\r\n/devloop override the bot is retired\r\n");
  const allowed = await hub.runGate(pull);
  assert.equal(allowed.code, 0);
  assert.match(allowed.stdout, /overridden +protected-set +allowed by alice: "the bot is retired"/);
  pull.push({ ".devloop/tier-map.json": { T0: ["**"] } });
  assert.equal((await hub.runGate(pull)).code, 1);
});

Deno.test("pr-state reads checks as GitHub means them, and leads next-action to the critic", async () => {
  await using hub = await afterSpec();
  const repo = hub.clone();
  const pull = pushPull(hub, "devloop/sum", WORK);
  const head = hub.headOf(pull);
  const resumed = async () => {
    const { facts, reconstructed } = await repo.loop("pr-state . 2");
    const { json } = await repo.attempt("next-action", {
      stdin: { ...reconstructed, guardians: { ok: true, missing: [] } },
    });
    return [facts.checks, json.station ?? json.kind ?? "refused"].join(" ");
  };
  hub.addJob(head, { name: GATE, conclusion: "skipped" });
  assert.equal(await resumed(), "pending RUN_GATES");
  hub.addJob(head, { name: GATE, conclusion: "success" });
  hub.addJob(head, { name: "test", conclusion: "failure", log: "lib/sum.mjs(1,5): error TS2322: Wrong type\n" });
  assert.equal(await resumed(), "red RE_GEN");
  const [signal] = (await expectNext(repo, "RE_GEN")).signals;
  assert.deepEqual([signal.file, signal.line, signal.rule], ["lib/sum.mjs", 1, "TS2322"]);
  hub.addJob(head, { name: "test", conclusion: "success" });
  hub.on(head).statuses = [{ context: "deploy", state: "pending" }];
  assert.equal(await resumed(), "pending RUN_GATES");
  hub.on(head).statuses = [{ context: "deploy", state: "success" }];
  assert.equal(await resumed(), "green critic");

  pull.isArmed = true;
  assert.match((await hub.runGate(pull)).stdout, /waiting +critic/);
  pull.isClosed = true;
  assert.match(await resumed(), /refused$/);
  await expectNext(repo, "ESCALATE ESCALATE_PR_CLOSED");
});

Deno.test("auto-merge waits for no critic on a spec, or on a branch outside the loop", async () => {
  await using hub = await Hub.start();
  for (const [branch, files] of [["devloop/spec/sum", SPEC_FILES], ["dependabot/a", { "lib/b.mjs": "" }]]) {
    const pull = Object.assign(pushPull(hub, branch, files), { isArmed: true });
    hub.review(pull, "alice");
    assert.equal((await hub.runGate(pull)).code, 0, branch);
  }
});

Deno.test("nothing is implemented on a spec that merged unreviewed, or without the guardians", async () => {
  await using hub = await Hub.start();
  hub.merge(pushPull(hub, "devloop/spec/sum", SPEC_FILES));
  const repo = hub.clone();
  await expectNext(repo, "ESCALATE ESCALATE_SPEC_NOT_REVIEWED");
  hub.merge(pushPull(hub, "weaken", { "stryker.config.json": "" }));
  await expectDo(repo, "REFUSE_GUARDIANS, stop");
});

Deno.test("a rate limit, a lost login and a failed page are errors, never verdicts", async () => {
  await using hub = await afterSpec();
  const repo = hub.clone();
  const pull = pushPull(hub, "devloop/sum", WORK);
  passChecks(hub, pull);
  for (let count = 0; count < 101; count++) hub.comment(pull, "bob", "note");
  const failing = (where, status, message) => (url) => where.test(url.href) && Response.json({ message }, { status });
  const rows = [
    [failing(/permission/, 403, "API rate limit exceeded for user ID 1."), /rate limit is used up.*later/],
    [failing(/check-runs/, 429, "You have exceeded a secondary rate limit."), /rate limit is used up/],
    [failing(/./, 401, "Bad credentials"), /not logged in.*gh auth login/],
    [failing(/&page=2|\?page=2/, 502, "Server Error"), /issues\/2\/comments failed: Server Error \(HTTP 502\)/],
  ];
  for (const [interfere, cause] of rows) {
    hub.interfere = interfere;
    const { code, json } = await repo.attempt("next sum");
    assert.deepEqual([code, json.action], [1, undefined]);
    assert.match(json.error, cause);
  }
  assert.match((await repo.attempt("do sum", { env: { ...hub.env(""), GH_HOST: "" } })).json.error, /not logged in/);
});

Deno.test("do recovers from a lost worktree and from being killed, and opens one pull request", async () => {
  await using hub = await afterSpec();
  const repo = hub.clone();
  await expectDo(repo, "SPAWN_STATION implement, spawn");
  repo.write({ ".devloop/worktrees/sum/implement": null });
  await work(repo, "SPAWN_STATION implement", { "lib/sum.mjs": CODE });
  const { child, done } = repo.startCai("loop do sum", { env: hub.env() });
  hub.interfere = (_url, method) => void (method === "POST" && child.kill("SIGKILL"));
  assert.notEqual((await done).code, 0);
  hub.interfere = () => undefined;
  await expectDo(repo, "RUN_GATES, waiting");
  assert.equal(hub.pulls.length, 2);
});

Deno.test("doctor says what a person must still switch on", async () => {
  await using hub = await Hub.start();
  const repo = hub.clone();
  const open = async (login) => {
    const { json } = await repo.attempt("doctor --json", { env: hub.env(login) });
    return json.checks.filter(({ status }) => status !== "ok").map(({ check, status }) => `${status}: ${check}`);
  };
  assert.deepEqual(await open("agent"), []);
  hub.isProtected = false;
  hub.classicProtection = {
    required_status_checks: { contexts: ["test"] },
    required_pull_request_reviews: { dismiss_stale_reviews: true },
    allow_force_pushes: { enabled: false },
  };
  assert.deepEqual(await open("alice"), [
    `missing: ${GATE} is required`,
    "missing: Code owners have to review",
    "missing: Auto-merge is allowed",
    "missing: The agent has an account of its own",
    "missing: The agent is no administrator",
  ]);
  assert((await open("agent")).includes("unknown: Code owners have to review"));
});
