import { exists } from "../../platform/files.ts";
import { join } from "../../platform/paths.ts";
import { runProcess } from "../../platform/process.ts";
import { type Launch, meansNotStarted, shellLaunch } from "../../platform/shell.ts";
import { shorten } from "../../platform/text.ts";
import type { Finding } from "../output/diagnostic.ts";
import { FAILURE_WORD } from "../output/formats.ts";
import { attachSources, readerFor } from "../output/places.ts";
import { isBundlerOrTestRunner, isChecker, namesItsFindings, splitCommands } from "../stacks/script_safety.ts";
import type { Step } from "../step.ts";
import { stepEnvironment } from "./environment.ts";

/** What running one step gave. */
export interface StepRun {
  passed: boolean;
  findings: Finding[];
  /** Why the step did not get to a verdict on the code: it timed out, or could not start. */
  unfinished?: string;
  timedOut?: boolean;
  /** Why old failures may hide new ones. */
  incomplete?: string;
  /** Whether it is an earlier pass that was reused. */
  cached?: boolean;
  output: string;
  durationMs: number;
}

export interface RunnerOptions {
  root: string;
  /** The root, or a copy below it. */
  tree: string;
  env?: Record<string, string>;
  timeoutSeconds: number;
  /** No command runs past this time, in epoch milliseconds. */
  deadline?: number;
  signal?: AbortSignal;
}

const MAX_OUTPUT_LENGTH = 4000;

/** Runs steps in one tree. A command that two steps share runs once. */
export class Runner {
  #commands = new Map<string, Promise<StepRun>>();

  constructor(readonly options: RunnerOptions) {}

  async run(step: Step, launch: (line: string) => Launch = shellLaunch): Promise<StepRun> {
    if (step.broken) return failure(`${step.broken.message}. ${step.broken.nextStep ?? ""}`.trim());
    if (!exists(this.options.tree, step.dir)) return failure(`the folder ${step.dir} does not exist`);
    const runs: StepRun[] = [];
    let lacksInput = false;
    let leftOut: string | undefined;
    for (const line of step.lines) {
      // In `a && b`, an old failure of a would hide what b finds.
      const hasFailed = runs.some(({ passed }) => !passed);
      if (hasFailed && !isChecker(line) && (lacksInput || !isBundlerOrTestRunner(line))) {
        if (isBundlerOrTestRunner(line)) leftOut ??= `${line} did not run`;
        lacksInput = true;
        continue;
      }
      const key = JSON.stringify([step.dir, line]);
      const spentMs = runs.reduce((sum, { durationMs }) => sum + durationMs, 0);
      if (!this.#commands.has(key)) this.#commands.set(key, this.#command(step, line, launch, spentMs));
      const run = withCrashNoted(await this.#commands.get(key)!, step.lines.length === 1 && step.script || line);
      runs.push(hasFailed && step.phase === "build" && !isChecker(line) ? asSecondOpinion(run) : run);
      lacksInput ||= !run.passed && !isChecker(line);
      if (run.unfinished) break;
    }
    const failed = runs.filter(({ passed }) => !passed);
    return {
      passed: failed.length === 0,
      findings: failed.flatMap(({ findings }) => findings),
      unfinished: (failed[0] && step.notInstalled) ?? failed.find(({ unfinished }) => unfinished)?.unfinished,
      incomplete: failed.find(({ incomplete }) => incomplete)?.incomplete ?? leftOut,
      timedOut: failed.some(({ timedOut }) => timedOut),
      output: failed.map(({ output }) => output).join("\n").slice(-MAX_OUTPUT_LENGTH),
      durationMs: runs.reduce((sum, { durationMs }) => sum + durationMs, 0),
    };
  }

  async #command(step: Step, line: string, launch: (line: string) => Launch, spentMs: number): Promise<StepRun> {
    const { root, tree } = this.options;
    const execute = (text: string): Promise<StepRun> => this.#execute(step, launch(text), spentMs);
    if (tree !== root || !line.startsWith("tsc")) return await execute(line);
    return await (await import("./incremental_tsc.ts")).withIncrementalTsc(root, step.dir, line, execute);
  }

  async #execute(step: Step, launch: Launch, spentMs: number): Promise<StepRun> {
    const { root, tree, env, deadline = Infinity, signal } = this.options;
    const started = Date.now();
    const limitMs = (step.timeoutSeconds ?? this.options.timeoutSeconds) * 1000;
    const timeoutMs = Math.max(0, Math.min(limitMs - spentMs, deadline - started));
    const reader = readerFor(root, tree, step.dir);
    const exit = await runProcess(launch, {
      cwd: join(tree, step.dir),
      env: { ...stepEnvironment(step, root, tree), ...env },
      timeoutMs,
      signal,
      onLine: (line) => reader.add(line),
    });
    const durationMs = Date.now() - started;
    if (exit === 0) return { passed: true, findings: [], output: "", durationMs };

    const findings = reader.findings();
    attachSources(tree, findings);
    const understood = findings.some(({ weight }) => weight === "cause");
    const missing = reader.notInstalled &&
      `something that it needs is not installed (${shorten(reader.notInstalled, 200)})`;
    let unfinished: string | undefined;
    if (exit === "timeout") unfinished = `timed out after ${Math.round((spentMs + timeoutMs) / 100) / 10} s`;
    else if (exit === "not-found") unfinished = `${launch.program} is not installed`;
    else if (meansNotStarted(exit)) unfinished = missing ?? `a program could not be started (exit code ${exit})`;
    // Go reports a module that it may not download at the line that imports it.
    else if (!understood || missing?.includes("GOPROXY")) unfinished = missing;
    if (exit === "timeout" || findings.every(({ weight }) => weight === "context")) {
      findings.push({ message: unfinished ?? `exited with code ${exit}`, weight: "hint" });
    }
    const timedOut = exit === "timeout";
    const incomplete = reader.cutShort;
    return { passed: false, findings, unfinished, timedOut, incomplete, output: reader.excerpt(), durationMs };
  }
}

/** A tool that trips over its own settings fails alike before and after any change, and so would pass for ever. */
function withCrashNoted(run: StepRun, script: string): StepRun {
  if (
    run.passed || !splitCommands(script).every(namesItsFindings) ||
    run.findings.some(({ weight }) => weight === "cause")
  ) return run;
  const said = run.findings.find(({ message }) => FAILURE_WORD.test(message)) ?? run.findings[0];
  return {
    ...run,
    incomplete: run.incomplete ?? `it fails without naming a place: ${shorten(said?.message ?? "", 160)}`,
  };
}

/** A bundler repeats the compiler's errors in other words, so its own count only where the compiler has no new one. */
function asSecondOpinion(run: StepRun): StepRun {
  const findings = run.findings.map((found): Finding =>
    found.weight === "cause" ? { ...found, weight: "hint" } : found
  );
  return { ...run, findings };
}

function failure(message: string): StepRun {
  return {
    passed: false,
    findings: [{ message, weight: "cause" }],
    incomplete: message,
    output: message,
    durationMs: 0,
  };
}
