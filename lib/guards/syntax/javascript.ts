// Tests of Vitest, Jest, Mocha, Jasmine, Playwright, AVA, node:test, Bun and Deno.
import type { SyntaxNode, Tree } from "@lezer/common";
import { parser } from "@lezer/javascript";
import type { Declaration, Found, Marker } from "./outline.ts";
import { isConditional, nodesOf, partsOf, type Source, type Span, textOf, withComma } from "./tree.ts";

const RUNNER = /^(?:([xf])(?=it$|test$|describe$|context$))?(?:(it|test|specify|bench)|describe|suite|context)$/;
const SKIP = /^(skip|todo|ignore|fixme|fails?|failing)$/;
const SKIP_IF = /^(skipIf|runIf|todoIf|if)$/;
const NEUTRAL = /^(each|for|prop|concurrent|sequential|serial|parallel|shuffle|describe)$/;
const FUNCTION = /^(ArrowFunction|FunctionExpression|FunctionDeclaration|Property)$/;

/** One name of `a.b(…).c`. Its span runs from the dot to the end of its own arguments. */
interface Link extends Span {
  name: string;
  argument?: string;
}

type Aliases = Map<string, string[]>;

export function parse(text: string, path: string): Tree {
  const dialect = /\.tsx$/i.test(path) ? "ts jsx" : /\.[cm]?ts$/i.test(path) ? "ts" : "jsx";
  return parser.configure({ dialect }).parse(text);
}

