/** The kind of aggregate that a cell's text announces for its row. */
export interface SummaryLabel {
  /** A `trailer` is the control record at the end of a batch file. */
  readonly kind: 'total' | 'average' | 'trailer';
  /** `unambiguous` is never a name (`Subtotal`), `plain` may be one (`Total`), `qualified` often is (`Total Wine`). */
  readonly form: 'unambiguous' | 'plain' | 'qualified';
  /** The number in a label such as `(6 rows)` or `Record count: 6`. */
  readonly number?: string;
}

const MAX_LABEL_LENGTH = 60;
const SUBTOTAL =
  '(?:grand|sub)[ -]?totals?|zwischensumme|gesamt(?:summe|ergebnis)|sous-total|total g[eé]n[eé]ral|subtotaal|小计|小計';
const TOTAL = `${SUBTOTAL}|totals?|totale|totaal|totalt|sum|summe|summa|suma|somme|soma|gesamt|insgesamt|ergebnis|razem|celkem|toplam|yhteensä|összesen|итого|всего|合计|合計|总计|總計|総計|합계`;
const AVERAGE = 'average|avg|mean|mittelwert|durchschnitt|moyenne|promedio';
const COUNT = '(?:(?:row|record|line) ?)?count|(?:number|no\\.?) of \\p{L}+|anzahl|rows|records';
const TRAILER = 'trailer|trlr?|t|footer|eof|end(?: of (?:file|data))?';

/** A keyword, then optionally a remark in parentheses and a number, within any decoration such as `** … **`. */
function compileLabelPattern(keywords: string): RegExp {
  return new RegExp(`^[-*=# ]*(?:${keywords})(?: ?\\(.*\\))?(?:[:= ]+(\\d[\\d.,]*)(?: \\p{L}+)?)?[-*=:. ]*$`, 'iu');
}

const LABEL_PATTERNS: readonly (readonly [RegExp, SummaryLabel])[] = [
  [compileLabelPattern(SUBTOTAL), { kind: 'total', form: 'unambiguous' }],
  [compileLabelPattern(`${TOTAL}|${COUNT}|total (?:${COUNT})|overall|all`), { kind: 'total', form: 'plain' }],
  [compileLabelPattern(AVERAGE), { kind: 'average', form: 'plain' }],
  [compileLabelPattern(TRAILER), { kind: 'trailer', form: 'plain' }],
  [/^[-(# ]*(\d[\d,.]*) (?:rows?|row\(s\)|records?)(?: [a-z ]+)?\)?\.?$/i, { kind: 'total', form: 'plain' }],
  [new RegExp(`^(?:${TOTAL})[ :]|\\s(?:${TOTAL}):?$`, 'iu'), { kind: 'total', form: 'qualified' }],
];
/** Prefilter that matches every label, so that an ordinary cell costs one test. */
const KEYWORD = new RegExp(
  `(?:^|[-*=# ])(?:${TOTAL}|${AVERAGE}|${COUNT}|${TRAILER}|overall|all|row|record)(?![a-z])`,
  'iu',
);

export function parseSummaryLabel(cell: string): SummaryLabel | undefined {
  if (cell.length > MAX_LABEL_LENGTH || !KEYWORD.test(cell)) return undefined;
  for (const [pattern, label] of LABEL_PATTERNS) {
    const match = pattern.exec(cell);
    if (match) return { ...label, number: match.at(1) };
  }
  return undefined;
}
