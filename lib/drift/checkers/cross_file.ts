import { join } from "../../platform/paths.ts";
import { NODE_LOCKFILES } from "../../project/ecosystems/node.ts";
import type { CommandMention } from "../../project/mentions/mention.ts";
import type { ParsedDocument } from "../../project/parsed_documents.ts";
import { isPortable } from "../credibility.ts";
import { declarations } from "../dependencies/declared.ts";
import { allows, compareLines, type VersionClaim, versionClaims } from "../dependencies/versions.ts";
import type { Evidence } from "../evidence.ts";
import { issueAt } from "../findings.ts";
import type { DriftIssue } from "../issue.ts";
import { doubtIn, wordingOf } from "../wording.ts";

/** Documents about the same folder that contradict each other. */
export function check(evidence: Evidence): DriftIssue[] {
  return [...versionConflicts(evidence), ...managerConflicts(evidence)];
}

function versionConflicts(evidence: Evidence): DriftIssue[] {
  const exact = evidence.shared(versionClaims).filter(({ isMinimum }) => !isMinimum);
  return [...Map.groupBy(exact, ({ key, document }) => `${document.scope}\0${key}`).values()].flatMap((claims) => {
    const declared = evidence.shared(declarations).get(claims[0]!.key) ?? [];
    const isDeclared = (claim: VersionClaim): boolean => declared.some((declaration) => allows(declaration, claim));
    const differ = (a: VersionClaim, b: VersionClaim): boolean => compareLines(a.line, b.line) !== 0;
    // A document that names two versions knows of both.
    if (claims.some((a) => claims.some((b) => a.document === b.document && differ(a, b)))) return [];
    const right = claims.find(isDeclared) ?? claims[0]!;
    return claims.filter((claim) => differ(claim, right) && !isDeclared(claim)).map((claim) =>
      issueAt(claim.document, claim.mention, "version", {
        code: "CROSS_FILE_CONFLICT",
        severity: "error",
        message: `${claim.name} is ${claim.line.join(".")} here, but ${
          right.line.join(".")
        } in ${right.document.path}:${right.mention.line}`,
        suggestion: "State the version in one place.",
        explanation: "Agents read both documents, and both cannot be right.",
      })
    );
  });
}

function managerConflicts({ documents, tree }: Evidence): DriftIssue[] {
  const users = documents.filter((document) => !isPortable(document) && document.kind !== "named").flatMap(
    (document) => {
      const uses = document.mentions.commands.filter((command) => isManagerUse(document, command));
      const managers = new Set(uses.map(({ words }) => words[0]!));
      return managers.size === 1 ? [{ document, mention: uses[0]!, manager: uses[0]!.words[0]! }] : [];
    },
  );
  return [...Map.groupBy(users, ({ document }) => document.scope)].flatMap(([scope, group]) => {
    const locked = Object.entries(NODE_LOCKFILES).filter(([file]) => tree.isFile(join(scope, file))).map(([, name]) =>
      name as string
    );
    const right = group.find(({ manager }) => locked.includes(manager)) ?? group[0]!;
    return group.filter(({ manager }) => manager !== right.manager && !locked.includes(manager)).map((
      { document, mention, manager },
    ) =>
      issueAt(document, mention, "command", {
        code: "CROSS_FILE_CONFLICT",
        severity: "warning",
        message:
          `This document uses ${manager}, but ${right.document.path}:${right.mention.line} uses ${right.manager}`,
        suggestion: "Use one package manager in all documents.",
        explanation: "An agent that follows both leaves two lockfiles.",
      })
    );
  });
}

function isManagerUse({ locator, scope, kind }: ParsedDocument, command: CommandMention): boolean {
  const { words, cds } = command;
  if (!/^(?:npm|pnpm|yarn|bun) (?:install|ci|i|run \S+|test)$/.test(words.join(" ")) || cds.length > 0) return false;
  // A passage about a folder with a lockfile of its own is about another project.
  const isOwnProject = (folder: string): boolean =>
    folder !== scope && Object.keys(NODE_LOCKFILES).some((file) => locator.tree.isFile(join(folder, file)));
  return kind !== "imported" && !locator.nearby(command).some(isOwnProject) && !doubtIn(wordingOf(command));
}
