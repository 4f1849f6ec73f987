import assert from "node:assert/strict";
import * as fc from "fast-check";
import { findBlock, MANAGED_MARKERS, withBlock, withoutBlock } from "../../lib/markdown/markers.ts";
import { CaiError } from "../../lib/platform/errors.ts";

const [START, END] = ["<!-- cai:start -->", "<!-- cai:end -->"];
const LINES = [
  START,
  END,
  START,
  END,
  `  ${START}`,
  `\`${END}\``,
  "<!-- cai:accept-end -->",
  "```",
  "~~~",
  "",
  "$& $'",
];

Deno.test("in any text a block is refused by line, or is written and removed without touching the rest", async () => {
  const line = fc.oneof(fc.constantFrom(...LINES), fc.nat(99).map((number) => `mine ${number}`));
  const text = fc.tuple(fc.constantFrom("", "\uFEFF"), fc.array(line), fc.constantFrom("\n", "\r\n"))
    .map(([mark, lines, end]) => mark + lines.join(end));
  const outcomes = new Set();
  const property = fc.property(text, (before) => {
    let old, written;
    try {
      old = findBlock(before, MANAGED_MARKERS, "x.md");
      written = withBlock(before, MANAGED_MARKERS, ["new $&"], "x.md");
    } catch (error) {
      assert(error instanceof CaiError && error.nextStep && error.message.startsWith("x.md"), error);
      return void outcomes.add("refused");
    }
    outcomes.add(old ? "replaced" : "added");
    assert.deepEqual(findBlock(written, MANAGED_MARKERS, "x.md").lines, ["new $&"]);
    assert.equal(withBlock(written, MANAGED_MARKERS, ["new $&"], "x.md"), written);
    const filled = (lines) => lines.map((each) => each.replace("\uFEFF", "")).filter(Boolean);
    const outside = before.split(/\r?\n/).filter((_, at) => !old || at < old.startLine - 1 || at >= old.endLine);
    assert.deepEqual(filled(withoutBlock(written, MANAGED_MARKERS, "x.md").split(/\r?\n/)), filled(outside));
  });
  await fc.assert(property, { seed: 4, numRuns: 3000 });
  assert.equal(outcomes.size, 3);
});
