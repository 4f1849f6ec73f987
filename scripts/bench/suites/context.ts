// Options: --cai15=COMMAND runs Cai 1.5 beside cai; --context-repositories=A,B measures clones of real repositories,
// and --context-documents=10,100 generated ones; --context-parts=processes,mcp chooses what is timed.
import { columns } from "../../../lib/cli/terminal.ts";
import { basename } from "../../../lib/platform/paths.ts";
import { listDocuments } from "../../../lib/project/documents.ts";
import { openProject } from "../../../lib/project/project.ts";
import { generate, SECTIONS_PER_DOCUMENT, wordsFrom } from "../generated.ts";
import { INITIALIZE, lineOf, pause, startServer, timeWarmCalls } from "../mcp_client.ts";
import { type Bench, type Job, printTimings, runJob, timeJobs } from "../measure.ts";

const ROUNDS = 20;
/** An agent's first call comes no sooner than this after its host has connected. */
const THINKING_MS = 1500;

interface Subject {
  title: string;
  cwd: string;
  /** The files of the latest commits. */
  files: string[];
  document: string;
  /** Words of the documents, other ones in each round. */
  words(round: number, count: number): string;
}

async function subjectAt(title: string, cwd: string): Promise<Subject> {
  const log = await runJob({ name: "git", argv: ["git", "log", "-n200", "--format=", "--name-only"], cwd });
  const project = openProject(cwd);
  const texts = (await listDocuments(project)).map(({ path }) => ({ path, text: project.read(path)! }));
  const all = texts.flatMap(({ text }) => text.match(/[a-z]{5,}/g) ?? []);
  return {
    title,
    cwd,
    files: [...new Set(log.split("\n").filter(Boolean))],
    document: texts.sort((a, b) => a.text.length - b.text.length)[texts.length >> 1]!.path,
    words: (round, count) =>
      Array.from({ length: count }, (_, at) => all[(round * count + at) * 7919 % all.length]).join(" "),
  };
}

async function timeProcesses(
  { cai, emptyScript, options }: Bench,
  { title, cwd, files, words }: Subject,
): Promise<void> {
  const peer = options.get("cai15");
  const hook = (name: string, fieldsFor: (round: number) => object, argv: string[] = [cai, "hook", "claude"]): Job => {
    const job: Job = {
      name,
      argv,
      cwd,
      prepare: (round) => (job.stdin = JSON.stringify({ cwd, ...fieldsFor(round) })),
    };
    return job;
  };
  const prompt = (session_id: string): object => ({ session_id, hook_event_name: "UserPromptSubmit", prompt: "go on" });
  const edit = (session_id: string, file: string): object => {
    return {
      session_id,
      hook_event_name: "PreToolUse",
      tool_name: "Edit",
      tool_input: { file_path: `${cwd}/${file}` },
    };
  };
  const server = (name: string, program: string): Job => {
    return { name, argv: [program, "mcp", "start"], cwd, stdin: lineOf(INITIALIZE) };
  };
  printTimings(
    title,
    await timeJobs([
      emptyScript,
      { name: "git status", argv: ["git", "status", "--porcelain"], cwd },
      hook("prompt hook", () => prompt("one")),
      hook("prompt hook, first of a session", (round) => prompt(`new${round}`)),
      hook("edit hook, first edit of a session", (round) => edit(`new${round}`, files[2 * round % files.length]!)),
      hook(
        "edit hook, first edit of another file",
        (round) => edit(`new${round}`, files[(2 * round + 1) % files.length]!),
      ),
      hook("edit hook, later edit", () => edit("one", files[0]!)),
      ...(peer ? [hook("Cai 1.5 prompt hook", () => prompt("one"), [peer, "session", "--auto"])] : []),
      { name: "cai session", argv: [cai, "session"], cwd },
      ...(peer ? [{ name: "Cai 1.5 session", argv: [peer, "session", "--print"], cwd }] : []),
      server("MCP server: start, initialize, exit", cai),
      ...(peer ? [server("Cai 1.5 MCP server: the same", peer)] : []),
      { name: "cai context", argv: [cai, "context", words(0, 6), "add a test"], cwd },
    ], ROUNDS),
  );
}

