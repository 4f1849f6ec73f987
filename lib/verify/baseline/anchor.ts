// Which states of the repository an agent is not to blame for.
import { git, maybeGit, splitNul } from "../../platform/git.ts";
import { type Snapshot, snapshotOfCommit } from "../../project/snapshot.ts";

/** The state that new breakage is measured from. */
export interface Anchor {
  snapshot: Snapshot;
  /** An ignored file that is newer than this may be made from later sources. */
  takenAt: number;
  /** For an agent session: the newest entry in HEAD's reflog at that time. */
  reflogEntry?: string;
}

/** What a rebase keeps of a commit. */
const SIGNATURE = "%ae %at %s";

/** The newest entries of HEAD's reflog: commit, action, signature and time, with \x01 between them. */
export async function readReflog(root: string, count: number): Promise<string[]> {
  const format = `--format=%H%x01%gs%x01${SIGNATURE}%x01%gd`;
  return splitNul(
    await maybeGit(root, [
      "log",
      "-g",
      "-z",
      "--no-show-signature",
      "--date=unix",
      format,
      `-${count}`,
      "HEAD",
      "--",
    ]) ?? "",
  );
}

/** The anchor of this moment. Git is asked while the snapshot is still being taken. */
export async function anchorAt(root: string, taking: Promise<Snapshot | undefined>): Promise<Anchor | undefined> {
  const [snapshot, [reflogEntry = ""]] = await Promise.all([taking, readReflog(root, 1)]);
  return snapshot && { snapshot, takenAt: Date.now(), reflogEntry };
}

export async function anchorOfCommit(root: string, commit: string | undefined): Promise<Anchor> {
  const seconds = commit ? await git(root, ["log", "-1", "--no-show-signature", "--format=%ct", commit, "--"]) : "0";
  return { snapshot: await snapshotOfCommit(root, commit), takenAt: (Number(seconds) + 1) * 1000 };
}
