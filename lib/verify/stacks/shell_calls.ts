// The programs that a piece of shell starts, however they are joined, nested or wrapped.
import { closingOf, UNKNOWN } from "./recipe_variables.ts";

const TOKEN = /\d?[<>]&[\d-]|&?\d?>>?|<+|[;&|()\n]|(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s;&|()<>])+/g;
const KEYWORD = /^(?:if|then|else|elif|fi|while|until|do|done|esac|[!{}]|\w+=[^]*|env|exec|time|nice|ccache)$/;

/** Each call as its words, without quotes. Writing to a file is a call of `>`. */
export function callsIn(script: string): string[][] {
  const nested: string[] = [];
  const calls: string[][] = [[]];
  const redirections: string[][] = [];
  let sign: string | undefined;
  for (const [token] of withoutSubstitutions(script, nested).matchAll(TOKEN)) {
    const word = token.replace(/"((?:[^"\\]|\\.)*)"|'([^']*)'/g, "$1$2");
    if (/^[;&|()\n]$/.test(token)) calls.push([]);
    else if (/^\d?[<>]&/.test(token)) continue;
    else if (/^(?:&?\d?>+|<+)$/.test(token)) sign = token;
    else if (!sign) calls.at(-1)!.push(word);
    else {
      if (sign.endsWith(">")) redirections.push([">", word]);
      sign = undefined;
    }
  }
  return [...nested.flatMap(callsIn), ...calls.flatMap(unwrapped), ...redirections];
}

function withoutSubstitutions(script: string, nested: string[]): string {
  const start = /\\.|\$\(|`[^`]*`/g;
  let [rest, from] = ["", 0];
  for (let found; (found = start.exec(script));) {
    const { 0: sign, index } = found;
    if (sign.startsWith("\\")) continue;
    const end = sign === "$(" ? closingOf(script, index + 1) : index + sign.length - 1;
    // Two brackets are arithmetic.
    if (!script.startsWith("$((", index)) nested.push(script.slice(index + (sign === "$(" ? 2 : 1), end));
    rest += script.slice(from, index) + UNKNOWN;
    start.lastIndex = from = end + 1;
  }
  return rest + script.slice(from);
}

function unwrapped([first, ...rest]: string[]): string[][] {
  if (first === undefined) return [];
  // Make and just take these signs off the start of a line.
  const program = first.replace(/^[@+-]+/, "");
  if (!program || KEYWORD.test(program)) return unwrapped(rest);
  if (program === "for" || program.startsWith("#")) return [];
  if (/^(?:ba)?sh$/.test(program) && rest[0] === "-c") return callsIn(rest[1] ?? "");
  if (/^python3?$/.test(program) && rest[0] === "-m") return unwrapped(rest.slice(1));
  if (program === "xargs") {
    return unwrapped([...rest.slice(Math.max(0, rest.findIndex((word) => !/^(?:-|\d+$|\{\}$)/.test(word)))), UNKNOWN]);
  }
  const inner = program === "find" ? rest.flatMap((word, at) => (/^-(?:exec|ok)/.test(word) ? [at + 1] : [])) : [];
  return [[program, ...rest], ...inner.flatMap((at) => unwrapped(rest.slice(at)))];
}
