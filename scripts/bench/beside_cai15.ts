// Times the commands that cai shares with Cai 1.5. Options: --cai15=COMMAND, --rounds=N, and --only=REGEX for titles.
import { columns } from "../../lib/cli/terminal.ts";
import { basename, dirname } from "../../lib/platform/paths.ts";
import { type Bench, type Job, peakMemoryMb, runJob, timeJobs } from "./measure.ts";

export interface SharedCommand extends Pick<Job, "stdin" | "prepare"> {
  line: string;
  /** What sets this row apart from another with the same line. */
  note?: string;
  /** Cai 1.5 has no such command, or cannot finish it without a terminal. */
  alone?: true;
}

export function isWanted({ options }: Bench, title: string): boolean {
  return new RegExp(options.get("only") ?? "").test(title);
}

export function shell(cwd: string, script: string): () => Promise<string> {
  return () => runJob({ name: script, argv: ["sh", "-c", script], cwd });
}

/** A copy of a real repository in the suite's folder. */
export async function copyOf({ folder }: Bench, source: string): Promise<string> {
  const copy = `${folder}/${basename(source)}`;
  await runJob({ name: "cp", argv: ["cp", "-a", source, copy] });
  await shell(copy, "git status --short")();
  return copy;
}

/** Setup and doctor start the hooks, which find cai on this PATH. No agent client is to be found there. */
export function isolated({ cai, folder }: Bench): Record<string, string> {
  return { PATH: `${dirname(cai)}:/usr/bin:/bin`, HOME: folder };
}

export async function timeBesideCai15(
  bench: Bench,
  title: string,
  cwd: string,
  commands: readonly SharedCommand[],
): Promise<void> {
  const peer = bench.options.get("cai15")?.split(" ");
  const rows = [["", "cai", "peak", "Cai 1.5", "times faster"]];
  for (const { line, note, alone, ...rest } of commands) {
    const name = note ? `${line}, ${note}` : line;
    if (!isWanted(bench, `${title}: ${name}`)) continue;
    const jobs = [[bench.cai], ...(peer && !alone ? [peer] : [])]
      .map((program): Job => ({ name, argv: [...program, ...line.split(" ")], cwd, env: isolated(bench), ...rest }));
    const [own, theirs] = (await timeJobs(jobs, Number(bench.options.get("rounds") ?? 11))).map((one) => one.medianMs);
    const comparison = theirs ? [`${theirs.toFixed(0)} ms`, (theirs / own!).toFixed(1)] : [];
    rows.push([`  ${name}`, `${own!.toFixed(0)} ms`, `${await peakMemoryMb(jobs[0]!)} MB`, ...comparison]);
  }
  if (rows.length > 1) console.log(["", title, ...columns(rows)].join("\n"));
}
