// Taking cai's entries out of a file also takes out the containers that held only them, and a file left empty. That is
// wrong only where the user had such an empty thing before. The receipt covers that case, and exists only then.
import { diffChars } from "diff";
import * as v from "valibot";
import { keyOf } from "../../platform/hash.ts";
import { parseJsonc } from "../../platform/jsonc.ts";
import { validate } from "../../state/schema.ts";
import type { Draft } from "./draft.ts";

/** JSON, under an ending that no formatter checks. */
const RECEIPT_FILE = ".cai/uninstall.state";

/** By file: the hash of its text without cai's entries, and how many characters to keep, drop (< 0) or what to add. */
const receiptSchema = v.record(
  v.string(),
  v.object({ stripped: v.string(), repair: v.array(v.union([v.number(), v.string()])) }),
);
type Note = v.InferOutput<typeof receiptSchema>[string];

/** A file of the user's in which cai keeps entries. Both functions take `""` for a missing file. */
export interface ManagedFile {
  path: string;
  holds: string;
  /** The text with cai's current entries. */
  add(text: string): string;
  /** The text without any entry of cai's. */
  strip(text: string): string;
}

/** Plans `change` so that, when the last of cai's entries goes, the file is as it was before the first came. */
export async function changeEntries(draft: Draft, file: ManagedFile, change: (text: string) => string): Promise<void> {
  const before = draft.read(file.path);
  const after = change(before ?? "");
  if (after === (before ?? "")) return;
  const receipt = validate(
    receiptSchema,
    parseJsonc(draft.read(RECEIPT_FILE) ?? "{}", RECEIPT_FILE),
    RECEIPT_FILE,
    "Delete it: it only restores empty lists and files.",
  );
  const key = draft.realPath(file.path);
  const original = before && await restored(before, file.strip(before), receipt[key]);
  const stripped = file.strip(after);
  const hasEntries = stripped !== after;
  draft.write(file.path, hasEntries ? after : original, file.holds);

  if (hasEntries && original !== undefined && original !== (stripped || undefined)) {
    receipt[key] = await noteFor(stripped, original);
  } else if (Object.hasOwn(receipt, key)) delete receipt[key];
  else return;
  const lines = Object.entries(receipt).map(([path, note]) => `  ${JSON.stringify(path)}: ${JSON.stringify(note)}`);
  const text = lines.length > 0 ? `{\n${lines.join(",\n")}\n}\n` : undefined;
  draft.write(RECEIPT_FILE, text, "the empty lists and files that uninstall puts back");
  // A run that is cut short must leave no edit without its note.
  draft.putFirst(RECEIPT_FILE);
}

async function noteFor(stripped: string, original: string): Promise<Note> {
  const repair = diffChars(stripped, original)
    .map(({ value, added, removed }) => (added ? value : removed ? -value.length : value.length));
  return { stripped: await keyOf(stripped), repair };
}

/** Once the user has changed the file, the note no longer fits and an empty container of theirs goes too. */
async function restored(text: string, stripped: string, note: Note | undefined): Promise<string | undefined> {
  if (stripped === text) return text;
  if (note?.stripped !== await keyOf(stripped)) return stripped || undefined;
  let offset = 0;
  return note.repair.map((step) => {
    if (typeof step === "string") return step;
    offset += Math.abs(step);
    return step > 0 ? stripped.slice(offset - step, offset) : "";
  }).join("");
}
