import { deno } from "./checkout.ts";

/**
 * For its own platform the bundler makes every chunk import `node:module`, which doubles the start-up time.
 * The browser platform does not, so the few CommonJS packages that need Node's modules get them from this line.
 */
const LAZY_REQUIRE = "globalThis.require=(name)=>process.getBuiltinModule(name);\n";

/** Asking `process` for the platform loads Node's layer, which takes 8 ms. Deno can say the same at once. */
const PLATFORM_QUESTION = 'typeof process<"u"&&process.platform===';
const PLATFORM_ANSWER = 'Deno.build.os.replace("windows","win32")===';

/** Writes the release bundle, split so that a command loads only its own code, and returns its entry file. */
export async function bundle(folder: string, prelude: string = ""): Promise<string> {
  const flags = ["--quiet", "--platform=browser", "--minify", "--code-splitting"];
  if (await deno(["bundle", ...flags, "--outdir", folder, "main.ts"]) !== 0) throw new Error("deno bundle failed");
  for (const { name } of Deno.readDirSync(folder)) {
    const code = Deno.readTextFileSync(`${folder}/${name}`);
    Deno.writeTextFileSync(`${folder}/${name}`, code.replaceAll(PLATFORM_QUESTION, PLATFORM_ANSWER));
  }
  const entry = `${folder}/main.js`;
  await Deno.writeTextFile(entry, LAZY_REQUIRE + prelude + await Deno.readTextFile(entry));
  return entry;
}
