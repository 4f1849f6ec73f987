import { stringsAt } from "../platform/data.ts";
import { CaiError } from "../platform/errors.ts";
import { shorten } from "../platform/text.ts";
import type { FileView } from "../project/ecosystems/ecosystem.ts";
import { packageManagerOf } from "../project/ecosystems/node.ts";
import { type Package, readPackages } from "../project/packages.ts";
import { just } from "../project/task_runners/just.ts";
import { make } from "../project/task_runners/make.ts";
import { mise } from "../project/task_runners/mise.ts";
import { task } from "../project/task_runners/task.ts";
import type { TaskRunner } from "../project/task_runners/task_runner.ts";

const RUNNERS: Readonly<Record<string, TaskRunner>> = { make, just, task, "mise run": mise };
const MAX_BODY_CHARACTERS = 80;

interface CommandFile {
  file: string;
  rows: string[];
}

/** mise and Task give a task as JSON: a command, a list of them, or its settings. */
function gistOf(body: string): string {
  if (!/^[{["]/.test(body)) return body;
  try {
    const settings: unknown = JSON.parse(body);
    const keys = [["description"], ["desc"], ["run"], ["cmds"], ["cmd"], []];
    return keys.map((key) => stringsAt(settings, ...key).join("\n")).find(Boolean) ?? "";
  } catch {
    return body;
  }
}

function rowsOf(program: string, bodies: Iterable<readonly [string, string]>): string[] {
  // Names that start like this are special, private or a comment.
  return [...bodies].filter(([name]) => !/^[._/]/.test(name)).map(([name, body]) => {
    const shown = shorten(gistOf(body).trim().replace(/\s*\n\s*/g, "; ").replace(/\s+/g, " "), MAX_BODY_CHARACTERS);
    return `${program} ${name}${shown ? ` — ${shown}` : ""}`;
  });
}

function scriptsOf(found: Package, view: FileView): CommandFile {
  const { dir, data } = found.workspace ?? found;
  const program = found.ecosystem === "deno" ? "deno task" : `${packageManagerOf(dir, data, view)} run`;
  return {
    file: found.manifest,
    rows: found.error ? [found.error.message] : rowsOf(program, Object.entries(found.scripts)),
  };
}

function tasksOf(program: string, runner: TaskRunner, file: string, view: FileView): CommandFile {
  try {
    return { file, rows: rowsOf(program, runner.read(view.read(file) ?? "", file, view).bodies) };
  } catch (error) {
    if (!(error instanceof CaiError)) throw error;
    return { file, rows: [error.message] };
  }
}

/** Each file that defines commands, outer folders first, followed by its commands as they are typed. */
export function commandLines(view: FileView): string[] {
  const taskFiles = Object.entries(RUNNERS).flatMap(([program, runner]) => {
    const endings = runner.fileNames.map((name) => `/${name}`);
    return view.files.filter((file) => endings.some((ending) => `/${file}`.endsWith(ending)))
      .map((file) => tasksOf(program, runner, file, view));
  });
  return [...readPackages(view).map((found) => scriptsOf(found, view)), ...taskFiles]
    .filter(({ rows }) => rows.length > 0)
    .sort((a, b) => a.file.split("/").length - b.file.split("/").length)
    .flatMap(({ file, rows }) => [file, ...rows.map((row) => `  ${row}`)]);
}
