import { valueAt } from "../../platform/data.ts";
import { join } from "../../platform/paths.ts";
import { commandLine } from "../../platform/shell.ts";
import type { Package } from "../../project/packages.ts";
import { makeStep, type Phase, type Step, unusedStep } from "../step.ts";
import { isChecker } from "./script_safety.ts";
import { resolveScript, TYPECHECK_SCRIPTS } from "./scripts.ts";
import type { Ground, Stack } from "./stack.ts";

export const deno: Stack = {
  ecosystem: "deno",
  steps: (packages, ground) =>
    packages.filter(({ workspace }) => !workspace).flatMap((found) => projectSteps(found, ground)),
};

function projectSteps(found: Package, ground: Ground): Step[] {
  const { dir, manifest, scripts, data } = found;
  const plain = (tool: string, phase: Phase, command: string, unused?: string | false): Step =>
    unused ? unusedStep(tool, phase, dir, unused) : makeStep(tool, phase, dir, command, manifest);
  const task = (tool: string, phase: Phase, names: readonly string[]): Step | undefined => {
    const name = names.find((candidate) => Object.hasOwn(scripts, candidate));
    return name ? taskStep(tool, phase, name, found) : undefined;
  };
  // Beside a package.json, a deno.json often only serves publishing or formatting.
  const isNodeProject = ground.has(join(dir, "package.json")) && "package.json says how this project is checked";
  const hasTests = ground.hasAny(".", /(?:^|[/._])test\.[cm]?[jt]sx?$/);
  const typecheck = task("deno-check", "typecheck", [...TYPECHECK_SCRIPTS, "check"]);
  const lint = task("deno-lint", "adapter", ["lint"]);
  const checksTypes = [typecheck, lint].some((step) => /\bdeno check\b/.test(step?.script ?? ""));
  return [
    typecheck ??
      plain(
        "deno-check",
        "typecheck",
        "deno check --cached-only .",
        isNodeProject || (checksTypes && "the lint task covers it"),
      ),
    task("deno-build", "build", ["build"]),
    lint ?? plain("deno-lint", "adapter", "deno lint", !valueAt(data, "lint") && "no lint task or configuration"),
    task("deno-test", "test", ["test"]) ??
      plain("deno-test", "test", "deno test --cached-only", isNodeProject || (!hasTests && "no test files")),
  ].filter((step) => step !== undefined);
}

function taskStep(tool: string, phase: Phase, name: string, { dir, manifest, scripts }: Package): Step {
  const { lines, altered, refusal } = resolveScript(name, scripts);
  if (refusal) return unusedStep(tool, phase, dir, `the "${name}" task is not run: ${refusal}`);
  const script = lines.join(" && ");
  // Tasks are written for Deno's own shell.
  const command = commandLine(["deno", "task", ...(altered ? ["--eval", script] : [name])]);
  const step = { ...makeStep(tool, phase, dir, command, `"${name}" task in ${manifest}`), script };
  return lines.length > 0 && lines.every((line) => isChecker(line) && !/[*$]/.test(line)) ? { ...step, lines } : step;
}
