import { isUnder, join } from "../platform/paths.ts";
import { matcherOf } from "./globs.ts";
import type { LoopConfig } from "./policy.ts";

/** `runner` is a test runner's configuration. Everything but `product` is frozen for an implementer. */
export type FileRole = "spec" | "twin" | "test" | "runner" | "product";

const TEST_FOLDER =
  /(^|\/)(tests?|e2e|cypress|benches|testdata|test[-_]?(utils?|helpers?|support)|__(tests|mocks|snapshots|fixtures)__)\/|^specs?\/((?!.*\.md$)|(.*\/)?(fixtures?|snapshots?|support)\/)|(^|\/)src\/\w+(Test|Fixtures)\//i;
const TEST_NAME =
  /([._-]test|(\.|e2e-)spec)(-d)?\.[cm]?[jt]sx?$|\.(bench|cy|e2e)\.[cm]?[jt]sx?$|^(test|test-?(utils|helpers))\.[cm]?[jt]sx?$|^(test_.*|tests|conftest)\.py$|_tests?\.(py|go|rb|exs|dart)$|_spec\.(rb|exs)$|(^|[._])tests\.rs$|\.(snap|ambr|golden)$/i;
/** Names that some projects give to tests, and others to product code such as `openapi-spec.ts`. */
const UNDECIDED = /(((^|[/_-])s|S)pec|(^|\/)specs?\/.*)\.[cm]?[jt]sx?$|_spec\.py$|_(test|spec)\.rs$/;
const JVM_TEST = /^(?!(.*\/)?src\/main\/).*(Tests?|TestCase|IT)\.(java|kt|cs)$/;
const RUNNER =
  /^((vitest|jest|playwright|cypress|karma|ava)\.([\w-]+\.)?(conf|config|setup|workspace)\.\w+|setupTests\.\w+|\.mocharc\..*|\.?pytest\.(ini|toml)|junit-platform\.properties|testng\.xml|nextest\.toml|(run[-_]?)?tests?(\.(sh|bash|ps1|bat|cmd))?)$/;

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
    if (isUnder(twinFolder, path)) return "twin";
    if (name === "spec.md" && (config.specDir === "." || !isProduct(path))) return "spec";
    if (isProduct(path) && !isListed(path)) return "product";
    if (RUNNER.test(name)) return "runner";
    return TEST_FOLDER.test(path) || TEST_NAME.test(name) || JVM_TEST.test(path) || isListed(path) ? "test" : "product";
  };
}

/** Answers whether a file that is the product's by its name is a test file if it holds tests. */
export function undecidedFinder({ productGlobs }: LoopConfig): (path: string) => boolean {
  const isProduct = matcherOf(productGlobs);
  return (path) => UNDECIDED.test(path) && !isProduct(path);
}
