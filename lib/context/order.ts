import { type AgentDocument, byPath } from "../project/documents.ts";

type Placed = Pick<AgentDocument, "path" | "kind">;

/** What changes least comes first, which keeps the start of an answer the same for a prompt cache. */
const TOPICS = ["decisions", "stack", "architecture", "conventions", "setup"];
const KINDS = ["scaffold", "instructions", "imported", "rule", "pattern", "skill", "agent"];

/** `decisions` for `.cai/context/decisions.md`, `deploy` for `.claude/skills/deploy/SKILL.md`. */
export function shortNameOf(path: string): string {
  return /([^/]+?)(?:\/SKILL|\.instructions)?(?:\.mdc?)?$/i.exec(path)?.[1] ?? path;
}

/** Skills and subagents are procedures that a host loads by itself when they are called for. */
export function isProcedure({ kind }: Placed): boolean {
  return kind === "skill" || kind === "agent";
}

function rankOf({ path, kind }: Placed): number {
  const topic = TOPICS.indexOf(shortNameOf(path).toLowerCase());
  return topic >= 0 ? topic : TOPICS.length + KINDS.indexOf(kind);
}

export function byStability(a: Placed, b: Placed): number {
  return rankOf(a) - rankOf(b) || a.path.split("/").length - b.path.split("/").length || byPath(a, b);
}
