// The SDK's own stdio transport needs Node's streams, which cost as much to load as Deno does to start.
// @ts-types="@modelcontextprotocol/sdk/shared/stdio"
import { deserializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
// @ts-types="@modelcontextprotocol/sdk/shared/transport"
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { ErrorCode, type JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { CaiError } from "../platform/errors.ts";

const MAX_MESSAGE_CHARACTERS = 4 * 1024 * 1024;

export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  readonly #unanswered = new Set<unknown>();
  #onAnswer = (): void => {};

  /** `write` sends one line to the client. */
  constructor(readonly write: (line: string) => void) {}

  start(): Promise<void> {
    return Promise.resolve();
  }

  /** Ends when the client has closed stdin and every request that it sent before is answered. */
  async serve(): Promise<void> {
    const [decoder, buffer] = [new TextDecoder(), new Uint8Array(64 * 1024)];
    let pending = "";
    for (let size; (size = await Deno.stdin.read(buffer)) !== null;) {
      const lines = decoder.decode(buffer.subarray(0, size), { stream: true }).split("\n");
      lines[0] = pending + lines[0];
      pending = lines.pop()!;
      for (const line of lines) this.#receive(line);
      if (pending.length > MAX_MESSAGE_CHARACTERS) throw new CaiError("An MCP message is over 4 MiB", "Send less.");
    }
    this.#receive(pending);
    while (this.#unanswered.size > 0) await new Promise<void>((resolve) => (this.#onAnswer = resolve));
  }

  #receive(line: string): void {
    if (!line.trim()) return;
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(line);
    } catch (cause) {
      const code = cause instanceof SyntaxError ? ErrorCode.ParseError : ErrorCode.InvalidRequest;
      return void this.send({ jsonrpc: "2.0", error: { code, message: "Not a JSON-RPC message" } });
    }
    if ("method" in message && "id" in message) this.#unanswered.add(message.id);
    // A cancelled request gets no answer.
    else if ("method" in message && message.method === "notifications/cancelled") {
      this.#unanswered.delete(message.params?.requestId);
    }
    this.onmessage?.(message);
  }

  send(message: JSONRPCMessage): Promise<void> {
    if (!("method" in message)) this.#unanswered.delete(message.id);
    this.#onAnswer();
    this.write(JSON.stringify(message));
    return Promise.resolve();
  }

  close(): Promise<void> {
    this.onclose?.();
    return Promise.resolve();
  }
}
