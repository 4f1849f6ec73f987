import { isUnder, join } from "../platform/paths.ts";
import { matcherOf } from "./globs.ts";
import type { LoopConfig } from "./policy.ts";

/** `runner` is a test runner's configuration. Everything but `product` is frozen for an implementer. */
export type FileRole = "spec" | "twin" | "test" | "runner" | "product";

const TEST_FOLDER =
  /(^|\/)(tests?|e2e|cypress|benches|testdata|test[-_]?(utils?|helpers?|support)|__(tests|mocks|snapshots|fixtures)__)\/|^specs?\/|(^|\/)src\/\w+(Test|Fixtures)\//i;
const TEST_NAME =
  /[._-](test|spec)(-d)?\.[cm]?[jt]sx?$|\.(bench|cy|e2e)\.[cm]?[jt]sx?$|^(test|test-?(utils|helpers))\.[cm]?[jt]sx?$|^(test_.*|tests|conftest)\.py$|_(tests?|spec)\.(py|go|rs|rb|exs|dart)$|^tests\.rs$|\.(snap|ambr|golden)$/i;
const JVM_TEST = /^(?!(.*\/)?src\/main\/).*(Tests?|TestCase|IT)\.(java|kt|cs)$/;
const RUNNER =
  /^((vitest|jest|playwright|cypress|karma|ava)\.([\w-]+\.)?(conf|config|setup|workspace)\.\w+|setupTests\.\w+|\.mocharc\..*|\.?pytest\.(ini|toml)|junit-platform\.properties|testng\.xml|nextest\.toml)$/;

export function specPathOf({ specDir }: LoopConfig, slug: string): string {
  return join(specDir, slug, "spec.md");
}

export function twinFolderOf({ twin }: LoopConfig): string {
  return join(twin.area, "twin");
}

export function roleFinder(config: LoopConfig): (path: string) => FileRole {
  const [isListed, twinFolder] = [matcherOf(config.testGlobs), twinFolderOf(config)];
  return (path) => {
    const name = path.slice(path.lastIndexOf("/") + 1);
    if (name === "spec.md" || (config.specDir !== "." && isUnder(config.specDir, path))) return "spec";
    if (isUnder(twinFolder, path)) return "twin";
    if (RUNNER.test(name)) return "runner";
    return TEST_FOLDER.test(path) || TEST_NAME.test(name) || JVM_TEST.test(path) || isListed(path) ? "test" : "product";
  };
}
