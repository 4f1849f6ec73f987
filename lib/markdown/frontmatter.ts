import { isRecord, stringAt, stringsAt } from "../platform/data.ts";
import { CaiError } from "../platform/errors.ts";
import { parseYaml } from "../platform/yaml.ts";

export interface Edge {
  /** Relative to the project or to the scaffold. */
  target: string;
  condition?: string;
}

export interface Frontmatter {
  name?: string;
  description?: string;
  triggers: string[];
  edges: Edge[];
  /** The files that a rule or pattern applies to, from `globs`, `paths` or `applyTo`. */
  globs: string[];
  /** Every key as written. */
  data: Record<string, unknown>;
}

/** Reads `Markdown.frontmatter`. It never fails: a field of the wrong shape counts as absent. */
export function parseFrontmatter(source: string | undefined): Frontmatter {
  const data = source ? fieldsOf(source) : {};
  const edges = [data.edges].flat().flatMap((edge): Edge[] => {
    const target = typeof edge === "string" ? edge : stringAt(edge, "target") ?? stringAt(edge, "path");
    return target ? [{ target, condition: stringAt(edge, "condition") }] : [];
  });
  const globs = ["globs", "paths", "applyTo"].flatMap((key) => stringsAt(data, key)).flatMap(splitGlobs);
  const [name, description] = [stringAt(data, "name"), stringAt(data, "description")];
  return { name, description, triggers: stringsAt(data, "triggers"), edges, globs, data };
}

/** Hosts accept what YAML does not, such as `globs: *.ts` or a colon in a description: such a value is its text. */
function fieldsOf(source: string): Record<string, unknown> {
  return maybeMapping(source) ?? Object.fromEntries(
    source.split(/\n(?=[\w-]+:)/).flatMap((field): [string, unknown][] => {
      const [, key, value = ""] = /^([\w-]+):([^]*)$/.exec(field) ?? [];
      if (!key) return [];
      const items = [...value.matchAll(/\n\s*- (.*)/g)].map(([, item]) => item!.trim());
      return Object.entries(maybeMapping(field) ?? { [key]: /^\s*\n\s*- /.test(value) ? items : value.trim() });
    }),
  );
}

function maybeMapping(source: string): Record<string, unknown> | undefined {
  try {
    const value = parseYaml(source, "frontmatter");
    return isRecord(value) ? value : undefined;
  } catch (error) {
    if (error instanceof CaiError) return undefined;
    throw error;
  }
}

/** Commas separate globs, except inside braces. */
function splitGlobs(list: string): string[] {
  const globs = list.replace(/^\[(.*[,*].*)\]$/, "$1").match(/(?:\{[^{}]*\}|[^,])+/g) ?? [];
  return globs.map((glob) => glob.trim().replace(/^(["'])(.*)\1$/, "$2")).filter(Boolean);
}
