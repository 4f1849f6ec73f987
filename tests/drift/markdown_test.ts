import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseFrontmatter } from "../../lib/markdown/frontmatter.ts";
import { inlinesOf } from "../../lib/markdown/inlines.ts";
import { parseMarkdown } from "../../lib/markdown/parse.ts";

Deno.test("sections have lines, parents and GitHub's anchors, whatever the line endings", () => {
  const text = "---\nname: x\n---\n\nIntro\n\n# Über `a.ts`!\n\n```\n# no\n```\n\nUse\n---\ntext\n\n## Use\n";
  const outline = (source) =>
    parseMarkdown(source, "x.md").sections.map((s) => [s.heading, s.anchor, s.parents, s.line, s.endLine]);
  assert.deepEqual(outline(text), [
    ["", "", [], 5, 5],
    ["Über a.ts!", "über-ats", [], 7, 11],
    ["Use", "use", ["Über a.ts!"], 13, 15],
    ["Use", "use-1", ["Über a.ts!"], 17, 17],
  ]);
  assert.deepEqual(outline(`\uFEFF${text.replaceAll("\n", "\r\n")}`), outline(text));
});

Deno.test("every word of a block is reported on the line that holds it", async () => {
  const shapes = [
    "W",
    "",
    "",
    "# W",
    "- W",
    "  - W",
    "1. W",
    "   W",
    "> W",
    "- [ ] W",
    "```",
    "    W",
    "\t- W",
    "[a]: W",
  ];
  const table = "\n| W | b |\n|---|---|\n| W | c |\n";
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...shapes, table, "<!-- W -->"), { maxLength: 14 }), (parts) => {
      const text = parts.join("\n").split("\n").map((line, index) => line.replace("W", `w${index + 1}`)).join("\n");
      for (const block of parseMarkdown(text, "x.md").sections.flatMap((section) => section.blocks)) {
        const [, before, line] = /^([^]*?)w(\d+)/.exec(block.text) ?? [];
        if (line) assert.equal(block.line + before.split("\n").length - 1, Number(line), text);
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});

Deno.test("every piece of a block's text is reported where it stands", async () => {
  const shapes = [
    "a",
    " ",
    "\n",
    "`",
    "``",
    "`x`",
    "[",
    "]",
    "(b)",
    "![",
    "\\",
    "*",
    "_",
    "<i>",
    "<a:b>",
    "&amp;",
    "é",
  ];
  const marks = { code: /^`[^]*`$/, html: /^<[^]*>$/, link: /^(?:!?\[[^]*\)|<a:b>)$/ };
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...shapes), { maxLength: 16 }), (parts) => {
      const source = parts.join("");
      for (const { kind, text, start, end } of inlinesOf(source)) {
        const found = source.slice(start, end);
        if (kind !== "text") assert.match(found, marks[kind], source);
        else assert.ok(found === text || found === `\\${text}`, JSON.stringify([source, found, text]));
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});

Deno.test("the deepest list within the limit loses no item", () => {
  const items = Array.from({ length: 200 }, (_, depth) => `${"  ".repeat(depth)}- item`);
  assert.equal(parseMarkdown(items.join("\n"), "x.md").sections[0].blocks.length, 200);
});

Deno.test("the most quotes in a row within the limit lose no line", () => {
  assert.equal(parseMarkdown("> ---\na\n".repeat(999), "x.md").sections[0].blocks.length, 999);
});

Deno.test("frontmatter is read as hosts read it, also where it is not YAML", () => {
  assert.deepEqual(parseFrontmatter("description: Use when: x\nglobs: *.ts, src/**/*.{a,b}").globs, [
    "*.ts",
    "src/**/*.{a,b}",
  ]);
  assert.deepEqual(parseFrontmatter('paths:\n  - **/*.ts\n  - "a/*"').globs, ["**/*.ts", "a/*"]);
  assert.deepEqual(parseFrontmatter("edges:\n  - target: a.md\n    condition: x\n  - path: b.md").edges, [
    { target: "a.md", condition: "x" },
    { target: "b.md", condition: undefined },
  ]);
});

Deno.test("a document past the limits is refused by name", () => {
  assert.throws(() => parseMarkdown(">".repeat(5000), "x.md"), /x\.md:1: nested more than 100 deep/);
  // The parser itself would drop the rest of these without a word.
  for (const [indent, marks, length] of [["\t", "- ", 300], ["  ", "- ", 300], [" ".repeat(120), "- ".repeat(60), 4]]) {
    const list = Array.from({ length }, (_, depth) => `${indent.repeat(depth)}${marks}a\n`).join("");
    assert.throws(() => parseMarkdown(list, "x.md"), /x\.md:\d+: nested more than 100 deep/);
  }
  assert.throws(() => parseMarkdown("a".repeat(2_000_001), "x.md"), /x\.md has more than/);
});
