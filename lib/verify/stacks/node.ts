import { stringsAt, valueAt } from "../../platform/data.ts";
import { isUnder, join } from "../../platform/paths.ts";
import { packageManagerOf } from "../../project/ecosystems/node.ts";
import type { Package } from "../../project/packages.ts";
import { makeStep, type Phase, type Step, stepName, unusedStep } from "../step.ts";
import { linterSteps } from "./node_linters.ts";
import { fansOut, hazardElsewhere, isPlaceholder, resolveScript, TYPECHECK_SCRIPTS } from "./scripts.ts";
import { type Ground, type Stack, upwards } from "./stack.ts";
import { implicitTypecheck, shareCompilerRun } from "./typescript.ts";

/** These frameworks rewrite generated types while they build, so nothing may read the types meanwhile. */
const TYPE_GENERATORS = ["next", "nuxt", "astro", "@sveltejs/kit", "@react-router/dev"];
const TEST_FILE = /(?:^|\/)(?:test\/.*|test(?:-[^/]*)?|[^/]*[._-]test)\.[cm]?[jt]s$/;

export const node: Stack = {
  ecosystem: "node",
  steps(packages, ground) {
    const stepsByPackage = new Map(packages.map((found) => [found, packageSteps(found, packages, ground)]));
    for (const [found, steps] of stepsByPackage) {
      for (const step of steps) step.after = [...buildsBefore(step, found, packages), ...buildsRepeated(step, found)];
    }
    return [...stepsByPackage.values()].flat();
  },
};

function packageSteps(found: Package, packages: readonly Package[], ground: Ground): Step[] {
  const { dir, scripts } = found;
  const members = packages.filter(({ workspace }) => workspace === found);
  const script = (tool: string, phase: Phase, name: string | undefined): Step | undefined =>
    name && scripts[name] ? scriptStep(tool, phase, name, found, packages, ground) : undefined;

  const typecheck = script("typecheck", "typecheck", typecheckScript(found)) ??
    (workspaceChecksTypes(found, packages) ? undefined : implicitTypecheck(found, members, ground));
  const build = script("build", "build", "build");
  if (build) build.outputMissing = entryPoints(found).some((file) => !ground.onDisk(join(dir, file)));
  if (typecheck && build) shareCompilerRun(typecheck, build);
  const lint = script("lint", "adapter", "lint");
  const steps = [typecheck, build, lint, ...linterSteps(found, lint, ground), script("test", "test", "test")];
  return steps.filter((step) => step !== undefined).map((step) => ({ ...surroundings(found, ground), ...step }));
}

function typecheckScript({ scripts }: Package): string | undefined {
  // Svelte and Astro call it "check", and tsc does not read their components.
  return TYPECHECK_SCRIPTS.find((name) => scripts[name]) ??
    (/\b(?:svelte-check|astro check)\b/.test(scripts.check ?? "") ? "check" : undefined);
}

/** Where a workspace has scripts for it, a member without one is covered by the root's, or left out on purpose. */
function workspaceChecksTypes({ workspace }: Package, packages: readonly Package[]): boolean {
  return packages.some((other) =>
    workspace && (other === workspace || other.workspace === workspace) && typecheckScript(other)
  );
}

