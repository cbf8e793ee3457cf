/** Aligns rows of cells: the first column to the left, so many numeric ones to the right, and the rest to the left. */
export function columns(rows: readonly (readonly string[])[], numeric: number): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    column > 0 && column <= numeric ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return rows.map((row) => `${row.map(pad).join("  ").trimEnd()}\n`).join("");
}
