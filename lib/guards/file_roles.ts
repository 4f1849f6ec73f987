import { isUnder, join } from "../platform/paths.ts";
import { matcherOf } from "./globs.ts";
import type { LoopConfig } from "./policy.ts";

/** `runner` is a test runner's configuration. Everything but `product` is frozen for an implementer. */
export type FileRole = "spec" | "twin" | "test" | "runner" | "product";

const TEST_FOLDER =
  /(^|\/)(tests?|e2e|cypress|benches|testdata|test[-_]?(utils?|helpers?|support)|__(tests|mocks|snapshots|fixtures)__)\/|^specs?\/(?!.*\.md$)|(^|\/)src\/\w+(Test|Fixtures)\//i;
const TEST_NAME =
  /([._-]test|(\.|e2e-)spec)(-d)?\.[cm]?[jt]sx?$|\.(bench|cy|e2e)\.[cm]?[jt]sx?$|^(test|test-?(utils|helpers))\.[cm]?[jt]sx?$|^(test_.*|tests|conftest)\.py$|_tests?\.(py|go|rb|exs|dart)$|_spec\.rb$|(^|[._])tests\.rs$|\.(snap|ambr|golden)$/i;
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
  const [isListed, isProduct] = [matcherOf(config.testGlobs), matcherOf(config.productGlobs)];
  const twinFolder = twinFolderOf(config);
  return (path) => {
    const name = path.slice(path.lastIndexOf("/") + 1);
    if (config.specDir !== "." && isUnder(config.specDir, path)) return "spec";
    if (isProduct(path)) return "product";
    if (name === "spec.md") return "spec";
    if (isUnder(twinFolder, path)) return "twin";
    if (RUNNER.test(name)) return "runner";
    return TEST_FOLDER.test(path) || TEST_NAME.test(name) || JVM_TEST.test(path) || isListed(path) ? "test" : "product";
  };
}
