import { isCaiState, maybeGit, splitNul } from "./git.ts";

export interface DirtyPath {
  path: string;
  untracked: boolean;
  /** A submodule, or another repository or worktree that lies inside this one. */
  repository: boolean;
  /** "MODE,ID" of the file in HEAD. */
  committed?: string;
  /** The blob in HEAD, if this is a regular file of which only the content differs. */
  editedBlob?: string;
}

export interface WorkTreeStatus {
  /** Absent before the first commit. */
  head?: string;
  /** Absent on a detached HEAD. */
  branch?: string;
  /** Everything that may differ from HEAD. A rename is a removal and an addition. */
  dirty: DirtyPath[];
}

/** How many space-separated fields stand before the path, by the record's first letter. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1 };

interface StatusOptions {
  env?: Record<string, string>;
  /** git's own, as `name=value`. */
  settings?: readonly string[];
  /** Leave out what is uncommitted inside submodules. */
  staysOutside?: boolean;
}

/** HEAD and the uncommitted paths from one git process; `undefined` outside a repository. */
export async function readStatus(
  root: string,
  { env, settings = [], staysOutside }: StatusOptions = {},
): Promise<WorkTreeStatus | undefined> {
  const output = await maybeGit(root, [
    ...settings.flatMap((setting) => ["-c", setting]),
    "status",
    "--porcelain=v2",
    "-z",
    "--branch",
    "--no-ahead-behind",
    "--no-renames",
    "--untracked-files=all",
    `--ignore-submodules=${staysOutside ? "dirty" : "none"}`,
  ], { env });
  if (output === undefined) return undefined;
  const status: WorkTreeStatus = { dirty: [] };
  for (const record of splitNul(output)) {
    const fields = record.split(" ");
    const [kind = "", name, value] = fields;
    if (kind === "#" && name === "branch.oid" && value !== "(initial)") status.head = value;
    if (kind === "#" && name === "branch.head" && value !== "(detached)") status.branch = value;
    const skipped = FIELDS_BEFORE_PATH[kind];
    if (skipped === undefined) continue;
    const path = fields.slice(skipped).join(" ");
    if (isCaiState(path)) continue;
    const untracked = kind === "?";
    const repository = untracked ? path.endsWith("/") : value?.startsWith("S") === true;
    const committed = kind === "1" && fields[3] !== "000000" ? `${fields[3]},${fields[6]}` : undefined;
    const isEdit = kind === "1" && /^(100\d+) \1 \1$/.test(fields.slice(3, 6).join(" "));
    const editedBlob = isEdit ? fields[6] : undefined;
    status.dirty.push({ path: path.replace(/\/$/, ""), untracked, repository, committed, editedBlob });
  }
  return status;
}
