import { type Context, openContext } from "../context/context.ts";
import { type ContextDocuments, readDocuments } from "../context/documents.ts";
import { checkDrift } from "../drift/check.ts";
import { entryInfo } from "../platform/files.ts";
import { maybeCommit } from "../platform/git.ts";
import type { Recall } from "./memory.ts";

/** Outlasts the memory, since the documents change less often than the rest of the repository. */
let latest: ContextDocuments | undefined;

export function documentsIn(recall: Recall): Promise<ContextDocuments> {
  return recall("documents", async (project, watch) => {
    latest = await readDocuments(project, latest);
    watch(latest.documents.flatMap(({ aliases }) => aliases));
    return latest;
  });
}

export async function contextIn(recall: Recall, root: string): Promise<Context> {
  // A linked worktree keeps its HEAD outside the root, where only git may look.
  const head = entryInfo(root, ".git")?.isDirectory === false ? await maybeCommit(root, "HEAD") : "";
  return await recall(
    `context ${head}`,
    (project, onWatch) =>
      openContext(project, (_project, options) => checkDrift(project, { ...options, onWatch }), documentsIn(recall)),
  );
}