export function unquoted(source: Source, node: SyntaxNode | null | undefined): string {
  const text = textOf(source, node);
  return /^["'`]/.test(text) ? text.slice(1, -1).replace(/\\(["'`\\])/g, "$1") : text;
}

function chainOf(source: Source, node: SyntaxNode | null): Link[] {
  const links: Link[] = [];
  let call: SyntaxNode | undefined;
  for (; node; node = node.firstChild) {
    const end = { to: call?.to ?? node.to, argument: call && textOf(source, partsOf(call.lastChild)[0]) };
    if (node.name === "VariableName" || node.name === "this") {
      return [{ name: textOf(source, node), from: node.from, ...end }, ...links.reverse()];
    }
    if (node.name === "MemberExpression") {
      links.push({ name: unquoted(source, partsOf(node).at(-1)), from: node.firstChild!.to, ...end });
      call = undefined;
    } else if (/^(Call|TaggedTemplate|Instantiation)Expression$/.test(node.name)) call = node;
    else break;
  }
  return [];
}

/** The names under which this file knows the runner's functions. An empty list is a namespace. */
function aliasesOf(source: Source): Aliases {
  const aliases: Aliases = new Map([["Deno", []]]);
  for (const definition of nodesOf(source, "VariableDefinition")) {
    const [name, before, parent] = [textOf(source, definition), definition.prevSibling, definition.parent!];
    const original = textOf(source, before?.prevSibling);
    if (before?.name === "as" && original === "*") aliases.set(name, []);
    else if (/^(as|:)$/.test(before?.name ?? "") && RUNNER.test(original)) aliases.set(name, [original]);
    else if (parent.name === "ImportDeclaration") {
      if (/^(node:test|ava|tape)$/.test(unquoted(source, parent.getChild("String")))) aliases.set(name, ["test"]);
    } else if (definition.nextSibling?.name === "Equals") {
      const names = resolved(chainOf(source, definition.nextSibling.nextSibling), aliases).map((link) => link.name);
      const kept = names.filter((word) => word !== "extend");
      if (RUNNER.test(kept[0] ?? "") && kept.slice(1).every(isModifier)) aliases.set(name, kept);
    }
  }
  return aliases;
}

function resolved(links: Link[], aliases: Aliases): Link[] {
  const [first, ...rest] = links;
  const names = first && aliases.get(first.name);
  return names ? [...names.map((name) => ({ name, from: first.from, to: first.from })), ...rest] : links;
}

function isModifier(name: string): boolean {
  return name === "only" || SKIP.test(name) || SKIP_IF.test(name) || NEUTRAL.test(name);
}

function chainMarkers([root, ...modifiers]: Link[]): Marker[] {
  const prefix = RUNNER.exec(root!.name)?.[1];
  const markers = modifiers.flatMap(({ name, from, to, argument }): Marker[] => {
    if (name === "only" || SKIP.test(name)) {
      return [{ effect: name === "only" ? "focus" : "skip", conditional: false, from, to }];
    }
    const always = /^(runIf|if)$/.test(name) ? "false" : "true";
    return SKIP_IF.test(name) ? [{ effect: "skip", conditional: argument !== always, from, to }] : [];
  });
  if (!prefix) return markers;
  const effect = prefix === "x" ? "skip" : "focus";
  return [{ effect, conditional: false, from: root!.from, to: root!.from + 1 }, ...markers];
}

function propertyNamed(source: Source, object: SyntaxNode | undefined, name: string): SyntaxNode | undefined {
  return partsOf(object).find((property) => unquoted(source, property.firstChild) === name);
}

function optionMarkers(source: Source, options: SyntaxNode | undefined): Marker[] {
  const properties = partsOf(options);
  return properties.flatMap((property): Marker[] => {
    const [key, value] = [unquoted(source, property.firstChild), property.lastChild];
    if ((key !== "only" && !SKIP.test(key)) || textOf(source, value) === "false") return [];
    const conditional = !/^(BooleanLiteral|String)$/.test(value?.name ?? "");
    const span = withComma(properties.length === 1 ? options! : property);
    return [{ effect: key === "only" ? "focus" : "skip", conditional, ...span }];
  });
}

/** `this.skip()`, `ctx.skip()` and Playwright's `test.skip(condition)`, as statements. */
function statementMarker(source: Source, call: SyntaxNode, links: Link[], args: SyntaxNode[]): Marker | undefined {
  const [receiver, method] = links.map(({ name }) => name);
  const statement = call.parent!;
  if (links.length !== 2 || !/^(Expression|Return)Statement$/.test(statement.name)) return undefined;
  if (!/^(this|t|ctx|context|test|testInfo)$/.test(receiver!) || !/^(skip|todo|fixme)$/.test(method!)) return undefined;
  const hasCondition = args[0] !== undefined && !/^(["'`]|true$)/.test(textOf(source, args[0]));
  const conditional = hasCondition || isConditional(call, FUNCTION);
  const wholeFile = statement.parent?.name === "Script";
  return { effect: "skip", conditional, wholeFile, from: statement.from, to: statement.to };
}

function declarationOf(source: Source, call: SyntaxNode, links: Link[], args: SyntaxNode[]): Declaration | undefined {
  const [root = "", ...modifiers] = links.map(({ name }) => name);
  const runner = RUNNER.exec(root);
  const isSubtest = root === "t" && modifiers.length === 1 && /^(test|step)$/.test(modifiers[0]!);
  const [first] = args;
  if (!first || !(isSubtest || (runner && modifiers.every(isModifier)))) return undefined;
  const options = args.find(({ name }) => name === "ObjectExpression");
  const isTitled = /String$/.test(first.name);
  const body = args.findLast(({ name }) => FUNCTION.test(name)) ?? propertyNamed(source, options, "fn") ??
    args.slice(1).find(({ name }) => /^(VariableName|CallExpression|MemberExpression)$/.test(name));
  const title = first === options
    ? propertyNamed(source, options, "name")?.lastChild
    : first === body
    ? first.getChild("VariableDefinition")
    : first;
  if (!title || (!body && !(isTitled && modifiers.length > 0))) return undefined;
  const kind = (isSubtest || runner?.[2]) && !modifiers.includes("describe") ? "test" : "suite";
  return { kind, name: unquoted(source, title), from: call.from, to: call.to, body };
}

export function findTests(source: Source): Found {
  const aliases = aliasesOf(source);
  const found: Found = { declarations: [], markers: [] };
  for (const call of nodesOf(source, "CallExpression")) {
    const isCallee = /^(Call|Member)Expression$/.test(call.parent!.name) && call.parent!.from === call.from;
    if (isCallee) continue;
    const links = resolved(chainOf(source, call.firstChild), aliases);
    const args = partsOf(call.getChild("ArgList"));
    const declaration = declarationOf(source, call, links, args);
    if (declaration) {
      found.declarations.push(declaration);
      const options = args.find(({ name }) => name === "ObjectExpression");
      found.markers.push(...chainMarkers(links), ...optionMarkers(source, options));
    } else {
      const marker = statementMarker(source, call, links, args);
      if (marker) found.markers.push(marker);
    }
  }
  return found;
}
