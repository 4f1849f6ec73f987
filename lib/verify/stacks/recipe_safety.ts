// A target can do anything. One that runs unasked may call only what is known to check, compile or read.
import { basename, isAbsolute } from "../../platform/paths.ts";
import { shorten } from "../../platform/text.ts";
import { UNKNOWN } from "./recipe_variables.ts";
import { call, isUnsafe, refusalOf } from "./script_safety.ts";

const BEYOND_CHECKING: readonly (readonly [RegExp, string])[] = [
  [
    call(
      "sudo|docker(?:-compose)?|podman|vagrant|ssh|rsync|kubectl|helm|terraform|ansible[\\w-]*|gcloud|aws|gh|psql|mysql",
    ),
    "it reaches beyond the project's files",
  ],
  [
    call(
      String
        .raw`\S+ install|go (?:get|mod (?:tidy|download))|uv (?:sync|add|lock)|apt(?:-get)?|git (?:clone|fetch|submodule)|pre-commit|tox|nox`,
    ),
    "it installs or downloads",
  ],
  [
    call(
      String
        .raw`(?:go|zig) fmt|mix format|(?:gofmt|goimports|gofumpt|shfmt|clang-format|yapf|autopep8|sed|rubocop)[^;&|]* -(?:[iwaA]|-in-place)`,
    ),
    "it rewrites sources",
  ],
];

/** What a command is known to do besides checking. */
export function knownHazardOf(command: string): string | undefined {
  const said = command.replace(/\b(?:echo|printf) (?:"[^"`]*"|'[^']*')/g, "echo").replace(/[`)]/g, " ");
  return BEYOND_CHECKING.find(([pattern]) => said.search(pattern) >= 0)?.[1] ??
    (isUnsafe(said) ? refusalOf(said) ?? "it rewrites sources or watches" : undefined);
}

/** With the prefix of a cross-compiler, or the suffix of a version. */
function toolchain(names: string): RegExp {
  return new RegExp(String.raw`^(?:\S*-|\$\?)?(?:${names})(?:-[\d.]+)?$`);
}

const COMPILER = toolchain(String.raw`g?cc|[cg]\+\+|clang(?:\+\+)?|tcc|nvcc|gfortran|javac|ghc|swiftc|ocamlopt|erlc`);
const BUILD_TOOL = toolchain("cpp|as|nasm|ld|ar|ranlib|strip|objcopy|objdump|nm|size|windres|bison|yacc|flex|lex");

/** Programs with the arguments under which they change nothing. */
const READERS: readonly (readonly [programs: string, args?: RegExp])[] = [
  [String.raw`echo|printf|true|false|:|test|\[\[?|exit|set|export|read|pwd|ls|cat|head|tail|[ef]?grep|rg|cut|tr|wc`],
  ["expr|uname|nproc|getconf|sw_vers|which|type|basename|dirname|realpath|readlink|file|du|diff|cmp|tput|pkg-config"],
  ["shellcheck|luacheck|selene|emmylua_check|flake8|pylint|pycodestyle|pyflakes|mypy|pyright|yamllint|hadolint"],
  ["actionlint|checkmake|cppcheck|cpplint|eslint|stylelint|vint|hlint|chktex|sphinx-lint|staticcheck|jq"],
  ["markdownlint(?:-cli2)?|codespell|typos|clang-tidy", /^(?!.*(?:^| )-(?:[fwi]\b|fix))/],
  ["stylua|black|isort|prettier|rustfmt|nixfmt|alejandra", /(?:^| )--check\b/],
  ["shfmt|gofmt|clang-format", /^(?!.*(?:^| )-[a-z]*w\b)/],
  ["ruff", /^check|--check/],
  ["tsc", /--noEmit/],
  ["bash|sh|zsh", /^-n /],
  ["command", /^-v /],
  ["sysctl", /^-n [^=]+$/],
  ["date", /^(?:-u ?)?(?:\+|-d |$)/],
  ["sed", /^(?!.*(?:^| )(?:-[a-zA-Z]*i|--in))/],
  ["sort|uniq", /^(?:-[^o\s]+ ?)*$/],
  ["awk", /^(?!.*(?:system|[>|]|-[fi] ))/],
  ["find", /^(?!.*-(?:delete|fprint))/],
  ["git", /^(?:rev-parse|rev-list|describe|ls-files|log|show|diff|status|grep)\b/],
];
const READER_PATTERNS = READERS.map(([programs, args]) => [new RegExp(`^(?:${programs})$`), args] as const);
const CHANGING_FLAG = /^--(?:fix|write|in-?place|apply|install|output)/;

/** The target itself, or a file that only a build makes. */
const PRODUCT = /^\$@[\w.-]*$|\.(?:[oad]|obj|(?:so|dylib)(?:\.[\d.]+)?|dll|exe|pc|tmp)$|^\/dev\/(?:null|std\w+)$/;

/** Whether the path may lie outside the project. */
export function isElsewhere(path: string): boolean {
  return /^(?:~|\/(?!dev\/(?:null|std))|\$(?![@<*]))|(?:^|\/)\.\.(?:\/|$)/.test(path);
}

export function isCompiler([program]: readonly string[]): boolean {
  return COMPILER.test(nameOf(program!));
}

function nameOf(program: string): string {
  return isAbsolute(program) ? basename(program) : program;
}

/** Why a call is not known to be harmless. */
export function doubtAbout([program, ...args]: readonly string[]): string | undefined {
  const name = nameOf(program!);
  const paths = args.filter((word) => !word.startsWith("-"));
  const writing = (files: readonly string[], isAllowed = (file: string): boolean => PRODUCT.test(file)) => {
    const file = files.find((path) => isElsewhere(path) || !isAllowed(path));
    return file && `it may change ${shown(file)}`;
  };
  if (!name.includes("/") && (COMPILER.test(name) || BUILD_TOOL.test(name))) {
    return writing(args.filter((_, at) => args[at - 1] === "-o" || args[at - 1] === "-d"), () => true);
  }
  if (name === "mkdir" || name === "touch" || name === "cd") return writing(paths, () => true);
  if (name === "rm" && args.some((word) => /^-\w*r|^--rec/i.test(word))) return "it deletes folders";
  if (name === ">" || name === "tee" || name === "rm" || name === "mv") return writing(paths);
  if ((name === "cp" || name === "ln") && !args.includes("-t")) return writing(paths.slice(-1));
  if (name === "chmod") return writing(paths.slice(1));
  const reads = READER_PATTERNS.some(([programs, needs]) =>
    programs.test(name) && needs?.test(args.join(" ")) !== false
  );
  const isQuoting = name === "echo" || name === "printf";
  if (reads && (isQuoting || !args.some((word) => CHANGING_FLAG.test(word)))) return undefined;
  return `cai cannot tell what ${shown([program, ...args.slice(0, 2)].join(" "))} does`;
}

function shown(word: string): string {
  return `\`${shorten(word.replaceAll(UNKNOWN, "…"), 60)}\``;
}
