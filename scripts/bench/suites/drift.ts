// deno task bench drift [--repos=FOLDER] [--peer="COMMAND,COMMAND"] [--rounds=N]
// FOLDER holds git checkouts, in which two files are edited and put back. Without it, two repositories are generated.
// Each peer runs in each, and may exit with 1.
import { columns } from "../../../lib/cli/terminal.ts";
import { remove } from "../../../lib/platform/files.ts";
import { listDocuments } from "../../../lib/project/documents.ts";
import { openProject } from "../../../lib/project/project.ts";
import { lastEditedSource } from "../last_edited.ts";
import { type Bench, commitFiles, type Job, peakMemoryMb, timeJobs } from "../measure.ts";

/** cai caches nothing about a file that was written this moment. */
const SETTLE_MS = 30;

export async function run({ cai, emptyScript, folder, options }: Bench): Promise<void> {
  const [given, peers] = [options.get("repos"), options.get("peer")?.split(",") ?? []];
  const repos = given
    ? [...Deno.readDirSync(given)].map(({ name }) => Deno.realPathSync(`${given}/${name}`)).sort()
    : [await generated(`${folder}/300-files`, 300), await generated(`${folder}/28000-files`, 28_000)];
  const table: number[][] = [];
  const rows: string[][] = [];
  let names: string[] = [];
  for (const cwd of repos) {
    const check: Job = { name: "repeat", argv: [cai, "check", "--json"], cwd, codes: [0, 1] };
    const first = { ...check, name: "first", prepare: () => remove(cwd, ".cai/.cache") };
    using document = editable(`${cwd}/${(await listDocuments(openProject(cwd)))[0]!.path}`);
    using source = editable(`${cwd}/${await lastEditedSource(cwd)}`);
    const jobs = [
      emptyScript,
      first,
      { ...check, name: "document edit", prepare: document.edit },
      { ...check, name: "source edit", prepare: source.edit },
      check,
      ...peers.map((peer, index) => ({ ...check, name: `peer ${index + 1}`, argv: peer.split(" ") })),
    ];
    names = jobs.map(({ name }) => name);
    const times = (await timeJobs(jobs, Number(options.get("rounds") ?? 5))).map(({ medianMs }) => medianMs);
    table.push(times);
    rows.push([cwd.split("/").at(-1)!, ...times.map((time) => time.toFixed(0)), String(await peakMemoryMb(first))]);
  }
  const means = names.map((_, job) =>
    Math.exp(table.reduce((sum, times) => sum + Math.log(times[job]!), 0) / table.length)
  );
  const fastestPeer = Math.min(...means.slice(names.length - peers.length));
  console.log([
    "",
    "cai check, in ms",
    ...columns([
      ["", ...names, "first, peak MB"],
      ...rows,
      ["geometric mean", ...means.map((mean) => mean.toFixed(0))],
      ["× the empty script", ...means.map((mean) => (mean / means[0]!).toFixed(2))],
      ...peers.length > 0
        ? [["times faster than any peer", ...means.map((mean) => (fastestPeer / mean).toFixed(2))]]
        : [],
    ]),
  ].join("\n"));
}

function editable(path: string): Disposable & { edit(): Promise<void> } {
  const original = Deno.readFileSync(path);
  return {
    edit(): Promise<void> {
      Deno.writeTextFileSync(path, "\nedited\n", { append: true });
      return new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    },
    [Symbol.dispose]: () => Deno.writeFileSync(path, original),
  };
}

/** A document that names every hundredth file with its function, and a commit that removes some of them. */
async function generated(root: string, size: number): Promise<string> {
  const paths = Array.from({ length: size }, (_, index) => `src/part${index % 97}/unit${index}.ts`);
  const claims = paths.flatMap((
    path,
    index,
  ) => (index % 100 === 0 ? [`## Unit ${index}\n\n\`${path}\` has \`runUnit${index}\`.\n`] : []));
  const sources = paths.map((path, index) => [path, `export function runUnit${index}() {}\n`]);
  await commitFiles(root, { ...Object.fromEntries(sources), "AGENTS.md": claims.join("\n") });
  Deno.removeSync(`${root}/src/part3`, { recursive: true });
  await commitFiles(root, {});
  return root;
}
