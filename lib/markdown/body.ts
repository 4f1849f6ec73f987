/** The index of the first line after the frontmatter; 0 if there is none. It loads no parser. */
export function bodyStart(lines: readonly string[]): number {
  const isRule = (line: string): boolean => line.trimEnd() === "---";
  return isRule(lines[0] ?? "") ? lines.findIndex((line, index) => index > 0 && isRule(line)) + 1 : 0;
}
