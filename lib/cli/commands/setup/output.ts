// The options and output that the setup commands share.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { HostName } from "../../../project/instructions.ts";
import { namedHosts } from "../../../setup/detect.ts";
import type { Check } from "../../../setup/doctor/check.ts";
import { applyEdits, type Draft, type FileEdit } from "../../../setup/edit/draft.ts";
import { HOST_CONFIGS } from "../../../setup/host_configs.ts";
import { bold, columns, dim, print } from "../../terminal.ts";
import { checkLines } from "./check_lines.ts";

export const DRY_RUN = { about: "Show the edits as a diff and write nothing" } as const;
export const CHECK = { about: "Write nothing, and exit 1 if a file would change" } as const;

export function hostsOption(value: string | undefined): HostName[] | undefined {
  return value === undefined ? undefined : namedHosts(value.split(","));
}

export function printSection(title: string, lines: readonly string[]): void {
  if (lines.length > 0) print(["", bold(title), ...lines.map((line) => `  ${line}`)].join("\n"));
}

function editRows(edits: readonly FileEdit[]): string[] {
  const verb = ({ before, after }: FileEdit): string =>
    before === undefined ? "new" : after === undefined ? "removed" : "changed";
  return columns(edits.map((edit) => [verb(edit), edit.path, dim(edit.holds)])).map((row) => `  ${row}`);
}

export function printEdits(edits: readonly FileEdit[], dryRun: boolean = false): void {
  if (edits.length === 0) return print("Nothing to change.");
  for (const { path, before, after } of edits.filter(({ before, after }) => dryRun && before !== after)) {
    const [from, to] = [before, after].map((text) => (text === undefined ? "/dev/null" : path));
    print(
      createTwoFilesPatch(from!, to!, before ?? "", after ?? "", undefined, undefined, {
        headerOptions: FILE_HEADERS_ONLY,
      }),
    );
  }
  print([bold(dryRun ? "Would write" : "Wrote"), ...editRows(edits)].join("\n"));
}

/** Makes the draft's edits, or with `check` only lists them. Returns the exit code. */
export function applyOrCheck(draft: Draft, check: boolean, command: string): number {
  const edits = draft.edits();
  if (check && edits.length > 0) {
    print([bold("Out of date"), ...editRows(edits), `Run ${command}.`].join("\n"));
    return 1;
  }
  applyEdits(draft.root, edits);
  printEdits(edits);
  return 0;
}

/** The trust steps of `hosts`, and what keeps cai from running. */
export function printWhatIsLeft(hosts: readonly HostName[], problems: readonly Check[]): void {
  const steps = hosts.map((host) => HOST_CONFIGS[host]).flatMap(({ title, trust }) => (trust ? [[title, trust]] : []));
  printSection("Left to you, once", columns(steps));
  printSection("Needs fixing", checkLines(problems));
}