function scriptStep(
  tool: string,
  phase: Phase,
  name: string,
  found: Package,
  packages: readonly Package[],
  ground: Ground,
): Step {
  const { dir, manifest } = found;
  const owner = found.workspace ?? found;
  const manager = packageManagerOf(owner.dir, owner.data, ground.view);
  const resolved = resolveScript(name, found.scripts);
  const memberScripts = packages.filter(({ workspace }) => workspace === found).flatMap((member) =>
    (phase === "typecheck" ? typecheckScript(member) : member.scripts[name] && name) || []
  );
  const lines = resolved.lines.filter((line) => !memberScripts.some((script) => fansOut(line, script)));
  const others = packages.filter((other) => other !== found).map(({ scripts }) => scripts);
  const refusal = resolved.refusal ?? lines.map((line) => hazardElsewhere(line, others)).find(Boolean);
  const skip = (reason: string): Step => unusedStep(tool, phase, dir, reason);
  if (refusal) return skip(`the "${name}" script is not run: ${refusal}`);
  if (lines.length === 0) return skip("each package's own script runs instead");
  const findsNoTests = lines.join() === "node --test" && !ground.hasAny(".", TEST_FILE);
  if (isPlaceholder(lines) || findsNoTests) return skip(`the "${name}" script is a placeholder`);

  const run = `${manager} run ${name}`;
  const altered = resolved.altered || lines.length < resolved.lines.length;
  const command = altered ? lines.map((line) => asTyped(line, dir, ground)).join(" && ") : run;
  const step = makeStep(tool, phase, dir, command, `"${name}" script in ${manifest}`);
  // Plug'n'Play has no node_modules, bun may be the only runtime, and only a manager sets all npm_ variables.
  const needsManager = manager === "bun" || ground.onDisk(join(owner.dir, ".pnp.cjs")) ||
    lines.some((line) => /\bnpm_[a-z]/.test(line));
  const env = {
    npm_lifecycle_event: name,
    npm_package_name: found.name ?? "",
    npm_package_version: found.version ?? "",
  };
  return { ...step, env, lines: needsManager && !altered ? [run] : lines, script: lines.join(" && ") };
}

/** Outside a script, an installed tool is not on the PATH. */
function asTyped(line: string, dir: string, ground: Ground): string {
  const program = /^\w[\w.-]*(?= |$)/.exec(line)?.[0];
  return program && upwards(dir).some((up) => ground.onDisk(join(up, "node_modules/.bin", program)))
    ? `npx ${line}`
    : line;
}

function surroundings({ dir, dependencies, workspace }: Package, ground: Ground): Partial<Step> {
  const installed = upwards(dir).some((up) =>
    ["node_modules", ".pnp.cjs"].some((name) => ground.onDisk(join(up, name)))
  );
  const needsPackages = Object.keys({ ...dependencies, ...workspace?.dependencies }).length > 0;
  return {
    searchPath: upwards(dir).map((up) => join(up, "node_modules/.bin")),
    notInstalled: needsPackages && !installed
      ? `the dependencies of ${join(workspace?.dir ?? dir, "package.json")} are not installed`
      : undefined,
  };
}

function entryPoints({ data }: Package): string[] {
  const leaves = (value: unknown): string[] =>
    typeof value === "object" && value ? Object.values(value).flatMap(leaves) : stringsAt(value);
  return ["main", "types", "exports"].flatMap((key) => leaves(valueAt(data, key))).filter((file) =>
    /^[^*]+\.\w+$/.test(file)
  );
}

/** A script that builds another folder too must not do so while that folder's own step does. */
function buildsRepeated({ script = "" }: Step, { dir, members }: Package): string[] {
  const folders = members ? [] : Array.from(script.matchAll(/(?:--prefix|--cwd|--dir|-C|\bcd)[ =]([\w@./-]+)/g));
  return folders.map(([, folder]) => join(dir, folder!).replace(/\/$/, ""))
    .filter((folder) => folder !== dir && isUnder(dir, folder))
    .map((folder) => stepName("build", folder));
}

/** The builds whose output `step` may read. */
function buildsBefore(step: Step, found: Package, packages: readonly Package[]): string[] {
  const siblings = packages.filter(({ workspace }) => workspace && workspace === found.workspace);
  const upstream = new Set([found]);
  for (const { dependencies } of upstream) {
    for (const sibling of siblings) if (Object.hasOwn(dependencies, sibling.name ?? "")) upstream.add(sibling);
  }
  upstream.delete(found);
  if (found.workspace) upstream.add(found.workspace);
  const isRoot = packages.some(({ workspace }) => workspace === found);
  if (step.phase !== "build") {
    for (const member of packages) if (member.workspace === found) upstream.add(member);
    // With references, tsc writes and reads the folder that a build may be clearing.
    const usesOutput = /\btsc (?:-b|--build)\b/.test(step.script ?? step.lines.join());
    const readsOwnBuild = isRoot || usesOutput || step.phase === "test" ||
      TYPE_GENERATORS.some((name) => name in found.dependencies);
    if (readsOwnBuild) upstream.add(found);
  }
  return Array.from(upstream, ({ dir }) => stepName("build", dir));
}
