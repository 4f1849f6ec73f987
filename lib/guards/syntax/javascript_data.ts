import type { SyntaxNode } from "@lezer/common";
import { parse, unquoted } from "./javascript.ts";
import { nodesOf, partsOf, type Source, textOf } from "./tree.ts";

/**
 * What a configuration written as code says, without running it: each outermost object literal, and
 * `{ ignores }` for ESLint's `globalIgnores([…])`. A computed value appears as its source text.
 */
export function literalsOf(path: string, text: string): unknown[] {
  const source = { text, tree: parse(text, path) };
  let end = 0;
  return nodesOf(source, "ObjectExpression", "CallExpression").flatMap((node) => {
    const isIgnoreList = node.name === "CallExpression" && textOf(source, node.firstChild) === "globalIgnores";
    if (node.from < end || (node.name === "CallExpression" && !isIgnoreList)) return [];
    end = node.to;
    return [isIgnoreList ? { ignores: valueOf(source, partsOf(node.lastChild)[0]) } : valueOf(source, node)];
  });
}

function valueOf(source: Source, node: SyntaxNode | null | undefined): unknown {
  switch (node?.name) {
    case "ObjectExpression":
      return Object.fromEntries(
        partsOf(node).map((property) => [unquoted(source, property.firstChild), valueOf(source, property.lastChild)]),
      );
    case "ArrayExpression":
      return partsOf(node).filter(({ name }) => name !== "Spread").map((item) => valueOf(source, item));
    case "BooleanLiteral":
      return textOf(source, node) === "true";
    case "Number":
      return Number(textOf(source, node));
    case "UnaryExpression":
      return Number(textOf(source, node)) || textOf(source, node);
    default:
      return unquoted(source, node);
  }
}
