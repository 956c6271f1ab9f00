export interface Row {
  cells: string[];
  parent?: Row;
  children?: Row[];
}

/** Puts each row under the one whose `id` cell its `parent` cell names, unless that makes a loop. Gives the roots. */
export function growTree(rows: Row[], id: number, parent: number): Row[] {
  const byId = new Map(rows.map((row) => [row.cells[id], row]));
  for (const row of rows) {
    const above = row.cells[parent] ? byId.get(row.cells[parent]) : undefined;
    let ancestor = above;
    while (row.children && ancestor !== undefined && ancestor !== row) ancestor = ancestor.parent;
    if (above === undefined || ancestor === row) continue;
    row.parent = above;
    above.children ??= [];
    above.children.push(row);
  }
  return rows.filter((row) => row.parent === undefined);
}

/** The rows from top to bottom, with branches drawn at the start of one column. */
export function* drawTree(rows: Row[], column: number, trunk?: string): Generator<Row> {
  for (const [index, row] of rows.entries()) {
    const isLast = index === rows.length - 1;
    if (trunk !== undefined) row.cells[column] = `${trunk}${isLast ? "└─" : "├─"}${row.cells[column] ?? ""}`;
    yield row;
    if (row.children) yield* drawTree(row.children, column, trunk === undefined ? "" : trunk + (isLast ? "  " : "│ "));
  }
}
