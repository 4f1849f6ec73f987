import { splitLines } from "../platform/text.ts";

const HARMLESS = /^(echo|printf|:)(\s|$)|^\S+( -m pip| tool)? (install|add|i)\s|--(version|help)\b/;
/** Within these, an operator is not the script's own. */
const ENCLOSED = /'[^']*'|"(\\.|[^"\\])*"|\$\{\{.*?\}\}|\$\([^()]*\)/g;

/** The shell's settings. GitHub starts a step with `-e`, and adds pipefail only where the step names its shell. */
export interface Shell {
  stopsOnError: boolean;
  pipefail: boolean;
}

/** The commands whose failure fails the script, without those that only print or install. */
export function failingCommands(script: string, shell: Shell): string[] {
  const lines = splitLines(script.replace(/\\\r?\n|(?<=&&|\|)[ \t]*\r?\n/g, " "))
    .map((line) => line.replace(ENCLOSED, (text) => text.replace(/[#;&|]/g, " ")).replace(/(^|\s)#.*/, ""));
  const statements = lines.flatMap((line) => line.split(";")).map((statement) => statement.trim()).filter(Boolean);
  // A script that looks at exit codes is trusted to pass them on.
  const checksByHand = /\$\?|PIPESTATUS/.test(script);
  let { stopsOnError, pipefail } = shell;
  return statements.flatMap((statement, index) => {
    const [, sign, options = ""] = /^set ([-+])(.*)/.exec(statement) ?? [];
    if (/^[a-z]*e|errexit/.test(options)) stopsOnError = sign === "-";
    if (options.includes("pipefail")) pipefail = sign === "-";
    const [chain = "", ...fallbacks] = statement.split("||");
    if (/^\s*((\S*\/)?true\b|:|exit 0|echo\b)/.test(fallbacks.at(-1) ?? "") || /^!|&$/.test(chain)) return [];
    const isLast = statements.slice(index + 1).every((rest) => /^(fi|done|esac|\})$/.test(rest));
    const isCondition = /^(if|elif|while|until)\s/.test(chain);
    const isHandled = checksByHand || (isCondition ? /\bexit [1-9]/.test(script) : isLast || fallbacks.length > 0);
    // `-e` stops only for the last command of `a && b`.
    return chain.split("&&").slice(isHandled ? 0 : stopsOnError && !isCondition ? -1 : Infinity)
      .flatMap((pipeline) => pipeline.split("|").slice(pipefail || script.includes("PIPESTATUS") ? 0 : -1))
      .map((command) => command.trim().replace(/^(then|else|do)\s+/, ""));
  }).filter((command) => command && !HARMLESS.test(command));
}
