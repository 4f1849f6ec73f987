import { parseMarkdown } from "../markdown/parse.ts";
import { lineEndingOf, rowsOf } from "../platform/text.ts";

/** As a formatter leaves it, so that a row of another width would fail the project's format check. */
const ALIGNED_RULE = /^\|(?: :?-+ \|)+\s*$/;
const CELL = /(?<=\|)(?:\\.|[^|\r\n])*(?=\|)/g;
const DOUBLE_WIDTH =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{Emoji_Presentation}\u3000-\u303e\u30fb\u30fc\uff01-\uff60]/gu;

/** The text of the pattern index `file` with a row for the guide `name`: in its last table, or in a new one. */
export function withPatternRow(text: string, file: string, name: string, useWhen: string): string {
  const escaped = (cell: string): string => cell.replace(/\s+/g, " ").trim().replace(/[|[\]<*]|\b_|_\b/g, "\\$&");
  const cells = [`[${escaped(name)}](${encodeURI(name).replace(/[()]/g, "\\$&")})`, escaped(useWhen)];
  const eol = lineEndingOf(text);
  const tableRows = parseMarkdown(text, file).sections.flatMap(({ blocks }) => blocks)
    .filter(({ kind, header, cells }) => kind === "row" && /pattern/i.test((header ?? cells)![0]!));
  const [first, last] = [tableRows.findLast(({ header }) => !header), tableRows.at(-1)];
  const rows = rowsOf(text);
  const [start, end] = first ? [first.line - 1, Math.max(last!.line, first.line + 1)] : [rows.length, rows.length];
  const table = first ? rows.slice(start, end) : [`| Pattern | Use when |${eol}`, `| ------- | -------- |${eol}`];
  const isEnded = /[\r\n]$/.test(rows[end - 1]!);
  const lines = withRow(table.map((row) => row.replace(/[\r\n]+$/, "")), cells);
  const gap = first ? "" : eol.repeat(isEnded ? 1 : 2);
  return rows.slice(0, start).join("") + gap + lines.join(eol) + (isEnded ? eol : "") + rows.slice(end).join("");
}

/** A table whose columns line up is widened where it has to be. Any other stays as it is. */
function withRow(table: readonly string[], cells: readonly string[]): string[] {
  const [header = "", rule = ""] = table;
  if (!ALIGNED_RULE.test(rule) || widthOf(header) !== rule.length) return [...table, `| ${cells.join(" | ")} |`];
  const widths = rule.match(CELL)!.map(({ length }) => length - 2);
  const wanted = widths.map((width, column) => Math.max(width, widthOf(cells[column] ?? "")));
  const widened = table.map((row, index) => {
    let column = -1;
    return row.replace(CELL, (cell) => {
      const filling = (index === 1 ? "-" : " ").repeat(
        ++column < widths.length ? wanted[column]! - widths[column]! : 0,
      );
      return cell.replace(/ ?$/, `${filling}$&`);
    });
  });
  const padded = wanted.map((width, column) =>
    (cells[column] ?? "") + " ".repeat(width - widthOf(cells[column] ?? ""))
  );
  return [...widened, `| ${padded.join(" | ")} |`];
}

function widthOf(text: string): number {
  return [...text.replace(/\p{M}/gu, "").replace(DOUBLE_WIDTH, "xx")].length;
}
