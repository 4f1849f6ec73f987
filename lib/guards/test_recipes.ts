// The targets of a Makefile or justfile that run tests.
import { splitLines } from "../platform/text.ts";

/** Its names, with the parameters of a recipe of just; what it needs; and a command on the same line. */
const RULE = /^@?((?:[^#:="']|="[^"]*"|='[^']*')+)::?(?![:=])([^;]*)(.*)/;
const TEST_TARGET = /^check$|(?:^|[-_])(?:tests?|e2e|mutat[a-z]*)(?:[-_][\w-]{1,60})?$/;
/** These may stand inside a recipe, and belong to it only if more of it follows. */
const BETWEEN = /^(?:\s*$|ifn?(?:eq|def)\b|else\b|endif\b)/;

/** Their commands and the targets that they need, and all else. The files that they need are the product's. */
export function splitTestRecipes(text: string): { runner: string; rest: string } {
  const [runner, rest, pending]: [string[], string[], string[]] = [[], [], []];
  let isInside = false;
  for (const line of splitLines(text.replace(/\\\r?\n/g, " ")).filter((line) => !/^\s*#(?!!)/.test(line))) {
    if (BETWEEN.test(line)) {
      pending.push(line);
    } else if (/^\s/.test(line)) {
      (isInside ? runner : rest).push(pending.splice(0).join(" "), line);
    } else {
      const [, targets = "", needs = "", inline = ""] = RULE.exec(line) ?? [];
      const words = Object.groupBy(
        needs.replace(/#.*/, "").split(/\s+/),
        (word) => (/[./$]/.test(word) ? "files" : "names"),
      );
      isInside = targets.split(/\s+/).some((name) => TEST_TARGET.test(name));
      rest.push(pending.splice(0).join(" "), isInside ? words.files?.join(" ") ?? "" : line);
      if (isInside) runner.push([targets, ...words.names ?? [], inline].join(" "));
    }
  }
  return { runner: squeezed(runner), rest: squeezed([...rest, ...pending]) };
}

function squeezed(lines: readonly string[]): string {
  return lines.map((line) => line.trim().replace(/\s+/g, " ")).filter(Boolean).join("\n");
}
