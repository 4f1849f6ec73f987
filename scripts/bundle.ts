import { build } from "rolldown";
import { basename } from "../lib/platform/paths.ts";
import { deno } from "./checkout.ts";

/**
 * For its own platform the bundler makes every chunk import `node:module`, which doubles the start-up time.
 * The browser platform does not, so the few CommonJS packages that need Node's modules get them from this line.
 */
const LAZY_REQUIRE = "globalThis.require=(name)=>process.getBuiltinModule(name);\n";

/** What warm hooks import. Deno's bundler leaves it in some fifty files, and opening those takes a tenth of a hook. */
const HOOK_MODULES = [
  "lib/cli/run.ts",
  "lib/cli/commands/setup/hook.ts",
  "lib/hooks/gate/activity.ts",
  "lib/hooks/gate/turns.ts",
  "lib/hooks/context_briefing.ts",
  "lib/hooks/context_edit.ts",
];

/** Touching `process` loads Node's layer, which takes 8 ms. Libraries ask it for the platform and the environment. */
const WITHOUT_PROCESS = {
  "typeof process": '"object"',
  "process.env": "Deno.env.toObject()",
  "process.platform": 'Deno.build.os.replace("windows","win32")',
};

/** Writes the release bundle, split so that a command loads only its own code, and returns its entry file. */
export async function bundle(folder: string, prelude: string = ""): Promise<string> {
  const parts = await Deno.realPath(await Deno.makeTempDir({ prefix: "cai-bundle-" }));
  try {
    const flags = ["--quiet", "--platform=browser", "--code-splitting", "--outdir", parts];
    if (await deno(["bundle", ...flags, "main.ts", ...HOOK_MODULES]) !== 0) throw new Error("deno bundle failed");
    const isHookModule = (file: string): boolean => !/^(?:main|.*-\w{8})\.js$/.test(basename(file));
    await build({
      input: `${parts}/main.js`,
      external: /^node:/,
      platform: "neutral",
      logLevel: "silent",
      transform: { define: WITHOUT_PROCESS },
      output: { dir: folder, minify: true, codeSplitting: { groups: [{ name: "hooks", test: isHookModule }] } },
    });
  } finally {
    await Deno.remove(parts, { recursive: true });
  }
  const entry = `${folder}/main.js`;
  await Deno.writeTextFile(entry, LAZY_REQUIRE + prelude + await Deno.readTextFile(entry));
  return entry;
}
