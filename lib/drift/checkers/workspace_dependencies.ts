import { basename } from "../../platform/paths.ts";
import type { Mention } from "../../project/mentions/mention.ts";
import type { Package } from "../../project/packages.ts";
import type { Evidence } from "../evidence.ts";
import { issueAt } from "../findings.ts";
import type { DriftIssue } from "../issue.ts";
import { ownPackages, packagesByWord } from "../packages.ts";
import { doubtIn, wordingOf } from "../wording.ts";

const RELATION =
  /^[*\s(:—–-]*(?:depends (?:only )?on|uses|imports(?: from)?|consumes|is built on(?: top of)?)[:*\s]+(?:the )?$/i;
const AND = /^[*\s]*(?:,|,? and|&)[*\s]*$/;

/** What documents say about which workspace package depends on which. */
export function check(evidence: Evidence): DriftIssue[] {
  const members = evidence.shared(ownPackages).filter(({ workspace, name }) => workspace && name);
  if (members.length < 2) return [];
  const byWord = packagesByWord(members, ({ name, dir }) => [name!, dir, basename(dir)]);
  const named = (word: string): Package | undefined => {
    const [found, other] = byWord.get(word.replace(/\/$/, "")) ?? [];
    return other ? undefined : found;
  };
  const byName = Map.groupBy(members, ({ name }) => name!);
  const needs = (from: Package): Package[] => Object.keys(from.dependencies).flatMap((name) => byName.get(name) ?? []);
  const stated = evidence.documents.flatMap((document) =>
    relationsIn(document.mentions.spans).flatMap(([subject, mention]) => {
      const [from, to] = [named(subject.value), named(mention.value)];
      return from && to && from.ecosystem === to.ecosystem && !doubtIn(wordingOf(mention))
        ? [{ document, mention, from, to }]
        : [];
    })
  );
  const invalid = stated.filter(({ from, to }) => {
    const reached = new Set([from]);
    for (const current of reached) needs(current).forEach((next) => reached.add(next));
    return !reached.has(to);
  }).map(({ document, mention, from, to }) =>
    issueAt(document, mention, "dependency", {
      code: "WORKSPACE_DEPENDENCY_INVALID",
      severity: "warning",
      message: `${from.name} does not depend on ${to.name}: ${from.manifest} does not lead to it`,
      suggestion: "Correct the sentence, or declare the dependency.",
    })
  );
  // Only a document that lists a package's dependencies can leave one out.
  const missing = [...Map.groupBy(stated, ({ from }) => from)].flatMap(([from, [first, ...rest]]) =>
    needs(from).filter((to) => ![first!, ...rest].some((relation) => relation.to === to)).map((to) =>
      issueAt(first!.document, first!.mention, "dependency", {
        code: "WORKSPACE_DEPENDENCY_MISSING",
        severity: first!.document.kind === "scaffold" ? "warning" : "info",
        message: `${from.name} also depends on ${to.name}, which no document says`,
        suggestion: "Add it to the sentence.",
      })
    )
  );
  return [...invalid, ...missing];
}

/** The pairs in "`a` depends on `b`, `c` and `d`". */
function relationsIn(spans: readonly Mention[]): [from: Mention, to: Mention][] {
  let subject: Mention | undefined;
  return spans.flatMap((span, index): [Mention, Mention][] => {
    const previous = spans[index - 1];
    const between = previous?.block === span.block ? span.block.text.slice(previous.end, span.start) : "";
    if (RELATION.test(between)) subject = previous;
    else if (!AND.test(between)) subject = undefined;
    return subject ? [[subject, span]] : [];
  });
}
