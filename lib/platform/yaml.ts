import { parse, YAMLError } from "yaml";
import { CaiError } from "./errors.ts";

/** Parses one YAML document. `file` names it in an error. */
export function parseYaml(text: string, file: string): unknown {
  try {
    return parse(text, { logLevel: "error" });
  } catch (error) {
    // The library reports an alias that is undefined, or expands too far, as a ReferenceError.
    if (!(error instanceof YAMLError || error instanceof ReferenceError)) throw error;
    const cause = error.message.split(" at line ")[0];
    const line = error instanceof YAMLError ? error.linePos?.[0].line : undefined;
    throw new CaiError(`${file}${line ? `:${line}` : ""}: not valid YAML (${cause})`, "Fix the syntax there.");
  }
}
