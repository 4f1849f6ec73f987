// The usual targets of a Makefile or justfile at the root, for a project that gives no other sign of its checks.
import { basename, dirname, join } from "../../platform/paths.ts";
import { just } from "../../project/task_runners/just.ts";
import { make } from "../../project/task_runners/make.ts";
import type { TaskRunner } from "../../project/task_runners/task_runner.ts";
import { makeStep, type Phase, type Step, unusedStep } from "../step.ts";
import { doubtAbout, isCompiler, isElsewhere, knownHazardOf } from "./recipe_safety.ts";
import { UNKNOWN } from "./recipe_variables.ts";
import { Recipes } from "./recipes.ts";
import { callsIn } from "./shell_calls.ts";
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
    const { hazard, doubt, compiles } = survey(file, goal, runner, ground);
    // Tests run only on request, and are programs of the project's own. A build that compiles nothing checks nothing.
    const refusal = hazard ?? (phase === "build" && !compiles ? "it calls no compiler" : phase !== "test" && doubt);
    if (refusal || !/^\w[\w./-]*$/.test(goal)) {
      const reason = `"${goal}" in ${file} is not run: ${refusal || "its name is no plain word"}`;
      return { ...unusedStep(name, phase, ".", reason), compiles };
    }
    // Editing how a program is built is everyday work, and editing how it is checked is not.
    const script = phase === "build" ? undefined : recipes.bodyOf(goal).join(" && ") || undefined;
    return {
      ...makeStep(name, phase, ".", `${runner.command} ${goal}`, `"${goal}" in ${file}`),
      script,
      isTarget: true,
      compiles,
    };
  });
}

function isOtherGoal(name = ""): boolean {
  return GOALS.some(([, , names]) => names.includes(name));
}

function recipesIn(file: string, { files }: Runner, { view }: Ground): Recipes {
  return new Recipes(files.read(view.read(file) ?? "", file, view).text ?? "", files === just);
}

interface Survey {
  /** What it is known to do besides checking, and what it may do. */
  hazard?: string;
  doubt?: string;
  compiles: boolean;
}

const MAX_INNER_CALLS = 100;

/** Reads all that a goal leads to, also through the calls that the runner makes of itself. */
function survey(top: string, goal: string, runner: Runner, ground: Ground): Survey {
  const found: Survey = { compiles: false };
  const visits = new Map([[`${top} ${goal}`, { file: top, goals: [goal] }]]);
  for (const { file, goals } of visits.values()) {
    const recipes = recipesIn(file, runner, ground);
    const included = recipes.included.map(({ name }) => name);
    // Make first brings its own files up to date.
    const reach = recipes.reachedFrom([...goals[0] ? goals : [recipes.first ?? ""], basename(file), ...included]);
    const outside = reach.made.some((target) =>
      target !== UNKNOWN && isElsewhere(target.startsWith("..") ? join(dirname(file), target) : target)
    );
    found.doubt ??= reach.obstacle ?? unreadPartOf(file, recipes, ground) ??
      (outside ? "it may write outside the project" : undefined);
    if (reach.needed.some((word) => word.includes("::"))) found.doubt ??= "it needs a recipe of a module";
    found.compiles ||= reach.needed.some((word) => word.endsWith(".o"));
    for (const command of reach.commands) {
      found.hazard ??= knownHazardOf(command);
      let dir = dirname(file);
      for (const words of callsIn(command)) {
        if (words[0] === "cd") dir = join(dir, words[1] ?? "~");
        found.compiles ||= isCompiler(words);
        const inner = words[0] === runner.name && visits.size < MAX_INNER_CALLS &&
          innerCall(words, dir, runner, ground);
        if (inner) visits.set([inner.file, ...inner.goals].join(" "), inner);
        else found.doubt ??= doubtAbout(words);
      }
    }
  }
  return found;
}

/** A call such as `make -C src all`, unless it has a part that cai cannot follow. */
function innerCall(
  [, ...args]: readonly string[],
  dir: string,
  runner: Runner,
  ground: Ground,
): { file: string; goals: string[] } | undefined {
  const at = args.indexOf("-C");
  const file = firstFile(ground, at < 0 ? dir : join(dir, args[at + 1] ?? ""), runner.files.fileNames);
  const goals = args.filter((word, index) =>
    (at < 0 || index < at || index > at + 1) && !/^(?:-[sk]|-j\S*|\d+|--silent|--no-print-directory)$/.test(word)
  );
  if (!file || goals.some((goal) => !/^\w[\w./-]*$/.test(goal))) return undefined;
  const isKnown = runner.files === make || goals.every((goal) => recipesIn(file, runner, ground).has(goal));
  return isKnown ? { file, goals } : undefined;
}

function unreadPartOf(file: string, { included }: Recipes, ground: Ground): string | undefined {
  const text = make.read(ground.view.read(file) ?? "", file, ground.view).text!;
  const unread = included.find(({ name, isOptional }) => {
    const path = join(dirname(file), name);
    // The reader follows only the names that are written out.
    if (ground.has(path)) return !text.includes(ground.view.read(path)!.replaceAll("\r\n", "\n"));
    return !/\.env/.test(name) && (!isOptional || /[*$]/.test(name) || isElsewhere(path) || ground.onDisk(path));
  });
  return unread && "it includes a file that cai cannot read";
}
