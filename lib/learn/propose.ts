// Proposes a check for a rule. A wrong check blocks good work, so a rule with any word that is not understood gets none.
import { exists } from "../platform/files.ts";
import { escapeRegExp } from "../platform/text.ts";
import { meaningOf } from "./meaning.ts";
import { plainSpelling } from "./spelling.ts";
import { termOf } from "./vocabulary.ts";

const SCRIPTS = "**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}";
const TYPED = "**/*.{ts,tsx,mts,cts}";
const PYTHON = "**/*.py";
const CODE = "**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,py,go,rs,java,kt,rb,php,cs,swift,c,h,cpp,sh}";
const ANYWHERE = "**";
/** Not after the start of a comment, where the rule itself may be quoted. */
const IN_CODE = String.raw`^(?![ \t]*(?://|#|/?\*)).*`;

/** What people forbid, in their words; the pattern that finds it; and the files in which it means that. */
const KNOWN: readonly (readonly [phrases: string, pattern: string, files: string])[] = [
  ["console.log", String.raw`${IN_CODE}\bconsole\.log\(`, SCRIPTS],
  ["debugger", String.raw`^[ \t]*debugger\b`, SCRIPTS],
  ["var", String.raw`^[ \t]*(?:export )?var\s`, SCRIPTS],
  ["default export", String.raw`^export default\b`, SCRIPTS],
  ["require", String.raw`${IN_CODE}\brequire\(`, SCRIPTS],
  [".only|it.only|test.only|focused test", String.raw`\b(?:it|test|describe)\.only\(`, SCRIPTS],
  ["eslint-disable|eslint-disable comment", "eslint-disable", SCRIPTS],
  ["inline style", String.raw`\sstyle=[{\x22]`, "**/*.{jsx,tsx,vue,svelte,html}"],
  ["any-type", String.raw`${IN_CODE}(?::|\bas|<) ?any\b(?! \w)`, TYPED],
  ["ts-ignore|@ts-ignore", "@ts-ignore", TYPED],
  ["enum", String.raw`^[ \t]*(?:export )?(?:const )?enum\s`, TYPED],
  ["print|debug print", String.raw`^[ \t]*print\(`, PYTHON],
  ["bare except", String.raw`^[ \t]*except:`, PYTHON],
  ["wildcard import|star import", String.raw`^from \S+ import \*`, PYTHON],
  ["unwrap", String.raw`\.unwrap\(\)`, "**/*.rs"],
  ["dbg", String.raw`\bdbg!\(`, "**/*.rs"],
  ["!important", "!important", "**/*.{css,scss,less,vue,svelte}"],
  ["todo|todo comment", String.raw`(?://|#|\*) *TODO\b`, CODE],
  ["emoji", String.raw`[\uD83C-\uD83E][\uDC00-\uDFFF]|[\u2705\u2728\u274C\u2B50\uFE0F]`, ANYWHERE],
  ["em dash|em-dash", String.raw`\u2014`, ANYWHERE],
  // Using another package manager shows in its lockfile.
  ["npm|npm install", "lockfileVersion", "**/package-lock.json"],
  ["yarn", "yarn lockfile|__metadata", "**/yarn.lock"],
  ["pnpm", "lockfileVersion", "**/pnpm-lock.yaml"],
  ...["lodash", "moment", "axios", "jquery", "underscore"].map((name) =>
    [name, String.raw`(?:from|require\(|import) ?[\x22\x27]${name}\b`, SCRIPTS] as const
  ),
];

const KNOWN_TERMS = new Map(KNOWN.map(([phrases]) => [phrases, phrases.split("|").map(termsOf)]));

/** They add nothing to what is forbidden: "leave print statements", "commit console.log". */
const INCIDENTAL = termsOf("statement keyword leave leaving left behind commit folder");
const EXCEPTION = /\b(?:except(?!:|\W*$)|unless|outside|only(?<!\.only)|if|without|ausser\w*|nur|ohne|falls)\b/;
/** `Date.now()`, `os.system`, `fooBar`: a name in the code, and not a word. */
const IDENTIFIER = /^[A-Za-z_$][\w$]*(?:(?:\.|::)[A-Za-z_$][\w$]*)*$/;

function termsOf(words: string): Set<string> {
  return new Set(words.split(" ").flatMap((word) => termOf(word) ?? []));
}

function same(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  return a.size === b.size && a.isSubsetOf(b);
}

/** The paths of the repository that `text` names, each with the term that it became. */
function pathsIn(root: string, text: string): Map<string, string> {
  const words = text.match(/[\p{L}\p{N}_.@][\p{L}\p{N}_./@-]*/gu) ?? [];
  const paths = words.map((word) => word.replace(/[./]+$/, "")).filter((path) =>
    path && !path.includes("..") && exists(root, path)
  );
  return new Map(paths.map((path) => [termOf(plainSpelling(path)) ?? "", path]));
}

function forbidden(text: string, avoided: ReadonlySet<string>): { pattern: string; files: string } | undefined {
  const known = KNOWN.find(([phrases]) => KNOWN_TERMS.get(phrases)!.some((terms) => same(terms, avoided)));
  if (known) return { pattern: known[1], files: known[2] };
  const named = [...text.matchAll(/`([^`(]+)(\(\))?`|([\w$.:]+)(\(\))/g)].find(([, quoted, , bare]) => {
    const name = quoted ?? bare!;
    return IDENTIFIER.test(name) && same(termsOf(name.toLowerCase()), avoided);
  });
  const [name, isCall] = [named?.[1] ?? named?.[3], Boolean(named?.[2] ?? named?.[4])];
  if (!name || !(isCall || /[.:_]|[a-z][A-Z]/.test(name))) return undefined;
  return { pattern: String.raw`${IN_CODE}(?<![\w$])${escapeRegExp(name)}${isCall ? "\\(" : "\\b"}`, files: CODE };
}

/** A `no-grep:` criterion that catches what `text` forbids, if there is a safe one. */
export function proposeCheck(root: string, text: string): string | undefined {
  if (EXCEPTION.test(plainSpelling(text))) return undefined;
  const meaning = meaningOf(text);
  const avoided = new Set(meaning.avoided).difference(INCIDENTAL);
  const setting = new Set(meaning.setting).difference(termsOf("folder file"));
  const found = forbidden(text, avoided);
  if (!found && !avoided.has(termOf("edit")!)) return undefined;
  const paths = pathsIn(root, text);
  const places = [...setting].map((term) => paths.get(term));
  if (!places.every((place) => place !== undefined)) return undefined;

  if (!found) {
    // "Don't touch the folder": any new line there breaks the rule.
    const frozen = [...avoided.difference(termsOf("edit file"))].map((term) => paths.get(term));
    const all = places.length > 0 && frozen.length > 0 ? [] : [...frozen, ...places];
    return all.length > 0 && all.every(Boolean) ? String.raw`no-grep: "\S" ${all.join(" ")}` : undefined;
  }
  const isFile = (place: string): boolean => /\.\w+$/.test(place);
  const globs = places.map((place) => (isFile(place) ? place : `${place}/${found.files}`));
  return `no-grep: "${found.pattern}" ${globs.join(" ") || found.files}`;
}
