// Takes the options of beside_cai15.ts, and --setup-repositories=A,B, which adds copies of real repositories.
import { basename } from "../../../lib/platform/paths.ts";
import { copyOf, isolated, isWanted, shell, timeBesideCai15 } from "../beside_cai15.ts";
import { type Bench, commitFiles, printTimings, runJob, timeJobs } from "../measure.ts";

const ROUNDS = 15;

/** A project with `size` patterns, and as many hooks of the user's own. */
async function generate(root: string, size: number): Promise<string> {
  const numbers = Array.from({ length: size }, (_, index) => index);
  const hooks = numbers.map((number) => ({ matcher: "", hooks: [{ type: "command", command: `./hook${number}.sh` }] }));
  await commitFiles(root, {
    "package.json": JSON.stringify({ scripts: { build: "true" } }),
    ".claude/settings.json": JSON.stringify({ hooks: { Notification: hooks } }, null, 2),
    "CLAUDE.md": "# Notes\n\n<!-- cai:start -->\nStart at `.cai/ROUTER.md`.\n<!-- cai:end -->\n",
    "AGENTS.md": "# Notes\n",
    ".cai/ROUTER.md": "# Router\n",
    ...Object.fromEntries(numbers.flatMap((number) => [
      [`src/part${number}/index.ts`, "export {};\n"],
      [
        `.cai/patterns/part${number}.md`,
        `# Part ${number}\n\n${`Change \`src/part${number}/index.ts\` first.\n\n`.repeat(30)}`,
      ],
    ])),
  });
  return root;
}

async function timeCommands(bench: Bench, cwd: string): Promise<void> {
  const title = `Setup in ${basename(cwd)}`;
  const prepare = shell(cwd, "git checkout -q . && git clean -fdq");
  const after = (line: string) => () =>
    prepare().then(() => runJob({ name: line, argv: [bench.cai, ...line.split(" ")], cwd, env: isolated(bench) }));
  await timeBesideCai15(bench, title, cwd, [
    { line: "setup --host claude", alone: true, prepare },
    { line: "setup --host all", alone: true, prepare },
    { line: "uninstall", alone: true, prepare: after("setup --host all") },
  ]);
  // Cai 1.5 works only where there is a scaffold.
  await after("setup --host claude")();
  await commitFiles(cwd, { "bench.txt": "" });
  await timeBesideCai15(bench, `${title}, once set up`, cwd, [
    ...["update", "doctor", "rules", "sync-configs"].map((line) => ({ line, prepare })),
    { line: "rules", note: "again", prepare: after("rules") },
    { line: "doctor", note: "with rules", prepare: after("rules") },
    ...["verify", "session"].flatMap((hook) => [
      { line: `${hook}-install-hook`, prepare: after("uninstall") },
      { line: `${hook}-uninstall-hook`, prepare },
    ]),
    { line: "completions bash", alone: true },
  ]);
}

export async function run(bench: Bench): Promise<void> {
  const { cai, emptyScript, folder, options } = bench;
  const roots = [await generate(`${folder}/small`, 10), await generate(`${folder}/ten-times`, 100)];
  for (const source of options.get("setup-repositories")?.split(",") ?? []) roots.push(await copyOf(bench, source));
  for (const root of roots) await timeCommands(bench, root);

  const [cwd, title] = [roots[0]!, "A prompt through each host's hook"];
  if (!isWanted(bench, title)) return;
  const prompts = {
    claude: "UserPromptSubmit",
    codex: "UserPromptSubmit",
    gemini: "BeforeAgent",
    cursor: "beforeSubmitPrompt",
    copilot: "UserPromptSubmit",
  };
  const hooks = Object.entries(prompts).map(([host, hook_event_name]) => ({
    name: host,
    argv: [cai, "hook", host],
    cwd,
    stdin: JSON.stringify({ hook_event_name, session_id: host, conversation_id: host, cwd, prompt: "Go on." }),
  }));
  const ignored = { ...hooks[0]!, name: "an event that cai ignores", stdin: "{}" };
  printTimings(title, await timeJobs([emptyScript, ignored, ...hooks], ROUNDS));
}
