// deno run -A scripts/quality/companions.ts REPOSITORY...: replays each one's last commits against the history before.
import { columns } from "../../lib/cli/terminal.ts";
import { findCompanions } from "../../lib/context/companions.ts";
import { companionsToName } from "../../lib/context/related_files.ts";
import { git, splitNul } from "../../lib/platform/git.ts";
import { readCommitLog } from "../../lib/project/commit_log.ts";

const COMMITS = 200;

/** Hits are the named files that the commit really changed. */
class Tally {
  named = 0;
  hits = 0;

  add(paths: readonly string[], changed: ReadonlySet<string>): void {
    this.named += paths.length;
    this.hits += paths.filter((path) => changed.has(path)).length;
  }

  toString(): string {
    return `${this.hits} of ${this.named} (${percent(this.hits, this.named)})`;
  }
}

function percent(part: number, whole: number): string {
  return whole === 0 ? "-" : `${(100 * part / whole).toFixed(1)}%`;
}

/**
 * Each commit is replayed as one agent session that edits its files in git's order, so a companion that was already
 * edited or named is not named again. Asking about each file alone counts those easy hits too.
 */
async function replay(root: string): Promise<string[]> {
  const log = await git(root, ["rev-list", "--no-merges", "--min-parents=1", "--parents", `-n${COMMITS}`, "HEAD"]);
  const commits = log.trim().split("\n").map((line) => line.split(" ") as [commit: string, parent: string]);
  const [inSession, alone] = [new Tally(), new Tally()];
  let [edits, spokenEdits, spokenCommits] = [0, 0, 0];
  for (const [commit, parent] of commits) {
    const table = new Map(findCompanions(await readCommitLog(root, parent)));
    const before = new Set(splitNul(await git(root, ["ls-tree", "-r", "-z", "--name-only", parent])));
    const changed = new Set(splitNul(await git(root, ["diff-tree", "-r", "-z", "--name-only", parent, commit])));
    const known = new Set<string>();
    const spokenBefore = spokenEdits;
    for (const file of changed) {
      known.add(file);
      const named = (isNews: (path: string) => boolean): string[] =>
        companionsToName(table.get(file) ?? [], (path) => before.has(path) && isNews(path)).map(({ path }) => path);
      const news = named((path) => !known.has(path));
      for (const path of news) known.add(path);
      inSession.add(news, changed);
      alone.add(named(() => true), changed);
      edits++;
      if (news.length > 0) spokenEdits++;
    }
    if (spokenEdits > spokenBefore) spokenCommits++;
  }
  return [root, `${inSession}`, `${alone}`, percent(spokenEdits, edits), percent(spokenCommits, commits.length)];
}

const rows = [["", "Right, in a session", "Right, file by file", "Speaks on edits", "Speaks on commits"]];
for (const root of Deno.args) rows.push(await replay(Deno.realPathSync(root)));
console.log(columns(rows).join("\n"));
