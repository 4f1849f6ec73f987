import { type Context, openContext } from "../context/context.ts";
import { type ContextDocuments, readDocuments, sourcesOf } from "../context/documents.ts";
import { checkDrift } from "../drift/check.ts";
import { entryInfo } from "../platform/files.ts";
import { maybeCommit } from "../platform/git.ts";
import { UNLISTED_PLACES } from "../project/documents.ts";
import type { Work } from "./memory.ts";
import type { Connection } from "./tool.ts";

/** Outlasts the memory, since the documents change less often than the rest of the repository. */
let latest: ContextDocuments | undefined;

const readLatest: Work<ContextDocuments> = async (project, watch) => {
  const all = latest = await readDocuments(project, latest);
  watch([...UNLISTED_PLACES, ...sourcesOf(all)]);
  return all;
};

export function currentDocuments({ recall }: Connection): Promise<ContextDocuments> {
  return recall("documents", readLatest);
}

export async function currentContext({ root, recall }: Connection): Promise<Context> {
  // A linked worktree keeps its HEAD outside the root, where only git may look.
  const head = entryInfo(root, ".git")?.isDirectory === false ? await maybeCommit(root, "HEAD") : "";
  return await recall(`context ${head}`, (project, onWatch) => {
    const reading = readLatest(project, onWatch);
    return openContext(project, (_project, options) => checkDrift(project, { ...options, onWatch }), reading);
  });
}
