/** A non-blank row. `line` is the 1-based line on which it ends. */
export interface Row {
  readonly cells: string[];
  readonly line: number;
}

/** Whether the row opens or closes a Markdown code block. */
export function isCodeFence({ cells }: Row): boolean {
  return cells[0].startsWith('```') && countFilledCells(cells) === 1;
}

export function countFilledCells(cells: readonly string[]): number {
  return cells.filter((cell) => cell.trim() !== '').length;
}
