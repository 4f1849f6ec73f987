import { median, type Timing } from "./measure.ts";

const ROUNDS = 30;
/** Slow calls get fewer rounds. */
const MAX_WARM_MS = 1000;
/** Lets a server finish what it does after an answer, as it can between an agent's calls. */
const BETWEEN_CALLS_MS = 2;

export const INITIALIZE = {
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } },
};

export function lineOf(message: object): string {
  return `${JSON.stringify({ jsonrpc: "2.0", id: 1, ...message })}\n`;
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export interface Server {
  /** From the start of the process to its answer to `initialize`. */
  startMs: number;
  /** The tools that it offers. */
  tools: string[];
  /** The time of one call. The tool `ping` is the protocol's own, which does no work. */
  call(tool: string, args: object): Promise<number>;
  close(): Promise<void>;
}

/** Starts a server and greets it as a host does. */
export async function startServer([program, ...args]: string[], cwd: string): Promise<Server> {
  const launched = performance.now();
  const child = new Deno.Command(program!, { args, cwd, stdin: "piped", stdout: "piped" }).spawn();
  const [input, output] = [child.stdin.getWriter(), child.stdout.getReader()];
  const send = (message: object): Promise<void> => input.write(new TextEncoder().encode(lineOf(message)));
  const ask = async (message: object): Promise<{ ms: number; result: { tools?: { name: string }[] } }> => {
    const started = performance.now();
    await send(message);
    let reply = "";
    for (let chunk; !reply.endsWith("\n") && (chunk = (await output.read()).value);) {
      reply += new TextDecoder().decode(chunk);
    }
    const ms = performance.now() - started;
    const { result } = JSON.parse(reply);
    if (!result || result.isError) throw new Error(`${JSON.stringify(message)} failed: ${reply}`);
    return { ms, result };
  };
  await ask(INITIALIZE);
  const startMs = performance.now() - launched;
  await send({ id: undefined, method: "notifications/initialized" });
  const { tools = [] } = (await ask({ method: "tools/list" })).result;
  return {
    startMs,
    tools: tools.map(({ name }) => name),
    call: async (name, args) =>
      (await ask(name === "ping" ? { method: name } : { method: "tools/call", params: { name, arguments: args } })).ms,
    close: async () => void await Promise.all([input.close(), child.status]),
  };
}

/** The median time of the calls after the first, each with other words. */
export async function timeWarmCalls(server: Server, tool: string, argsFor: (round: number) => object): Promise<number> {
  const times: number[] = [];
  for (let spent = 0; times.length < ROUNDS && (times.length < 3 || spent < MAX_WARM_MS); spent += times.at(-1)!) {
    await pause(BETWEEN_CALLS_MS);
    times.push(await server.call(tool, argsFor(times.length + 1)));
  }
  return median(times);
}

/** The time of a new server's first call, and that of later ones. */
export async function timeCalls(
  argv: string[],
  cwd: string,
  tool: string,
  argsFor: (round: number) => object,
): Promise<Timing[]> {
  const server = await startServer(argv, cwd);
  const [first, warm] = [await server.call(tool, argsFor(0)), await timeWarmCalls(server, tool, argsFor)];
  await server.close();
  return [{ name: `${tool}, first`, medianMs: first }, { name: `${tool}, warm`, medianMs: warm }];
}
