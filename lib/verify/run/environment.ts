import { join } from "../../platform/paths.ts";
import { prependPath } from "../../platform/shell.ts";
import type { Step } from "../step.ts";

/** Holds the root while steps run, so that a step which calls `cai verify` does not wait for its own caller. */
export const VERIFYING_VARIABLE = "CAI_VERIFYING";

const PLAIN_OUTPUT = {
  NO_COLOR: "1",
  FORCE_COLOR: "0",
  CARGO_TERM_COLOR: "never",
  RUST_BACKTRACE: "0",
  PYTHONDONTWRITEBYTECODE: "1",
  // Without it, pytest cuts the name of a failed test to the width of a screen.
  COLUMNS: "400",
};

/** Each tool's own switch for never downloading, installing or reporting home. */
const OFFLINE = {
  npm_config_offline: "true",
  npm_config_yes: "false",
  npm_config_update_notifier: "false",
  npm_config_verify_deps_before_run: "false",
  npm_config_manage_package_manager_versions: "false",
  pnpm_config_verify_deps_before_run: "false",
  COREPACK_ENABLE_NETWORK: "0",
  COREPACK_ENABLE_AUTO_PIN: "0",
  YARN_ENABLE_NETWORK: "0",
  DENO_NO_UPDATE_CHECK: "1",
  UV_OFFLINE: "1",
  UV_NO_SYNC: "1",
  PYRIGHT_PYTHON_IGNORE_WARNINGS: "1",
  GOPROXY: "off",
  BUNDLE_AUTO_INSTALL: "false",
  CARGO_NET_OFFLINE: "true",
  RUSTUP_AUTO_INSTALL: "0",
  NEXT_TELEMETRY_DISABLED: "1",
  DO_NOT_TRACK: "1",
};

/** What a step's commands get on top of cai's own environment. `tree` is the root or a copy of it. */
export function stepEnvironment(step: Step, root: string, tree: string): Record<string, string> {
  return {
    ...PLAIN_OUTPUT,
    ...OFFLINE,
    // CI keeps test runners from watching and from writing snapshots, but makes some builds fail on warnings.
    ...(step.phase === "test" ? { CI: "true" } : {}),
    ...step.env,
    ...prependPath(Deno.env.toObject(), "PATH", (step.searchPath ?? []).map((folder) => join(tree, folder))),
    [VERIFYING_VARIABLE]: root,
  };
}