/** For each tool: a new server's start and its first call at once, a first call after a pause, and warm calls. */
async function timeTools(program: string, { cwd, files, document, words }: Subject): Promise<Map<string, number[]>> {
  const calls: [label: string, tool: string, argsFor: (round: number) => object][] = [
    ["ping", "ping", () => ({})],
    ["search", "cai_search", (round) => ({ query: words(round, 1) })],
    ["list", "cai_list_context", () => ({})],
    ["get", "cai_get_context", () => ({ path: document })],
    ["commands", "cai_project_commands", () => ({})],
    ["workspaces", "cai_workspace_map", () => ({})],
    ["drift", "cai_check_drift", () => ({})],
    ["task", "cai_context_for_task", (round) => ({ task: `${words(round, 6)} and add a test` })],
    [
      "task, files",
      "cai_context_for_task",
      (round) => ({ task: words(round + 50, 6), files: files.slice(round, round + 3) }),
    ],
  ];
  const argv = [program, "mcp", "start"];
  const lasting = await startServer(argv, cwd);
  await pause(THINKING_MS);
  const offered = calls.filter(([, tool]) => tool === "ping" || lasting.tools.includes(tool));
  const times = new Map<string, number[]>();
  for (const [label, tool, argsFor] of offered) times.set(label, [await lasting.call(tool, argsFor(0))]);
  for (const [label, tool, argsFor] of offered) times.get(label)!.push(await timeWarmCalls(lasting, tool, argsFor));
  await lasting.close();
  for (const [label, tool, argsFor] of offered) {
    const fresh = await startServer(argv, cwd);
    const firstMs = await fresh.call(tool, argsFor(0));
    times.get(label)!.unshift(fresh.startMs + firstMs, firstMs);
    await fresh.close();
  }
  return times;
}

async function compareTools({ cai, options }: Bench, subject: Subject): Promise<void> {
  // The caches on disk are warm, as they are in every session but a clone's first.
  await runJob({ name: "cai context", argv: [cai, "context", wordsFrom(1, 1)], cwd: subject.cwd });
  await runJob({ name: "cai check", argv: [cai, "check"], cwd: subject.cwd, codes: [0, 1] });
  const peer = options.get("cai15");
  const [own, peers] = [await timeTools(cai, subject), peer ? await timeTools(peer, subject) : undefined];
  const shown = (ms: number): string => ms.toFixed(ms < 10 ? 2 : 0);
  const rows = Array.from(own, ([label, times]) => {
    const other = peers?.get(label);
    return [`  ${label}`, ...times.map((ms, at) => shown(ms) + (other ? ` / ${shown(other[at]!)}` : ""))];
  });
  const header = ["", "Start and first call", "First call, at once", "First call, later", "Warm"];
  console.log(
    ["", `${subject.title}: MCP, in ms${peer ? ", cai / Cai 1.5" : ""}`, ...columns([header, ...rows])].join("\n"),
  );
}

export async function run(bench: Bench): Promise<void> {
  const listed = (name: string, usual: string): string[] =>
    (bench.options.get(name) ?? usual).split(",").filter(Boolean);
  const parts = listed("context-parts", "processes,mcp");
  const measure = async (title: string, root: string): Promise<void> => {
    const subject = await subjectAt(`Context, ${title}`, root);
    if (parts.includes("processes")) await timeProcesses(bench, subject);
    if (parts.includes("mcp")) await compareTools(bench, subject);
  };
  for (const documents of listed("context-documents", "10,100").map(Number).filter(Boolean)) {
    const root = await generate(`${bench.folder}/generated${documents}`, documents);
    await measure(`${documents * SECTIONS_PER_DOCUMENT} generated sections`, root);
  }
  for (const [index, source] of listed("context-repositories", "").entries()) {
    const root = `${bench.folder}/real${index}`;
    await runJob({ name: "git clone", argv: ["git", "clone", "-q", "--shared", source, root] });
    // Cai 1.5 does nothing without this folder.
    Deno.mkdirSync(`${root}/.cai`, { recursive: true });
    // git reads every file again that is as new as the index, which only a fresh clone has many of.
    await pause(1000);
    await runJob({ name: "git status", argv: ["git", "status"], cwd: root });
    await measure(basename(source), root);
  }
}
