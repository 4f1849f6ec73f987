import { CaiError } from "../platform/errors.ts";
import { exists } from "../platform/files.ts";
import { globMatcher } from "../platform/glob.ts";
import { isAbsolute, join } from "../platform/paths.ts";
import type { FileView } from "../project/ecosystems/ecosystem.ts";
import { type Package, readPackages } from "../project/packages.ts";
import { type Config, configFrom, PHASES } from "../state/config.ts";
import { isOfKind, type Sought } from "./sought.ts";
import { deno } from "./stacks/deno.ts";
import { go } from "./stacks/go.ts";
import { gradle, maven } from "./stacks/jvm.ts";
import { node } from "./stacks/node.ts";
import { python } from "./stacks/python.ts";
import { ruby } from "./stacks/ruby.ts";
import { rust } from "./stacks/rust.ts";
import type { Ground, Stack } from "./stacks/stack.ts";
import { taskFileSteps } from "./stacks/task_files.ts";
import { customStep, type Step } from "./step.ts";

const STACKS: readonly Stack[] = [node, deno, python, go, rust, maven, gradle, ruby];

/** Projects in these folders are material, not the product, unless a workspace lists them. */
const SIDE_FOLDER =
  /(?:^|\/)(?:\.[^/]+|_*(?:[\w.]+[-_])*(?:fixtures?|templates?|examples?|samples?|demos?|benchmarks?|tests?)_*|template-[^/]+|test[-_]?data|archived?|fuzz|vendor|third[-_]?party|node_modules)\//i;

export interface Plan {
  /** In the order of their phases. */
  steps: Step[];
  packages: Package[];
  settings: Config["verify"];
}

/** Every step that the files in `view` call for. `root` is where tools are installed. It fills `sought`. */
export function planSteps(
  root: string,
  view: FileView,
  onDisk = (path: string): boolean => exists(root, path),
  sought: Sought = { paths: [], kinds: [] },
): Plan {
  const listed = new Set(view.files);
  const ground: Ground = {
    view,
    has: (path) => (sought.paths.push(path), listed.has(path)),
    hasAny(folder, { source }): boolean {
      sought.kinds.push([folder, source]);
      return view.files.some(isOfKind([folder, source]));
    },
    onDisk,
  };
  const all = readPackages(view);
  const isProduct = (found: Package): boolean =>
    found.workspace ? isProduct(found.workspace) : !SIDE_FOLDER.test(found.manifest);
  const packages = all.filter(isProduct);
  const readable = packages.filter(({ error }) => !error);
  const detected = [
    ...packages.flatMap(({ manifest, error }) => (error ? [brokenStep(`manifest:${manifest}`, error)] : [])),
    ...STACKS.flatMap((stack) =>
      stack.steps(readable.filter(({ ecosystem }) => ecosystem === stack.ecosystem), ground)
    ),
  ];
  let settings: Config["verify"];
  let steps: Step[];
  try {
    settings = configFrom(view.read).verify;
    // Whoever has written steps of their own has said how the project is checked.
    const isDescribed = Object.values(settings.steps).some((step) => typeof step === "string" || step && step.command);
    steps = configured([...detected, ...isDescribed ? [] : taskFileSteps(detected, ground)], settings);
  } catch (error) {
    if (!(error instanceof CaiError)) throw error;
    settings = configFrom(() => undefined).verify;
    steps = [brokenStep("config", error)];
  }
  return { steps: steps.sort((a, b) => PHASES.indexOf(a.phase) - PHASES.indexOf(b.phase)), packages, settings };
}

function brokenStep(name: string, error: CaiError): Step {
  return { name, phase: "typecheck", dir: ".", command: "cai verify", lines: [], why: error.message, broken: error };
}

function configured(detected: readonly Step[], settings: Config["verify"]): Step[] {
  const steps = new Map(detected.map((step) => [step.name, step]));
  for (const [name, setting] of Object.entries(settings.steps)) {
    if (setting === false) {
      const matches = globMatcher([name.replaceAll("/", "\\/").replace(/\*+/g, "{*,*/**}")]);
      for (const step of steps.values()) {
        if (step.name === name || matches(step.name)) {
          steps.set(step.name, { ...step, skipped: "turned off in the configuration" });
        }
      }
      continue;
    }
    const { command, cwd, ...rest } = typeof setting === "string" ? { command: setting, cwd: undefined } : setting;
    const known = steps.get(name);
    const dir = join(cwd ?? known?.dir ?? ".").replace(/(?<=.)\/$/, "");
    const wrong = (cause: string, nextStep: string): CaiError =>
      new CaiError(`.cai/config.json: step "${name}" ${cause}`, nextStep);
    if (isAbsolute(dir) || dir.split("/")[0] === "..") {
      throw wrong("has a cwd outside the repository", "Give a path from the root.");
    }
    if (!command && !known) throw wrong("has no command", "Add one, or use a name from cai verify --list.");
    const phase = known?.phase ?? PHASES.find((candidate) => candidate === name) ?? "adapter";
    const base = command ? { ...customStep(name, phase, dir, command), after: known?.after } : known!;
    steps.set(name, { ...base, ...rest, name, dir });
  }
  const builds = [...steps.values()].filter(({ phase }) => phase === "build").map(({ name }) => name);
  // cai cannot know what a configured test reads, or what a configured build writes.
  return Array.from(
    steps.values(),
    (step) => (step.phase === "test"
      ? {
        ...step,
        after: builds.filter((name) => !step.scope || !steps.get(name)!.scope || step.after?.includes(name)),
      }
      : step),
  );
}
