// Checkers ask only one thing of source code: which words it holds. Most edits leave that as it was.
import { CaiError } from "../platform/errors.ts";
import { readText } from "../platform/files.ts";
import { readBlobs } from "../platform/git.ts";
import type { DirtyPath } from "../platform/git_status.ts";
import { escapeRegExp } from "../platform/text.ts";

/** Past these, comparing would cost more than checking again. */
const MAX_EDITS = 200;
const MAX_EDITED_BYTES = 1024 * 1024;

/** The uncommitted changes, without the edits after which a file holds the same of `words` as in HEAD. */
export async function tellingChanges(
  root: string,
  dirty: readonly DirtyPath[],
  words: readonly string[],
): Promise<DirtyPath[]> {
  const edits = dirty.filter(({ editedBlob }) => editedBlob);
  if (edits.length > MAX_EDITS) return [...dirty];
  if (words.length === 0) return dirty.filter(({ editedBlob }) => !editedBlob);
  const longestFirst = words.toSorted((a, b) => b.length - a.length);
  const anyWord = new RegExp(`\\b(?=(${longestFirst.map(escapeRegExp).join("|")})\\b)`, "g");
  const held = (text: string): string =>
    [...new Set(Array.from(text.matchAll(anyWord), ([, word]) => word))].sort().join();
  const silent = new Set<DirtyPath>();
  try {
    const before = await readBlobs(root, edits.map(({ editedBlob }) => editedBlob!));
    edits.forEach((edit, index) => {
      const [old, now] = [before[index], readText(root, edit.path, MAX_EDITED_BYTES)];
      if (old !== undefined && now !== undefined && held(old) === held(now)) silent.add(edit);
    });
  } catch (error) {
    // What cannot be compared may have changed.
    if (!(error instanceof CaiError)) throw error;
  }
  return dirty.filter((change) => !silent.has(change));
}
