// @ts-types="@modelcontextprotocol/sdk/types"
import { type ListResourcesResult, McpError, type ReadResourceResult } from "@modelcontextprotocol/sdk/types.js";
import { currentDocuments } from "./recalled.ts";
import type { Connection } from "./tool.ts";

const SCHEME = "cai://scaffold/";
const MIME_TYPE = "text/markdown";
const RESOURCE_NOT_FOUND = -32002;

function uriOf(path: string): string {
  return SCHEME + path.split("/").map(encodeURIComponent).join("/");
}

export async function listResources(connection: Connection): Promise<ListResourcesResult> {
  const { documents } = await currentDocuments(connection);
  const resources = documents.map(({ path, frontmatter: { description } }) => {
    return { uri: uriOf(path), name: path, description, mimeType: MIME_TYPE };
  });
  return { resources };
}

export async function readResource(connection: Connection, uri: string): Promise<ReadResourceResult> {
  const { documents } = await currentDocuments(connection);
  const isAsked = (path: string): boolean => uri === uriOf(path) || uri === SCHEME + path;
  const document = documents.find(({ path, aliases }) => [path, ...aliases].some(isAsked));
  if (!document) throw new McpError(RESOURCE_NOT_FOUND, `${uri} is not a context document`, { uri });
  connection.log("resources/read", [{ file: document.path, tokens: document.tokens }]);
  return { contents: [{ uri, mimeType: MIME_TYPE, text: document.text }] };
}
