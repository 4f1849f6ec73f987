import { valueAt } from "../platform/data.ts";
import { basename } from "../platform/paths.ts";
import { GATE_CHECK } from "./branches.ts";
import { readCodeowners } from "./codeowners.ts";
import { readConfigData } from "./config_data.ts";
import { matcherOf } from "./globs.ts";
import { isFilledIn, MUTATION_TOOLS, type MutationTool, sectionText } from "./mutation_tools.ts";
import { oncePerView, readMatching, type RepoView } from "./repo_view.ts";
import { invalidWorkflows, type Job, pullRequestJobs } from "./workflows.ts";

/** One of the four safeguards without which the loop does not run. */
export type Guardian = "mutation-ratchet" | "semgrep-escape-hatch" | "protected-set" | "precondition-check";

/** Which guardians a repository lacks. */
export interface GuardianReport {
  /** All four are in place. */
  ok: boolean;
  /** The others, in a fixed order. */
  missing: Guardian[];
  /** For each of `missing`, what is wrong. */
  reasons: string[];
}

export const SEMGREP_GLOBS = ["**/.semgrep/**", "**/.semgrep.y*ml", "**/semgrep*.y*ml", "**/.semgrepignore"];

/** In a workflow that runs a guardian by its own name, and not through a script. */
const NAMES_GUARDIAN = /devloop|semgrep|stryker|mutat|mutant/i;

/** A guardian counts when it is configured and a pull-request workflow runs it in a way that can fail. */
export const findGuardians = oncePerView(async (view): Promise<GuardianReport> => {
  // Parsing is slow, and more workflows can only add guardians.
  const report = await inspect(view, await pullRequestJobs(view, NAMES_GUARDIAN));
  if (report.ok) return report;
  const { reasons, ...rest } = await inspect(view, await pullRequestJobs(view));
  const hint = (await invalidWorkflows(view)).map((path) => ` (${path} is not valid YAML)`).join("");
  return { ...rest, reasons: reasons.map((reason) => (reason.includes("no pull-request") ? reason + hint : reason)) };
});

async function inspect(view: RepoView, jobs: Job[]): Promise<GuardianReport> {
  const commands = jobs.flatMap((job) => job.commands);
  const hasOwner = (await readCodeowners(view)).rules.some(({ owners }) => owners.length > 0);
  const problems: [Guardian, string | false][] = [
    ["mutation-ratchet", await mutationProblem(view, commands)],
    ["semgrep-escape-hatch", await semgrepProblem(view, commands)],
    ["protected-set", !hasOwner && "no CODEOWNERS file names a real owner"],
    ["precondition-check", !jobs.some(isGateJob) && `no pull-request job named ${GATE_CHECK} runs cai loop gate`],
  ];
  const found = problems.filter(([, problem]) => problem);
  return {
    ok: found.length === 0,
    missing: found.map(([guardian]) => guardian),
    reasons: found.map(([guardian, problem]) => `${guardian}: ${problem}`),
  };
}

/** devloop's own action counts too, so that a repository can move over step by step. */
export function isGateJob({ name, commands }: Job): boolean {
  return name === GATE_CHECK && commands.some((command) => /\bloop gate\b|^uses \S*\/devloop\b/.test(command));
}

async function isConfigured(view: RepoView, { ownFiles, sections = {} }: MutationTool): Promise<boolean> {
  const isOwn = matcherOf(ownFiles.map((name) => `**/${name}`));
  const files = await readMatching(
    view,
    matcherOf([...ownFiles, ...Object.keys(sections)].map((name) => `**/${name}`)),
  );
  const filled = files.map(({ path, text }) =>
    isOwn(path) ? isFilledIn(path, text) : sectionText(path, text, sections[basename(path)]!)
  );
  return (await Promise.all(filled)).some(Boolean);
}

async function mutationProblem(view: RepoView, commands: string[]): Promise<string | false> {
  const running = MUTATION_TOOLS.filter(({ command }) => commands.some((line) => command.test(line)));
  for (const tool of running) if (tool.needsNoConfig || await isConfigured(view, tool)) return false;
  if (running[0]) return `a workflow runs ${running[0].name}, but its configuration is missing or empty`;
  return `no pull-request workflow runs a mutation tool (${MUTATION_TOOLS.map(({ name }) => name).join(", ")})`;
}

async function semgrepProblem(view: RepoView, commands: string[]): Promise<string | false> {
  const calls = commands.filter((line) => /(^|[\s/])(sem|open)grep(@\S+)?(\s|$)|^uses \S*\/semgrep/.test(line));
  if (calls.length === 0) return "no pull-request workflow runs Semgrep";
  const runs = calls.filter((line) => /^uses |grep\S* ci\b|\s--error\b/.test(line));
  if (runs.length === 0) return "a workflow runs Semgrep, but without --error a finding does not fail it";
  if (runs.some((line) => /^uses |grep\S* ci\b|(--config|-c|-f)[= ]["']?(auto\b|[pr]\/|https:)/.test(line))) {
    return false;
  }
  const isRuleFile = matcherOf(SEMGREP_GLOBS);
  for (const { path, text } of await readMatching(view, (path) => isRuleFile(path) && /\.ya?ml$/.test(path))) {
    const rules = valueAt(await readConfigData(path, text), "rules");
    if (Array.isArray(rules) && rules.some((rule) => valueAt(rule, "id"))) return false;
  }
  return "a workflow runs Semgrep, but .semgrep/ holds no rule";
}
