import { splitLines } from "../platform/text.ts";

const HARMLESS = /^(echo|printf|:)(\s|$)|^\S+( -m pip| tool)? (install|add|i)\s|--(version|help)\b/;
const SUCCEEDS = /^\s*((\S*\/)?true\b|:|exit 0|echo\b)/;
/** Within these, an operator is not the script's own. */
const ENCLOSED = /'[^']*'|"(\\.|[^"\\])*"|\$\{\{.*?\}\}|\$\([^()]*\)/g;

/** The shell's settings. GitHub starts a step with `-e`, and adds pipefail only where the step names its shell. */
export interface Shell {
  stopsOnError: boolean;
  pipefail: boolean;
}

/** The settings after options such as `-Eeuo pipefail` or `+e`, given to `set` or to the shell itself. */
export function withOptions({ stopsOnError, pipefail }: Shell, options: string): Shell {
  for (const [, sign, letters, name] of options.matchAll(/(?:^|\s)([-+])([a-zA-Z]+)(?:(?<=o)\s+(\w+))?/g)) {
    if (letters!.includes("e") || name === "errexit") stopsOnError = sign === "-";
    if (name === "pipefail") pipefail = sign === "-";
  }
  return { stopsOnError, pipefail };
}

/** Nothing runs after an `exit 0` that is outside every block. */
function reachable(statements: string[]): string[] {
  let depth = 0;
  const end = statements.findIndex((statement) => {
    depth += statement.match(/\b(if|case|do)\b|[{(](\s|$)|\(exit|<</g)?.length ?? 0;
    if (/^(fi|esac|done|\}|\))(\s|$)/.test(statement)) depth -= 1;
    return depth === 0 && /^exit( 0)?$/.test(statement);
  });
  return end < 0 ? statements : statements.slice(0, end + 1);
}

/** Whether what follows `||` succeeds. A group in braces goes on in the `later` statements. */
function swallows(fallback: string, later: readonly string[]): boolean {
  const [, first] = /^\s*\{(.*)/.exec(fallback) ?? [];
  if (first === undefined) return SUCCEEDS.test(fallback);
  return [first, ...later.slice(0, later.indexOf("}"))].every((command) => !command || SUCCEEDS.test(command));
}

/** The commands whose failure fails the script, without those that only print or install. */
export function failingCommands(script: string, shell: Shell): string[] {
  const lines = splitLines(script.replace(/\\\r?\n|(?<=&&|\|)[ \t]*\r?\n/g, " "))
    .map((line) => line.replace(ENCLOSED, (text) => text.replace(/[#;&|]/g, " ")).replace(/(^|\s)#.*/, ""));
  const statements = reachable(lines.flatMap((line) => line.split(";")).map((text) => text.trim()).filter(Boolean));
  // A script that does more with exit codes than print them is trusted to pass them on.
  const checksByHand = statements.some((text) => /\$\?|PIPESTATUS/.test(text) && !/^(echo|printf)\s[^>]*$/.test(text));
  return statements.flatMap((statement, index) => {
    if (statement.startsWith("set ")) shell = withOptions(shell, statement);
    const [{ stopsOnError, pipefail }, later] = [shell, statements.slice(index + 1)];
    const [chain = "", ...fallbacks] = statement.split("||");
    if (swallows(fallbacks.at(-1) ?? "", later) || /^!|&$/.test(chain)) return [];
    const isLast = later.every((rest) => /^(fi|done|esac|\})$/.test(rest));
    const isCondition = /^(if|elif|while|until)\s/.test(chain);
    const isHandled = checksByHand || (isCondition ? /\bexit [1-9]/.test(script) : isLast || fallbacks.length > 0);
    // `-e` stops only for the last command of `a && b`.
    return chain.split("&&").slice(isHandled ? 0 : stopsOnError && !isCondition ? -1 : Infinity)
      .flatMap((pipeline) => pipeline.split("|").slice(pipefail || script.includes("PIPESTATUS") ? 0 : -1))
      .map((command) => command.trim().replace(/^(then|else|do)\s+/, ""));
  }).filter((command) => command && !HARMLESS.test(command));
}
