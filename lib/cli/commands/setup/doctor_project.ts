import { recordAt } from "../../../platform/data.ts";
import { stringEntries } from "../../../project/ecosystems/ecosystem.ts";
import { currentView, type Package, readPackages } from "../../../project/packages.ts";
import type { Project } from "../../../project/project.ts";

/** The project in the fields that Cai 1.5 printed. */
export async function projectSummary(project: Project): Promise<object> {
  const packages = readPackages(await currentView(project));
  const main = packages.find(({ dir }) => dir === ".");
  const members = packages.filter(({ workspace }) => workspace);
  const label = ({ dir, name }: Package): string => (dir === "." ? "root" : name ?? dir);
  const development = stringEntries(recordAt(main?.data, "devDependencies"));
  const dependencies = Object.entries(main?.dependencies ?? {}).filter(([name]) => !Object.hasOwn(development, name));
  return {
    rootManifest: main
      ? {
        type: main.manifest,
        name: main.name ?? null,
        version: main.version ?? null,
        dependencies: Object.fromEntries(dependencies),
        devDependencies: development,
        scripts: main.scripts,
      }
      : null,
    workspaces: members.map(({ dir, name }) => ({ path: dir, name })),
    workspaceDependencies: members.flatMap((from) =>
      members.filter(({ name = "" }) => Object.hasOwn(from.dependencies, name)).map((to) => ({
        from: from.dir,
        to: to.dir,
      }))
    ),
    commands: [...(main ? [main] : []), ...members].flatMap((found) =>
      Object.keys(found.scripts).map((script) => `${label(found)}:${script}`)
    ),
  };
}
