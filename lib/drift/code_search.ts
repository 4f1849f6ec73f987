import { CaiError } from "../platform/errors.ts";
import { gitSearch } from "../platform/git.ts";
import { escapeRegExp } from "../platform/text.ts";
import type { Evidence } from "./evidence.ts";

const NOT_CODE = [
  "*.md",
  "*.mdx",
  "*.mdc",
  "*.rst",
  "*.cursorrules",
  "*.windsurfrules",
  "*.snap",
  "*.map",
  "*.svg",
  "*.lock",
  "*-lock.*",
  "*go.sum",
];
/** One compiled expression holds only so many alternatives. */
const WORDS_PER_SEARCH = 600;
/** More untracked files than this are not named one by one: git walks the folders for them. */
const MAX_NAMED_FILES = 100;
/** Whatever the user's settings say. */
const ONLY_MATCHES = ["-I", "-o", "-h", "--no-line-number", "--no-column", "--no-color", "--no-recurse-submodules"];

/** Which of `words` stand as whole words in a file that is not documentation; `undefined` without git. */
export async function wordsInCode(
  { project, subject }: Evidence,
  words: readonly string[],
): Promise<Set<string> | undefined> {
  if (words.length === 0) return new Set();
  const status = await project.status();
  if (!status) return undefined;
  const { snapshot } = subject;
  const untracked = status.dirty.filter(({ untracked }) => untracked).map(({ path }) => `:(literal)${path}`);
  const places = snapshot ? [[snapshot.tree, "--"]] : [["--"]];
  if (!snapshot && untracked.length > 0) {
    places.push(["--untracked", "--", ...untracked.length > MAX_NAMED_FILES ? [] : untracked]);
  }
  const search = async (pattern: string, place: string[]): Promise<string[]> => {
    const rest = ["-e", pattern, ...place, ...NOT_CODE.map((glob) => `:(exclude)${glob}`)];
    const grep = (syntax: string): Promise<string | undefined> =>
      gitSearch(project.root, ["grep", ...ONLY_MATCHES, syntax, ...rest], { env: snapshot?.env });
    // Perl syntax is many times faster, but not every git has it.
    const output = await grep("-P") ?? await grep("-E");
    if (output === undefined) throw new CaiError("git grep failed", "Run it yourself to see why.");
    return output.split("\n");
  };
  const found = new Set<string>();
  const longestFirst = [...new Set(words)].sort((a, b) => b.length - a.length);
  while (longestFirst.length > 0) {
    const pattern = `\\b(${longestFirst.splice(0, WORDS_PER_SEARCH).map(escapeRegExp).join("|")})\\b`;
    for (const word of (await Promise.all(places.map((place) => search(pattern, place)))).flat()) found.add(word);
  }
  project.watchWords(words, words.filter((word) => !found.has(word)));
  return found;
}
