/** Returns the length of the longest cell in each column of the first row. */
export function computeColumnWidths(rows: readonly (readonly string[])[]): number[] {
  return (rows[0] ?? []).map((_, columnIndex) =>
    rows.reduce((maxWidth, row) => Math.max(maxWidth, row[columnIndex]?.length ?? 0), 0),
  );
}
