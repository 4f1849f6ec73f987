import { capture } from "./capture.ts";
import { basename } from "./paths.ts";
import { SYSTEM } from "./shell.ts";
import { splitLines } from "./text.ts";

/** One line for each program, which ends in its path. A command of the shell itself has only a name. */
const DESCRIBE = 'for name; do path=$(command -v -- "$name") && { ls -lLi -- "$path" || echo "$name"; }; done';

/**
 * Those of `names` that the PATH has, each with a description that changes when the program is replaced.
 * cai may not read the PATH's folders, so it asks the shell. None of the programs is started.
 */
export async function programsOnPath(root: string, names: readonly string[]): Promise<Map<string, string>> {
  if (names.length === 0) return new Map();
  const wanted = new Set(names);
  const output = SYSTEM === "windows"
    ? await capture("where.exe", ["/t", ...wanted], root)
    : await capture("/bin/sh", ["-c", DESCRIBE, "sh", ...wanted], root);
  const lines = splitLines(new TextDecoder().decode(output?.stdout)).filter(Boolean);
  // Of several with one name, the first is the one that runs.
  return new Map(lines.reverse().map((line) => [basename(line).replace(/\.(?:exe|cmd|bat)$/i, ""), line]));
}
