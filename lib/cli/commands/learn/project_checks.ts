import type { ProjectCheck } from "../../../learn/patterns/guide.ts";
import type { Project } from "../../../project/project.ts";
import { gatePlanOf } from "../../../setup/gate_plan.ts";

/** The commands that `cai verify --full` would run, for a guide to name. */
export async function projectChecks(project: Project): Promise<ProjectCheck[]> {
  return (await gatePlanOf(project)).steps.filter(({ skipped, broken }) => !skipped && !broken);
}
