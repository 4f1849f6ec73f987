import type { CaiError } from "../platform/errors.ts";
import { join } from "../platform/paths.ts";
import type { PHASES } from "../state/config.ts";

export type Phase = (typeof PHASES)[number];

/** The check of agent documents, which every plan ends with. */
export const DRIFT_STEP = { name: "drift", command: "cai check --skip staleness" } as const;

/** The name of every acceptance criterion's report. */
export const ACCEPT_STEP = "accept";

/** One check of the project. Paths are from the repository root, so a step also runs in a copy of it. */
export interface Step {
  name: string;
  phase: Phase;
  dir: string;
  /** What a person types in `dir` to run it. */
  command: string;
  /** What cai runs: shell commands, in order. */
  lines: string[];
  /** The script behind `lines`, where those only call a package manager. */
  script?: string;
  /** Whether `lines` only name a target, which may do something else in another version of its file. */
  isTarget?: boolean;
  /** Whether that target calls a compiler, which shows that there is code to check. */
  compiles?: boolean;
  /** The evidence that the project uses it. */
  why: string;
  /** Folders to put in front of the PATH. */
  searchPath?: string[];
  env?: Record<string, string>;
  /** Steps that have to finish first, because this one reads what they write. */
  after?: string[];
  timeoutSeconds?: number;
  /** The package whose files it checks. Without one, any change concerns it. */
  scope?: string;
  /** A build whose output is absent, so that whatever comes after it needs it even if nothing changed. */
  outputMissing?: boolean;
  /** Why it does not run. */
  skipped?: string;
  /** What to do if it fails, when its tools or dependencies are evidently not installed. */
  notInstalled?: string;
  /** A manifest or configuration that does not parse; the step fails with this and runs nothing. */
  broken?: CaiError;
}

/** The fields that a plain one-command step has, named `tool` at the root and `tool:dir` below it. */
export function makeStep(tool: string, phase: Phase, dir: string, command: string, why: string): Step {
  return { name: stepName(tool, dir), phase, dir, scope: dir, command, lines: [command], why };
}

export function stepName(tool: string, dir: string): string {
  return dir === "." ? tool : `${tool}:${dir}`;
}

/** An optional tool, listed with the reason why it does not run. */
export function unusedStep(tool: string, phase: Phase, dir: string, reason: string): Step {
  return { ...makeStep(tool, phase, dir, tool, reason), lines: [], skipped: reason };
}

/** A command that the user wrote. It finds the project's installed tools, and any change concerns it. */
export function customStep(name: string, phase: Phase, dir: string, command: string): Step {
  const searchPath = [...new Set([join(dir, "node_modules/.bin"), "node_modules/.bin", ".venv/bin"])];
  return { name, phase, dir, command, lines: [command], why: "set in the configuration", searchPath };
}

/** The programs that a step's commands begin with, where the PATH decides which they are. */
export function programsOf({ lines }: Step): string[] {
  return lines.flatMap((line) => /^(?!if )\w[\w.-]*(?= |$)/.exec(line) ?? []);
}
