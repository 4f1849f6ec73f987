import { globMatcher, isGlob } from "../../platform/glob.ts";
import { dirname, join } from "../../platform/paths.ts";
import { escapeRegExp } from "../../platform/text.ts";
import { type TaskRunner, tasksOf, withIncludes } from "./task_runner.ts";

const RULE = /^(?![\t#])([^:=#\n]+)::?(?![:=])[^\n]*((?:\n\t.*)*)/gm;

export const make: TaskRunner = {
  noun: "target",
  fileNames: ["GNUmakefile", "makefile", "Makefile"],
  searchesUpward: false,
  read(source, path, view) {
    const { text, isOpen } = withIncludes(
      source,
      view,
      (current) =>
        [...current.matchAll(/^ *[-s]?include[ \t]+([^#\r\n]+)/gm)].flatMap(([, list]) => list!.trim().split(/\s+/))
          .filter((name) => !/\.env|\.d$/.test(name)).flatMap((name) => {
            if (name.includes("$")) return [undefined];
            const target = join(dirname(path), name);
            return isGlob(name) ? view.files.filter(globMatcher([target])) : [target];
          }),
    );
    const tasks = { ...tasksOf(), isOpen: isOpen || /\$[({]eval\b|^\.DEFAULT\s*:/m.test(text) };
    const joined = text.replaceAll("\\\n", " ");
    for (const [, targets, body] of joined.matchAll(RULE)) {
      for (const target of targets!.trim().split(/\s+/)) {
        if (target.includes("$")) tasks.isOpen = true;
        else if (target.includes("%")) tasks.patterns.push(new RegExp(`^${escapeRegExp(target).replace("%", ".+")}$`));
        else tasks.bodies.set(target, body!.trim());
      }
    }
    return { ...tasks, text };
  },
};
