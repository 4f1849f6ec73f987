import { childEnvironment } from "./environment.ts";
import { CaiError } from "./errors.ts";

/** Sends one request and gives the line that git answers it with. */
export type Ask = (request: string) => Promise<string>;

/** Keeps one git command running for requests that depend on its earlier answers. */
export async function withGitDialog<T>(
  cwd: string,
  args: readonly string[],
  env: Record<string, string>,
  talk: (ask: Ask) => Promise<T>,
): Promise<T> {
  const child = new Deno.Command("git", {
    args: [...args],
    cwd,
    clearEnv: true,
    env: childEnvironment({ GIT_NO_LAZY_FETCH: "1", ...env }),
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const [writer, reader] = [child.stdin.getWriter(), child.stdout.getReader()];
  // A git that has ended says why on stderr, which tells more than the broken pipe.
  const ignore = (): void => {};
  const ask: Ask = async (request) => {
    await writer.write(new TextEncoder().encode(request)).catch(ignore);
    let answer = "";
    while (!answer.endsWith("\n")) {
      const { value } = await reader.read();
      if (!value) throw new CaiError(`git ${args[0]} failed: ${(await child.stderr.text()).trim()}`);
      answer += new TextDecoder().decode(value);
    }
    return answer.trimEnd();
  };
  try {
    return await talk(ask);
  } finally {
    await writer.close().catch(ignore);
    await Promise.all([child.status, reader.cancel(), child.stderr.cancel().catch(ignore)]);
  }
}
