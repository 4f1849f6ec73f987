// Turns a project's script into commands that check and end: none rewrites sources, watches or downloads.
import { sideEffectOf } from "./side_effects.ts";

/** One quoted string, escaped character or other character at a time. */
const SHELL_PIECE = /"(?:[^"\\]|\\.)*"|'[^']*'|\\.|&&|[^]/g;
const NEEDS_ONE_SHELL = /^[;|&(){}`\n#]$/;
const CHANGES_THE_SHELL = /^(?:cd|export|set|source|\.|pushd|unset|umask)\s|^\w+=\S*$/;

/** The commands of `a && b`. Anything more elaborate stays in one piece. */
export function splitCommands(script: string): string[] {
  const commands = [""];
  for (const [piece] of script.matchAll(SHELL_PIECE)) {
    if (NEEDS_ONE_SHELL.test(piece)) return [script];
    if (piece === "&&") commands.push("");
    else commands[commands.length - 1] += piece;
  }
  const trimmed = commands.map((command) => command.trim());
  return trimmed.some((command) => !command || CHANGES_THE_SHELL.test(command)) ? [script] : trimmed;
}

/** A call of one of `tools`, with its arguments. */
export function call(tools: string): RegExp {
  return new RegExp(String.raw`(?<![\w.@:=-])(?:${tools})(?=\s|$)(?:"[^"]*"|'[^']*'|[^;&|"'])*`, "g");
}

function without(flags: string): (command: string) => string {
  const flag = new RegExp(String.raw`\s+(?:${flags})(?=[\s"';&|]|$)`, "g");
  return (command) => command.replace(flag, "");
}

function requiring(flag: string, unless: RegExp): (command: string) => string {
  return (command) => (unless.test(command) ? command : command.replace(/\s*$/, (space) => ` ${flag}${space}`));
}

const REWRITES: readonly (readonly [RegExp, (command: string) => string])[] = [
  [call("prettier"), (command) => {
    const reading = without("--write|-w")(command);
    return /\s(?:-[cl]|--check|--list-different)\b/.test(command) || reading === command
      ? reading
      : reading.replace("prettier", "prettier --check");
  }],
  [call("biome"), without("--unsafe|--apply|--apply-unsafe")],
  [call("biome (?:check|lint|ci|format)"), requiring("--max-diagnostics=none", /--max-diagnostics/)],
  [call("deno fmt|ruff format|black|isort|oxfmt|cargo fmt"), requiring("--check", /--check|--diff|--list-different/)],
  [call("dprint"), (command) => command.replace(/ fmt\b/, " check")],
  [call("next lint|tsc|vue-tsc|tsgo|rollup|vite build|webpack|babel|swc|mocha|ava"), without("-w")],
  [call("vitest"), (command) => command.replace(/^vitest(?:\s+(?:watch|dev))?(?!.*\brun\b)/, "vitest run")],
  [call("ng test"), requiring("--watch=false", /--watch=false|--no-watch/)],
  [call("jest|vitest"), without("-u|--update|--updateSnapshot|--ui")],
  [/^[^]*$/, without(String.raw`--fix(?:=true)?|--fix-type[= ]\S+|--fix-\w+|--write|--watch(?:All)?(?:=true)?`)],
];

const REFUSALS: readonly (readonly [RegExp, string])[] = [
  [
    call(String.raw`nodemon|chokidar|onchange|\w+ watch|vite (?:dev|serve)`),
    "it starts a watcher",
  ],
  [call("(?:pnpm|yarn) dlx|pnpx|uvx|playwright install"), "it downloads a tool"],
  [call("curl|wget"), "it uses the network"],
  [
    call(String.raw`(?:npm|pnpm|yarn|bun|pip3?)(?: (?:--prefix|--cwd|--dir|-C)[ =]\S+)? (?:install|i|ci|add)`),
    "it installs packages",
  ],
  [call("lint-staged|gts fix|ultracite (?:fix|format)"), "it rewrites sources"],
];

/** The command in a form that only checks. */
export function checkOnly(command: string): string {
  return REWRITES
    .reduce((text, [pattern, rewrite]) => text.replace(pattern, rewrite), command)
    .replace(/\bbunx(?! --no-install)/g, "bunx --no-install");
}

/** Why a command that has been through `checkOnly` still may not run. */
export function refusalOf(command: string): string | undefined {
  return REFUSALS.find(([pattern]) => command.search(pattern) >= 0)?.[1] ?? sideEffectOf(command);
}

/** Whether running the script as it is written would do more than check. */
export function isUnsafe(script: string): boolean {
  const harmless = (text: string): string => text.replace(/ --max-diagnostics=none|(?<=vitest) run| --no-install/g, "");
  return harmless(checkOnly(script)) !== harmless(script) || refusalOf(script) !== undefined;
}

/** Whether a command only reads sources, so that it can run after an earlier one in its script has failed. */
export function isChecker(command: string): boolean {
  return /^(?:tsc|vue-tsc|tsgo|eslint|biome|oxlint|prettier|stylelint|deno (?:check|lint|fmt))(?:\s|$)/.test(command);
}

/** Whether cai reads all that a command can find, so that a failure with no finding is the tool's own. */
export function namesItsFindings(command: string): boolean {
  return /^(?:bundle exec )?(?:tsc|vue-tsc|tsgo|eslint|oxlint|mypy|pyright|ty|ruff|rubocop|standardrb|golangci-lint|go (?:build|vet)|cargo (?:check|clippy)|pytest|rspec|jest|vitest)(?:\s[^;&|]*)?$/
    .test(command);
}

/** Whether a command bundles or tests, and so finds errors that a checker before it does not. */
export function isBundlerOrTestRunner(command: string): boolean {
  return /^(?:(?:vite|next|astro|nuxt) build|tsup|tsdown|unbuild|esbuild|rollup|webpack|vitest|jest|mocha)(?:\s|$)/
    .test(command);
}
