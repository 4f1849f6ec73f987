import type { Check } from "../../../setup/doctor/check.ts";
import { columns, dim, green, red, yellow } from "../../terminal.ts";

const COLOURS = { ok: green, info: dim, warn: yellow, error: red };

export function checkLines(checks: readonly Check[]): string[] {
  return columns(checks.flatMap(({ name, status, message, advice }) => [
    [COLOURS[status](status), name, message],
    ...(advice ? [["", "", `→ ${advice}`]] : []),
  ]));
}
