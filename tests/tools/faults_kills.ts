// Kills cai at chosen system calls, which strace counts.
import * as fc from "fast-check";
import { CAI, start, tempFolder } from "../support/repo.ts";

const RENAMES = "?rename,?renameat,?renameat2";
const OTHERS = "write,openat,?unlink,unlinkat,?mkdir,mkdirat,?vfork,clone,?clone3";

/** How many random moments each command gets. */
export const RANDOM_KILLS = Number(Deno.env.get("CAI_RANDOM_KILLS") ?? 3);

/** Runs cai to its end, and lists the calls with which it changed the repository or started a program. */
export async function momentsOf(repo, args, options = {}) {
  const log = `${tempFolder()}/calls`;
  const trace = ["-y", "-o", log, "-e", `trace=${RENAMES},${OTHERS}`];
  await start("strace", [...trace, CAI, ...args], { ...options, cwd: repo.root }).done;
  const counts = {};
  return Deno.readTextFileSync(log).split("\n").flatMap((line) => {
    const call = /^\w+/.exec(line)?.[0];
    counts[call] = (counts[call] ?? 0) + 1;
    const changes = line.includes(repo.root) && (call !== "openat" || line.includes("O_CREAT"));
    const starts = /^(?:clone|vfork)/.test(line) && !line.includes("CLONE_THREAD");
    return changes || starts ? [{ call, count: counts[call], line }] : [];
  });
}

/** Each rename, when a draft is written and its file is not yet replaced, and a seeded choice of other moments. */
export async function renamesAndSomeOf(moments, seed, count = RANDOM_KILLS) {
  const { true: renames = [], false: others } = Object.groupBy(moments, ({ call }) => call.startsWith("rename"));
  const size = Math.min(count, others.length);
  const [chosen] = await fc.sample(fc.subarray(others, { minLength: size, maxLength: size }), { seed, numRuns: 1 });
  return [...renames, ...chosen];
}

/** Whether cai got as far as that call, and was killed before making it. */
export async function killedAt({ call, count }, repo, args, options = {}) {
  const trace = ["-o", "/dev/null", "-e", `trace=${call}`, "-e", `inject=${call}:signal=KILL:when=${count}`];
  return (await start("strace", [...trace, CAI, ...args], { ...options, cwd: repo.root }).done).code === 137;
}
