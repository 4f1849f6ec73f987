// A new source file can make a claim wrong only by being what it names, in another letter case or in another place.
import { ancestorsOf, basename, isUnder } from "../platform/paths.ts";
import { foldCase } from "../platform/text.ts";
import { documentsToCheck } from "../project/documents_imported.ts";
import { decodePath } from "../project/mentions/path_shape.ts";
import type { Project } from "../project/project.ts";

/** With more, the check itself is quicker. */
const MAX_FILES = 200;

/** Whether no document holds the name of one of the `added` files, or of a folder that came with them. */
export async function areUnnamed(project: Project, added: ReadonlySet<string>): Promise<boolean> {
  if (added.size > MAX_FILES) return false;
  const [files, documents] = await Promise.all([project.files(), documentsToCheck(project)]);
  const written = documents.map(({ path }) => project.read(path) ?? "").join("\n");
  const text = foldCase(written.replace(/(?:%[\da-f]{2})+/gi, decodePath).replaceAll("\\", ""));
  const isNew = (path: string): boolean => files.every((file) => !isUnder(path, file) || added.has(file));
  const paths = new Set([...added].flatMap((file) => [file, ...ancestorsOf(file).slice(0, -1)]));
  return ![...paths].some((path) => text.includes(foldCase(basename(path))) && isNew(path));
}
