// What a target of make or a recipe of just may run. It errs towards more, as that only makes cai leave a step out.

/** A rule or an assignment: a line that is not indented, with the indented lines below it. */
interface Definition {
  names: string[];
  isVariable: boolean;
  /** What follows the colon or the equals sign. */
  value: string;
  body: string[];
}

const ASSIGNMENT = /^(?:(?:export|override) +)*([\w.-]+) *(?:[:?+!]|::)?=(.*)$/;
const RULE = /^@?([^:#=\s][^:#]*):(?!=)([^#]*)/;
const REFERENCE = /\$[({]([\w.-]+)[)}]|\{\{ *([\w-]+) *\}\}/g;
const MAX_EXPANSIONS = 5;
const MAX_COMMAND_LENGTH = 4000;

export function callsRunner(command: string): boolean {
  return /\b(?:make|just)\b/i.test(command);
}

export class Recipes {
  readonly #definitions: Definition[] = [];
  readonly #byName = new Map<string, Definition[]>();

  /** In a justfile the words after a recipe's name are its parameters, and in a Makefile more targets. */
  constructor(text: string, hasParameters: boolean) {
    let open: Definition | undefined;
    for (const line of text.replaceAll("\\\n", " ").split("\n")) {
      const [variable, rule, macro] = [ASSIGNMENT.exec(line.trim()), RULE.exec(line), /^define +(\S+)/.exec(line)];
      const isInMacro = open?.isVariable && open.value === "define" && !line.startsWith("endef");
      if (isInMacro || (/^\t/.test(line) || (hasParameters && /^ /.test(line)))) open?.body.push(line.trim());
      else if (macro) open = this.#add([macro[1]!], true, "define");
      else if (variable) open = this.#add([variable[1]!], true, variable[2]!.trim().replace(/^(["'])(.*)\1$/, "$2"));
      else if (rule) {
        const [needs = "", ...inline] = rule[2]!.split(";");
        open = this.#add(rule[1]!.trim().split(/\s+/).slice(0, hasParameters ? 1 : undefined), false, needs);
        open.body.push(...inline);
      } else if (line.startsWith("endef")) open = undefined;
    }
  }

  #add(names: string[], isVariable: boolean, value: string): Definition {
    const definition = { names, isVariable, value, body: [] };
    this.#definitions.push(definition);
    for (const name of names) this.#byName.set(name, [...this.#byName.get(name) ?? [], definition]);
    return definition;
  }

  /** The target that make builds unasked. */
  get first(): string | undefined {
    const first = this.#byName.get(".DEFAULT_GOAL")?.at(-1)?.value ??
      this.#definitions.find(({ names, isVariable }) => !isVariable && !/^\.|%/.test(names[0]!))?.names[0];
    return first && this.#expanded(first);
  }

  has(name: string): boolean {
    return this.#byName.get(name)?.some(({ isVariable }) => !isVariable) ?? false;
  }

  /** The commands that stand under `name` itself, as they are written. */
  bodyOf(name: string): string[] {
    return (this.#byName.get(name) ?? []).flatMap(({ body }) => body).filter((line) => line && !line.startsWith("#"));
  }

  /** The commands and values of all that `goals` lead to, with the variables filled in. */
  reachedFrom(goals: readonly string[]): string[] {
    // No word shows which rule for a pattern or a variable is used, and a variable's own command runs for any goal.
    const unnamed = this.#definitions.filter(({ names, value }) =>
      names.some((name) => /[%$]/.test(name)) || /\$\(shell |`/.test(value)
    );
    const reached = new Set([...goals.flatMap((goal) => this.#byName.get(goal) ?? []), ...unnamed]);
    const lines: string[] = [];
    for (const { value, body, isVariable } of reached) {
      const commands = body.map((line) => line.replace(/^[@+-]+/, "")).filter((line) => !line.startsWith("#"));
      const calls = commands.filter(callsRunner);
      const variables = commands.flatMap((line) => line.match(/(?<=\$[({](?:call )?|\{\{ *)[\w.-]+/g) ?? []);
      const words = [value, ...calls].flatMap((line) => line.match(/[\w./-]+/g) ?? []);
      for (const name of [...words, ...variables]) this.#byName.get(name)?.forEach((next) => reached.add(next));
      lines.push(...commands, ...isVariable || /\.o\b/.test(value) ? [value] : []);
    }
    return lines.map((line) => this.#expanded(line));
  }

  #expanded(line: string, depth = 0): string {
    const filled = line.replace(
      REFERENCE,
      (reference, forMake, forJust) =>
        this.#byName.get(forMake ?? forJust)?.find(({ isVariable }) => isVariable)?.value ?? reference,
    ).slice(0, MAX_COMMAND_LENGTH);
    return filled === line || depth === MAX_EXPANSIONS ? filled : this.#expanded(filled, depth + 1);
  }
}
