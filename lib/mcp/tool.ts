import type * as v from "valibot";
import type { SentRecord } from "../context/sent_record.ts";
import type { Recall } from "./memory.ts";

export interface Connection {
  root: string;
  sent: SentRecord;
  recall: Recall;
  /** Adds to the query log once the answer is sent. */
  log(tool: string, reads: { file?: string; tokens: number }[]): void;
}

export interface Answer {
  text: string;
  /** The tokens that came from each document, for the query log. */
  reads?: { file: string; tokens: number }[];
}

export interface Tool<Input extends v.GenericSchema = v.GenericSchema> {
  name: string;
  description: string;
  input: Input;
  run(input: v.InferOutput<Input>, connection: Connection): Promise<Answer>;
}

/** Infers the type of the input from its schema. */
export function defineTool<Input extends v.GenericSchema>(tool: Tool<Input>): Tool {
  return tool as Tool;
}
