// Finds where an instruction file already says what a correction says, in the learn block or anywhere else.
import { entryInfo } from "../platform/files.ts";
import { maybeGit } from "../platform/git.ts";
import { splitLines } from "../platform/text.ts";
import type { Project } from "../project/project.ts";
import { fits } from "./groups.ts";
import { readLedger } from "./ledger.ts";
import { isBare, type Meaning, meaningOf } from "./meaning.ts";
import type { Rule } from "./rule.ts";
import { instructionFiles, readRules } from "./rulebook.ts";
import { MAX_SENTENCE_LENGTH, sentencesOf } from "./sentences.ts";

export interface Statement {
  file: string;
  line: number;
  text: string;
  /** Set if it is a learned rule. */
  rule?: Rule;
  /** The corrections that the rule was written from, and its earlier texts. */
  wordings: string[];
  meanings: Meaning[];
  /** When `cai learn` wrote it on this machine. */
  ts?: number;
}

/** Prose that only mentions a thing is not an instruction to use it. */
const INSTRUCTS =
  /\b(?:use|always|never|don['’]?t|do not|no|must|avoid|prefer|run|ask|immer|nie|niemals|nicht|keine?n?|\w*nutzen?|verwenden?)\b/i;

const OFFERS = /\b(?:can|could|may|kann|kannst)\b/i;

/** Learned rules first, then every other instruction. */
export async function readStatements(project: Project): Promise<Statement[]> {
  const { written } = readLedger(project.root);
  const rules = await readRules(project);
  const learned = rules.map((rule): Statement => {
    const { ts, wordings = [] } = written[rule.id] ?? {};
    const { file, line, text } = rule;
    return { file, line, text, rule, ts, wordings, meanings: [text, ...wordings].map(meaningOf) };
  });
  const others = (await instructionFiles(project)).flatMap((file) => {
    const text = project.read(file) ?? "";
    const lines = splitLines(text);
    const sentences = sentencesOf(text).filter((one) =>
      one.length <= MAX_SENTENCE_LENGTH && INSTRUCTS.test(one) && !OFFERS.test(one)
    );
    let index = 0;
    return sentences.map((text): Statement => {
      while (index < lines.length && !lines[index]!.includes(text)) index++;
      return {
        file,
        line: index + 1,
        text,
        wordings: [],
        meanings: [meaningOf(text.replace(/\*\*|(?<=\])\([^)]*\)/g, ""))],
      };
    });
  });
  return [...learned, ...others];
}

/** "Use uv, not pip, for dependencies" is a choice, whatever it adds about when. */
function isGeneral({ wanted, avoided, setting }: Meaning): boolean {
  return setting.length === 0 || (wanted.length > 0 && avoided.length > 0);
}

/** The first statement that says what a group with these meanings says. */
export function statementOf(statements: readonly Statement[], meanings: readonly Meaning[]): Statement | undefined {
  // "No emojis in commit messages" does not settle "no emojis".
  const isLimited = meanings.every(({ setting }) => setting.length > 0);
  return statements.find((statement) =>
    statement.meanings.some((said) => !isBare(said) && (isLimited || isGeneral(said)) && fits(meanings, said))
  );
}

/** When the statement was written: as cai noted it, else as git has it, else when its file was last saved. */
export async function writtenAt(root: string, { file, line, ts }: Statement): Promise<number> {
  if (ts !== undefined) return ts;
  const blame = await maybeGit(root, ["blame", "--porcelain", `-L${line},${line}`, "--", file]);
  const seconds = blame && !/^0+ /.test(blame) ? /^author-time (\d+)$/m.exec(blame)?.[1] : undefined;
  return seconds ? Number(seconds) * 1000 : entryInfo(root, file)?.mtime?.getTime() ?? 0;
}
