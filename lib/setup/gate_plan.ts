import { presenceIn } from "../platform/presence.ts";
import type { Project } from "../project/project.ts";
import type { Plan } from "../verify/plan.ts";

const plans = new WeakMap<Project, Promise<Plan>>();

/** The project's steps, planned once. The code for that loads while git lists the files and the probes start. */
export function gatePlanOf(project: Project): Promise<Plan> {
  if (!plans.has(project)) plans.set(project, readPlan(project));
  return plans.get(project)!;
}

async function readPlan(project: Project): Promise<Plan> {
  const [files, { planSteps }] = await Promise.all([project.files(), import("../verify/plan.ts")]);
  return planSteps(project.root, { files, read: project.read }, presenceIn(project.root));
}
