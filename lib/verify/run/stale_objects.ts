// Many Makefiles do not say which objects a header concerns, and none notices that a source has gone.
import { commandLine } from "../../platform/shell.ts";
import type { Scene } from "../scene.ts";
import type { Step } from "../step.ts";

const SOURCE = /\.(?:c|cc|cpp|cxx|m)$/;
const HEADER = /\.(?:h|hh|hpp|hxx|inc|inl)$/;
/** Windows allows a shell's command 8,191 characters. */
const MAX_LINE_LENGTH = 8000;

/** After such a change, make is told that every source is new. `-B` would also overwrite a `config.h` of the user's. */
export async function withFreshObjects(step: Step, { bases: [base], view }: Scene): Promise<Step> {
  const isHidden = base?.changed.some(({ oldPath = "", newPath }) =>
    HEADER.test(oldPath) || (SOURCE.test(oldPath) && newPath !== oldPath)
  );
  if (!isHidden || step.skipped || !step.command.startsWith("make ")) return step;
  const sources = (await view()).files.filter((file) => SOURCE.test(file));
  const line = `${step.command} ${commandLine(sources.flatMap((file) => ["-W", file]))}`;
  return line.length > MAX_LINE_LENGTH ? step : { ...step, lines: [line] };
}
