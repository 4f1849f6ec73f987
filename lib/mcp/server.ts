// @ts-types="@modelcontextprotocol/sdk/server/index"
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  type Tool as ToolDefinition,
} from "@modelcontextprotocol/sdk/types.js";
import { toJsonSchema } from "@valibot/to-json-schema";
import { SentRecord } from "../context/sent_record.ts";
import { estimateTokens } from "../markdown/tokens.ts";
import { VERSION } from "../platform/distribution.ts";
import { describeError } from "../platform/errors.ts";
import { exists } from "../platform/files.ts";
import { logQuery } from "../state/query_log.ts";
import { validate } from "../state/schema.ts";
import { openMemory } from "./memory.ts";
import type { Connection, Tool } from "./tool.ts";
import { prepareTools, TOOLS } from "./tools.ts";
import { StdioTransport } from "./transport.ts";

const INSTRUCTIONS =
  "This repository's conventions, decisions and how-tos. Call cai_context_for_task before you start on a task, " +
  "in place of reading the documents whole. Check a section marked stale or drift against the code before you rely on it.";

/** Leaves time for the host to list the tools first. */
const IDLE_MS = 300;

/** Serves the repository at `root` until the client closes stdin. `print` writes a line to stdout. */
export async function serve(root: string, print: (line: string) => void): Promise<void> {
  const unlogged: Parameters<typeof logQuery>[] = [];
  const log: Connection["log"] = (tool, reads) => void unlogged.push([root, tool, reads]);
  const connection: Connection = { root, sent: new SentRecord(root), recall: openMemory(root), log };
  const server = new Server({ name: "cai", version: VERSION }, {
    capabilities: { tools: {}, resources: {} },
    instructions: INSTRUCTIONS,
    // Only elicitation needs a validator, and the default one is slow to set up.
    jsonSchemaValidator: {
      getValidator: () => () => ({ valid: false, data: undefined, errorMessage: "Not supported" }),
    },
  });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS.map(definitionOf) }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    const tool = TOOLS.find(({ name }) => name === params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `Unknown tool "${params.name}"`);
    return call(tool, params.arguments ?? {}, connection);
  });
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
  server.setRequestHandler(ListResourcesRequestSchema, async () => {
    return (await import("./resources.ts")).listResources(connection);
  });
  server.setRequestHandler(ReadResourceRequestSchema, async ({ params }) => {
    return (await import("./resources.ts")).readResource(connection, params.uri);
  });
  // An agent asks seconds after its host has connected, and by then the index can be ready.
  // A server that is registered for every folder also starts in a home folder, which must not be searched unasked.
  // A failure here is met again, and reported, by the first call.
  if (exists(root, ".git")) {
    server.oninitialized = () => setTimeout(() => prepareTools(connection).catch(() => {}), IDLE_MS);
  }
  const transport = new StdioTransport((line) => {
    print(line);
    for (const entry of unlogged.splice(0)) logQuery(...entry);
  });
  await server.connect(transport);
  await transport.serve();
}

function definitionOf({ name, description, input }: Tool): ToolDefinition {
  const { properties, required = [] } = toJsonSchema(input);
  const inputSchema = { type: "object", properties, ...(required.length > 0 && { required }) };
  const annotations = { readOnlyHint: true, openWorldHint: false };
  return { name, description, inputSchema: inputSchema as ToolDefinition["inputSchema"], annotations };
}

async function call(tool: Tool, args: Record<string, unknown>, connection: Connection): Promise<CallToolResult> {
  try {
    // Models often send null for an argument that they mean to leave out.
    const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));
    const input = validate(tool.input, given, tool.name, "Correct the arguments and call it again.");
    const { text, reads = [] } = await tool.run(input, connection);
    connection.log(tool.name, reads.length > 0 ? reads : [{ tokens: estimateTokens(text) }]);
    return { content: [{ type: "text", text }] };
  } catch (error) {
    return { content: [{ type: "text", text: describeError(error) }], isError: true };
  }
}
