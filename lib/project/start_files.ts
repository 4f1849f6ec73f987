// What a host loads into every session: its instruction files, and the rules that are not limited to some paths.
import type { Frontmatter } from "../markdown/frontmatter.ts";
import { estimateTokens } from "../markdown/tokens.ts";
import { entryInfo, realPathInside, walkFiles } from "../platform/files.ts";
import { splitLines } from "../platform/text.ts";
import { realFile } from "./documents.ts";
import { type HostName, loadedInstructions } from "./instructions.ts";
import type { Project } from "./project.ts";

export interface RuleFolder {
  folder: string;
  suffix: string;
  /** Whether the host loads a rule with this frontmatter at every start. */
  isAlwaysOn(frontmatter: Frontmatter | undefined): boolean;
}

export const RULE_FOLDERS = {
  claude: { folder: ".claude/rules", suffix: ".md", isAlwaysOn: (head) => !head?.data.paths },
  cursor: { folder: ".cursor/rules", suffix: ".mdc", isAlwaysOn: (head) => head?.data.alwaysApply === true },
  copilot: {
    folder: ".github/instructions",
    suffix: ".instructions.md",
    isAlwaysOn: (head) => head?.globs.includes("**") === true,
  },
} as const satisfies Partial<Record<HostName, RuleFolder>>;

const FOLDERS_READ: Readonly<Partial<Record<HostName, readonly RuleFolder[]>>> = {
  claude: [RULE_FOLDERS.claude],
  cursor: [RULE_FOLDERS.cursor],
  copilot: [RULE_FOLDERS.copilot, RULE_FOLDERS.claude],
};

export interface StartFile {
  /** The real file, from the root. */
  file: string;
  tokens: number;
}

/** In the order of loading. A file counts whether or not cai treats it as a document, since the host does not ask. */
export async function startFiles(project: Project, host: HostName): Promise<StartFile[]> {
  const files = new Set(await loadedInstructions(project, host));
  for (const rules of FOLDERS_READ[host] ?? []) {
    for (const file of ruleFiles(project.root, rules)) {
      if (rules.isAlwaysOn(await frontmatterOf(project.read(file) ?? ""))) files.add(file);
    }
  }
  return Array.from(files, (file) => ({ file, tokens: estimateTokens(project.read(file) ?? "") }));
}

export function tokensOf(files: readonly StartFile[]): number {
  return files.reduce((sum, { tokens }) => sum + tokens, 0);
}

function ruleFiles(root: string, { folder, suffix }: RuleFolder): string[] {
  const real = realPathInside(root, folder);
  if (!real || !entryInfo(real, ".")?.isDirectory) return [];
  return [...walkFiles(root, folder)].flatMap((name) => (name.endsWith(suffix) && realFile(root, name)) || []);
}

async function frontmatterOf(text: string): Promise<Frontmatter | undefined> {
  const source = /^---[ \t]*[\r\n]([^]*?)^---[ \t]*$/my.exec(text)?.[1];
  if (source === undefined) return undefined;
  return (await import("../markdown/frontmatter.ts")).parseFrontmatter(splitLines(source).join("\n"));
}
