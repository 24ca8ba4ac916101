/** Text that a spreadsheet evaluates as a formula, and text that would be mistaken for an escaped formula. */
const FORMULA = /^'*[-=+@\t\r＝＋－＠]/;
/** A spreadsheet reads a signed number as a value. It cannot contain an operator, a reference or a function call. */
const SIGNED_NUMBER = /^[-+][.,]?\d[\d.,]*(e[-+]?\d+)?$/i;

/** Prevents CSV injection: prefixes a formula with an apostrophe, which makes a spreadsheet treat it as text. */
export function escapeFormula(text: string): string {
  return FORMULA.test(text) && !SIGNED_NUMBER.test(text) ? `'${text}` : text;
}

export function unescapeFormula(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
