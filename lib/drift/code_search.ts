import { maybeGit } from "../platform/git.ts";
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

/** Which of `words` stand as whole words in a file that is not documentation; `undefined` without git. */
export async function wordsInCode(
  { project, subject }: Evidence,
  words: readonly string[],
): Promise<Set<string> | undefined> {
  if (words.length === 0) return new Set();
  if (!await project.status()) return undefined;
  const { snapshot } = subject;
  const where = [snapshot?.tree ?? "--untracked", "--", ...NOT_CODE.map((glob) => `:(exclude)${glob}`)];
  const found = new Set<string>();
  const longestFirst = [...new Set(words)].sort((a, b) => b.length - a.length);
  for (let start = 0; start < longestFirst.length; start += WORDS_PER_SEARCH) {
    const pattern = `\\b(${longestFirst.slice(start, start + WORDS_PER_SEARCH).map(escapeRegExp).join("|")})\\b`;
    const grep = (syntax: string): Promise<string | undefined> =>
      maybeGit(project.root, [
        "grep",
        "-I",
        "-o",
        "-h",
        "--no-line-number",
        "--no-column",
        "--no-color",
        syntax,
        "-e",
        pattern,
        ...where,
      ], { env: snapshot?.env });
    // Perl syntax is many times faster, but not every git has it.
    for (const word of (await grep("-P") ?? await grep("-E") ?? "").split("\n")) found.add(word);
  }
  project.watchWords(words, words.filter((word) => !found.has(word)));
  return found;
}
