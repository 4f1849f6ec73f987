import { CaiError } from "../../../platform/errors.ts";
import { CACHE_FOLDER } from "../../../state/cache.ts";

/** Why recording is off whatever its switch says. */
export function trackedByGit(files: readonly string[]): CaiError {
  return new CaiError(
    `Nothing is recorded while git tracks ${files.join(" and ")}`,
    `Run git rm -r --cached ${CACHE_FOLDER} and commit.`,
  );
}
