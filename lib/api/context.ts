import { openContext } from "../context/context.ts";
import { type ContextDocuments, readDocuments } from "../context/documents.ts";
import { routeTask } from "../context/route.ts";
import type { Routing, RoutingRequest } from "../context/routing.ts";
import { checkDrift } from "../drift/check.ts";
import { openProject } from "../project/project.ts";
import { findRoot } from "../project/root.ts";

export type { RoutedSection, Routing, RoutingRequest } from "../context/routing.ts";

/** The options of {@link contextForTask}. */
export interface ContextOptions extends RoutingRequest {
  /** The repository, or any folder in it. */
  root: string;
  /** Rejects the call once it is aborted. */
  signal?: AbortSignal;
}

/** Those of the last call, whose index serves again if they have not changed. */
let latest: ContextDocuments | undefined;

/**
 * The sections of a repository's agent documents that apply to a task, within a token budget.
 * It is the routing behind `cai context` and the MCP tool `cai_context_for_task`.
 *
 * @example
 * ```ts
 * import { contextForTask } from "@cai/cli";
 *
 * const { sections } = await contextForTask({ root: ".", task: "add a payment provider", budget: 600 });
 * for (const { id, freshness } of sections) console.log(id, freshness);
 * ```
 */
export async function contextForTask({ root, signal, ...request }: ContextOptions): Promise<Routing> {
  signal?.throwIfAborted();
  const project = openProject(await findRoot(root));
  const context = latest = await openContext(project, checkDrift, readDocuments(project, latest));
  signal?.throwIfAborted();
  const routing = await routeTask(context, request);
  signal?.throwIfAborted();
  return routing;
}
