// The usual targets of a Makefile or justfile at the root, for a project that gives no other sign of its checks.
import { basename, dirname } from "../../platform/paths.ts";
import { just } from "../../project/task_runners/just.ts";
import { make } from "../../project/task_runners/make.ts";
import type { TaskRunner } from "../../project/task_runners/task_runner.ts";
import { makeStep, type Phase, type Step, unusedStep } from "../step.ts";
import { callsRunner, Recipes } from "./recipes.ts";
import { call, isUnsafe, refusalOf } from "./script_safety.ts";
import { firstFile, type Ground } from "./stack.ts";

interface Runner {
  name: string;
  files: TaskRunner;
  command: string;
}

const RUNNERS: readonly Runner[] = [
  // It goes on after an error, so that an old one hides no new one.
  { name: "make", files: make, command: "make -k -s" },
  { name: "just", files: just, command: "just" },
];

const GOALS: readonly (readonly [tool: string, Phase, names: readonly string[]])[] = [
  ["typecheck", "typecheck", ["typecheck", "type-check"]],
  ["build", "build", ["build", "compile", "all"]],
  ["lint", "adapter", ["lint"]],
  ["test", "test", ["test", "tests", "check"]],
];

/** A `build` without one of these makes an image, a site or a package, which checks nothing. */
const COMPILER =
  /\$[({](?:CC|CXX|FC)\b|\.o\b|(?<![\w.-])(?:g?cc|[cg]\+\+|clang(?:\+\+)?|cmake --build|ninja|gfortran|javac|ghc|swiftc|zig|dune|mix compile)(?![\w.-])/;

/** A target can do anything, so more is left out than from a package's scripts. */
const BEYOND_CHECKING: readonly (readonly [RegExp, string])[] = [
  [
    call(
      "sudo|docker(?:-compose)?|podman|vagrant|ssh|rsync|kubectl|helm|terraform|ansible[\\w-]*|gcloud|aws|gh|psql|mysql",
    ),
    "it reaches beyond the project's files",
  ],
  [
    call(
      String
        .raw`\S+ install|go (?:get|mod (?:tidy|download))|uv (?:sync|add|lock)|apt(?:-get)?|git (?:clone|fetch|submodule)|pre-commit|tox|nox`,
    ),
    "it installs or downloads",
  ],
  [
    call(
      String
        .raw`(?:go|zig) fmt|mix format|(?:gofmt|goimports|gofumpt|shfmt|clang-format|yapf|autopep8|sed|rubocop)[^;&|]* -(?:[iwaA]|-in-place)`,
    ),
    "it rewrites sources",
  ],
];

function hazardOf(command: string): string | undefined {
  const said = command.replace(/\b(?:echo|printf) (?:"[^"`]*"|'[^']*')/g, "echo").replace(/[`)]/g, " ");
  return BEYOND_CHECKING.find(([pattern]) => said.search(pattern) >= 0)?.[1] ??
    (isUnsafe(said) ? refusalOf(said) ?? "it rewrites sources or watches" : undefined);
}

/** Steps for the kinds of check that `detected` lacks: tests, and all the others. */
export function taskFileSteps(detected: readonly Step[], ground: Ground): Step[] {
  const isCovered = (phase: Phase): boolean =>
    detected.some((step) => !step.skipped && (step.phase === "test") === (phase === "test"));
  const wanted = GOALS.filter(([, phase]) => !isCovered(phase));
  const runner = wanted[0] && RUNNERS.find(({ files }) => firstFile(ground, ".", files.fileNames));
  if (!runner) return [];
  const file = firstFile(ground, ".", runner.files.fileNames)!;
  const recipes = recipesIn(file, runner, ground);
  return wanted.flatMap(([tool, phase, names]) => {
    const goal = names.find((name) => recipes.has(name)) ??
      (phase === "build" && runner.files === make && !isOtherGoal(recipes.first) ? recipes.first : undefined);
    if (!goal) return [];
    const name = `${runner.name}-${tool}`;
    const commands = commandsOf(goal, recipes, runner, ground);
    const refusal = commands.map(hazardOf).find(Boolean) ??
      (phase === "build" && !commands.some((command) => COMPILER.test(command)) && "it calls no compiler");
    if (refusal || !/^\w[\w./-]*$/.test(goal)) {
      return unusedStep(name, phase, ".", `"${goal}" in ${file} is not run: ${refusal || "its name is no plain word"}`);
    }
    // Editing how a program is built is everyday work, and editing how it is checked is not.
    const script = phase === "build" ? undefined : recipes.bodyOf(goal).join(" && ") || undefined;
    return { ...makeStep(name, phase, ".", `${runner.command} ${goal}`, `"${goal}" in ${file}`), script };
  });
}

function isOtherGoal(name = ""): boolean {
  return GOALS.some(([, , names]) => names.includes(name));
}

function recipesIn(file: string, { files }: Runner, { view }: Ground): Recipes {
  return new Recipes(files.read(view.read(file) ?? "", file, view).text ?? "", files === just);
}

/** With those of the task files in the folders that they name, for the default goal and any that they name. */
function commandsOf(goal: string, recipes: Recipes, runner: Runner, ground: Ground): string[] {
  const commands = recipes.reachedFrom([goal]);
  if (!commands.some(callsRunner)) return commands;
  const wordsSoFar = (): string[] => [goal, ...commands.flatMap((command) => command.match(/[\w.-]+/g) ?? [])];
  for (const file of ground.view.files.filter((path) => runner.files.fileNames.includes(basename(path)))) {
    if (dirname(file) === "." || !wordsSoFar().includes(basename(dirname(file)))) continue;
    const inner = recipesIn(file, runner, ground);
    const calls = commands.filter(callsRunner).join(" ");
    commands.push(...inner.reachedFrom([goal, inner.first ?? "", ...calls.match(/[\w.-]+/g) ?? []]));
  }
  return commands;
}
