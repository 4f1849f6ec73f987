// Every loop command and hook, on a usual project and on one with ten times as much of everything.
// --devloop=DIR: a checkout of devloop. Its scripts are started directly, which is faster than through its dispatcher.
// --loop-part=local|github: only that half. The second needs the tools that .ci/tools/loop.sh installs.
import { columns } from "../../../lib/cli/terminal.ts";
import { journeyRows, type Row, timed } from "../loop_journey.ts";
import { codeOf, projectFiles, SPEC, testsOf, times } from "../loop_project.ts";
import { type Bench, commitFiles, type Job, median, peakMemoryMb, runJob } from "../measure.ts";

const ROUNDS = 5;

const STATE = {
  tier: "T2",
  guardians: { ok: true, missing: [] },
  phase: "gated",
  humanApprovals: {},
  gateVerdict: "red",
  loop: { iteration: 1, errorCounts: [4, 2], gateChangedNotCode: false, freshContextUsed: false },
  loopParams: { maxIter: 5, requireStrictlyDecreasing: true },
};

interface Case extends Pick<Job, "codes" | "prepare"> {
  /** What follows `cai`. */
  words: string;
  name?: string;
  input?: object;
  /** devloop's script for the same job, where its name is not the command's; `false` if it has none. */
  peer?: string | false;
}

function cases(cwd: string, size: number, git: (words: string) => Promise<string>): Case[] {
  const diffPaths = Object.keys(codeOf("lib/big", 15 * size));
  const protectedGlobs = ["**/constitution.md"];
  const reviews = times(5 * size, (n) => ({ user: `person${n}`, state: "APPROVED", commit_id: "abc" }));
  const event = (tool_name: string, tool_input: object): object => (
    { session_id: "bench", hook_event_name: "PreToolUse", cwd, tool_name, tool_input }
  );
  const shell = (command: string): Omit<Case, "name"> => (
    { words: "loop pre-tool", input: event("Bash", { command }), peer: "hooks/pretooluse" }
  );
  const frozenEdit = event("Edit", { file_path: `${cwd}/lib/big/0/code0.test.ts` });
  const restore = (): Promise<string> => git("checkout -q HEAD .");
  return [
    { words: "loop next-action", input: STATE },
    { words: "loop derive-tier", input: { touched: diffPaths, repo: "." } },
    { words: "loop verify-review", input: { prAuthor: "agent", headSha: "abc", reviews, diffPaths, protectedGlobs } },
    {
      words: "loop precondition-check",
      input: { repo: ".", stop: "spec-review", artifactPath: SPEC, diffPaths, protectedGlobs },
    },
    { words: `loop req-delta old-spec.md ${SPEC}` },
    { words: "loop check-guardians" },
    { words: "loop check-codeowners" },
    { words: "loop verify-unskip . main devloop/big" },
    { words: "loop cleanup" },
    { name: "hook: a shell command", ...shell("npm test") },
    { name: "hook: a merge", ...shell("git merge main") },
    { name: "hook: a frozen file", words: "loop pre-tool", input: frozenEdit, codes: [2], peer: false },
    { name: "hook claude: a frozen file", words: "hook claude", input: frozenEdit, peer: false },
    ...["gate --base main", "escape-hatches . main", "trace big", "ratchet mutation.json mutation.json"]
      .map((words): Case => ({ words: `loop ${words}`, peer: false })),
    { name: "gate, every file new", words: "loop gate --base main~1", codes: [1], peer: false },
    { words: "loop plugin", peer: false },
    { words: "loop unskip big", peer: false, prepare: () => git("checkout -q main lib/big") },
    { words: "loop init", prepare: () => restore().then(() => git("rm -qrf .devloop .github/CODEOWNERS")) },
  ];
}

/** On a branch that implements `big`, beside branches that were merged, squashed and not merged. */
async function localRows({ cai, folder, options, emptyScript }: Bench, size: number): Promise<Row[]> {
  const cwd = `${folder}/${size}`;
  const identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"];
  const git = (words: string): Promise<string> =>
    runJob({ name: `git ${words}`, argv: ["git", ...identity, ...words.split(" ")], cwd });
  await commitFiles(cwd, { "package.json": "{}" });
  await runJob({ name: "init", argv: [cai, "loop", "init", "--owner", "alice"], cwd });
  for (let n = 0; n < 6 * size; n++) {
    await git(`checkout -qb devloop/earlier${n}`);
    await commitFiles(cwd, { [`earlier${n}.txt`]: `${n}\n` });
    await git("checkout -q main");
    if (n % 3 < 2) await git(`merge -q ${n % 3 ? "--squash" : "--no-ff"} --no-commit devloop/earlier${n}`);
    await git("commit -q --allow-empty -m merge");
  }
  const files = projectFiles(size);
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(files[SPEC]));
  await commitFiles(cwd, { ...files, ".devloop/spec-review.approved": new Uint8Array(digest).toHex() });
  await git("checkout -qb devloop/big");
  await commitFiles(cwd, { ...codeOf("lib/big", 10 * size, 1), ...testsOf("lib/big", "BIG", 10 * size, "") });

  const devloop = options.get("devloop");
  const pairs = cases(cwd, size, git).map(({ words, name, input, peer, ...rest }): [Job, Job?] => {
    const [, command, ...args] = words.split(" ");
    const job = {
      name: name ?? command!,
      argv: [cai, ...words.split(" ")],
      cwd,
      stdin: JSON.stringify(input),
      ...rest,
    };
    const argv = ["node", `${devloop}/dist/${peer ?? `cli/${command}`}.js`, ...args];
    return devloop && peer !== false ? [job, { ...job, argv }] : [job];
  });
  const rows: Row[] = [];
  for (const [job, peerJob] of [[emptyScript], ...pairs] satisfies [Job, Job?][]) {
    const [ours, peer]: [number[], number[]] = [[], []];
    for (let round = 0; round <= ROUNDS; round++) {
      await timed(job, ours);
      if (peerJob) await timed(peerJob, peer);
    }
    const [warmMs, megabytes] = [median(ours.slice(1)), await peakMemoryMb(job)];
    rows.push({ name: job.name, coldMs: ours[0]!, warmMs, megabytes, peerMs: peerJob && median(peer) });
  }
  return rows;
}

function printRows(title: string, usual: readonly Row[], tenfold: readonly Row[]): void {
  const figures = ({ coldMs, warmMs, megabytes, peerMs }: Row): string[] => [
    ...[coldMs, warmMs, megabytes].map((figure) => figure.toFixed(0)),
    peerMs ? `${(peerMs / warmMs).toFixed(2)}×` : "",
  ];
  const heads = ["cold ms", "warm ms", "MB", "faster"];
  const rows = usual.map((row, index) => [`  ${row.name}`, ...figures(row), ...figures(tenfold[index]!), row.traffic]);
  const traffic = usual[0]!.traffic && "requests / in series / git";
  const table = [[title, ...heads, ...heads.with(0, "10× cold"), traffic], ...rows];
  console.log(
    ["", ...columns(table.map((cells) => cells.map((cell = "", at) => (at ? cell.padStart(8) : cell))))].join("\n"),
  );
}

export async function run(bench: Bench): Promise<void> {
  for (const [part, measure] of [["local", localRows], ["github", journeyRows]] as const) {
    if ((bench.options.get("loop-part") ?? part) !== part) continue;
    printRows(`cai loop, ${part}`, await measure(bench, 1), await measure(bench, 10));
  }
}
