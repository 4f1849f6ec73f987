import { isForeign } from "../project/documents.ts";
import { type Package, readPackages } from "../project/packages.ts";
import type { Evidence } from "./evidence.ts";

/** The repository's own packages, without those among fixtures and templates. Call it through `evidence.shared`. */
export function ownPackages(evidence: Evidence): Package[] {
  const packages = readPackages(evidence.view, (manifest) => !isForeign(manifest));
  for (const { manifest, error, dir } of packages) if (error && dir === ".") evidence.unreadable.set(manifest, error);
  return packages;
}

/** The packages that each word names, where `wordsFor` gives the ways to name one. */
export function packagesByWord(
  packages: readonly Package[],
  wordsFor: (found: Package) => string[],
): Map<string, Package[]> {
  const byWord = new Map<string, Package[]>();
  for (const found of packages) {
    for (const word of new Set(wordsFor(found))) if (!byWord.get(word)?.push(found)) byWord.set(word, [found]);
  }
  return byWord;
}
