import { dirname, join } from "../../platform/paths.ts";
import { type TaskRunner, tasksOf, withIncludes } from "./task_runner.ts";

const RECIPE = /^@?([\w-]+)(?:[ \t](?:"[^"\n]*"|'[^'\n]*'|[^:"'\n])*)?:(?!=).*((?:\n[ \t].*)*)/gm;

export const just: TaskRunner = {
  noun: "recipe",
  fileNames: ["justfile", "Justfile", "JUSTFILE", ".justfile"],
  searchesUpward: true,
  read(source, path, view) {
    const { text, isOpen } = withIncludes(
      source,
      view,
      (current) =>
        Array.from(current.matchAll(/^import\??\s+["']([^"']+)/gm), ([, name]) => join(dirname(path), name!)),
    );
    const tasks = tasksOf(
      Array.from(text.replaceAll("\\\n", " ").matchAll(RECIPE), ([, name, body]) => [name!, body!.trim()]),
    );
    for (const [, name] of text.matchAll(/^(?:alias|mod\??)\s+([\w-]+)/gm)) {
      tasks.patterns.push(new RegExp(`^${name}(?:$|::)`));
    }
    return { ...tasks, text, isOpen: isOpen || /^set\s+fallback/m.test(text) };
  },
};
