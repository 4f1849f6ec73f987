// How the loop's commands talk to programs: JSON in, one JSON document out, and exit 1 unless it says ok.
import type * as v from "valibot";
import { CaiError, describeError } from "../../../platform/errors.ts";
import { validate } from "../../../state/schema.ts";
import { printError, printJson } from "../../terminal.ts";

/** devloop's exit code for a wrong call. */
export const WRONG_CALL = 64;

/** For a command whose first argument is a repository. */
export function repoArgument({ args }: { args: string[] }): string | undefined {
  return args[0];
}

export function parseJson(text: string, source: string = "stdin"): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new CaiError(
      text.trim() ? `${source} is not JSON: ${describeError(error)}` : `${source} is empty`,
      "Give it one JSON object.",
    );
  }
}

export function parseInput<S extends v.GenericSchema>(schema: S, text: string, command: string): v.InferOutput<S> {
  return validate(schema, parseJson(text), "stdin", `See cai loop ${command} --help.`);
}

/** Prints what `work` returns. A guard that could not run says so in the same form, and never exits 0. */
export async function answer(work: () => object | Promise<object>, errorCode: number = 1): Promise<number> {
  try {
    const result = await work();
    printJson(result);
    return "ok" in result && !result.ok ? 1 : 0;
  } catch (error) {
    return refuse(error, errorCode);
  }
}

export function refuse(error: unknown, code: number = 1): number {
  if (!(error instanceof CaiError)) throw error;
  printJson({ ok: false, error: describeError(error) });
  printError(`cai: ${describeError(error)}`);
  return code;
}
