// What the checks of one run share. Whatever takes a process or a parser is fetched only when a check asks for it.
import { CaiError } from "../platform/errors.ts";
import type { FileView } from "../project/ecosystems/ecosystem.ts";
import type { Project } from "../project/project.ts";
import { type Snapshot, takeSnapshot } from "../project/snapshot.ts";
import type { Anchor } from "./baseline/anchor.ts";
import { type Base, openBase } from "./baseline/base.ts";
import { followHistory } from "./baseline/history.ts";
import { type GatePlan, Plans } from "./plan_cache.ts";
import type { RunnerOptions } from "./run/runner.ts";

export interface SceneRequest extends Pick<RunnerOptions, "deadline" | "signal"> {
  /** What failures are compared with. Absent without git. */
  anchor?: Anchor;
  /** The snapshot of the work tree, if the caller has taken it. */
  snapshot?: Snapshot;
  /** The last snapshot on which the same request found nothing new. */
  cleanAt?: Snapshot;
  /** Gets what is running whenever that changes. */
  onProgress?(running: readonly string[]): void;
}

export interface Scene extends Pick<SceneRequest, "cleanAt" | "onProgress"> {
  project: Project;
  /** Absent without git. */
  snapshot?: Snapshot;
  bases: readonly Base[];
  plan: GatePlan;
  runner: RunnerOptions;
  view(): Promise<FileView>;
  planAt(base: Base): Promise<GatePlan>;
  /** The changes since each state in which nothing was new: the bases, and `cleanAt`. */
  cleanStates(): Promise<Base[]>;
}

export async function openScene(project: Project, request: SceneRequest): Promise<Scene> {
  const { root } = project;
  const { anchor, cleanAt, deadline, signal, onProgress } = request;
  const status = await project.status();
  const snapshot = status && (request.snapshot ?? await takeSnapshot(root, status));
  const anchors = status && anchor ? await followHistory(root, anchor, status.head) : [];
  const bases = await Promise.all(anchors.map((each) => openBase(root, each, snapshot!)));
  const view = once(async (): Promise<FileView> => {
    const { presentFiles } = await import("../project/work_tree.ts");
    return { files: await presentFiles(project), read: project.read };
  });
  const cleanStates = once(async () => {
    try {
      return cleanAt && snapshot
        ? [...bases, await openBase(root, { snapshot: cleanAt, takenAt: 0 }, snapshot)]
        : bases;
    } catch (error) {
      // It may have expired, and only ever saves work.
      if (error instanceof CaiError) return bases;
      throw error;
    }
  });
  const plans = new Plans(root, view);
  const plan = await plans.present(bases[0]);
  const runner = { root, tree: root, timeoutSeconds: plan.settings.timeoutSeconds, deadline, signal };
  const planAt = (base: Base): Promise<GatePlan> => plans.at(base);
  return { project, snapshot, cleanAt, bases, plan, runner, view, planAt, cleanStates, onProgress };
}

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}
