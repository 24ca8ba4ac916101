import { isNonExactVerdict, type Verdict, VERDICTS } from '../../../graph/model/labels.js';
import { classifyRelation } from '../relations.js';

/** Spreadsheets save TRUE and FALSE in the language of their user. */
const TRUE_VALUES = '1 true t yes y ja j oui si sí sim wahr vrai vero waar verdadero verdadeiro ✓ ✔';
const FALSE_VALUES = '0 false f no n nein nee non não falsch faux falso onwaar ✗ ✘';
const MATCH_VALUES = `match matched matching duplicate dup link linked equal equivalent identical positive pos true_match
  accept accepted approve approved confirm confirmed correct good ok valid`;
const NON_MATCH_VALUES = `mismatch unmatched distinct diff unique negative neg false_match false_positive
  reject rejected incorrect wrong bad invalid`;
const UNSURE_VALUES = '? maybe uncertain unknown unclear undecided not_sure possible possible_match skip skipped';
const NEGATED_MATCH = /^(no|non|not|not_a|not_the)_?(match|matched|matching|duplicate|dup|link|same|equal)$/;
const MISSING_VALUE = /^\s*(|-|#?n\/?a|nan|null|none)\s*$/i;
const INTEGRAL_DECIMAL = /^(-?[01])[.,]0+$/;

const BOOLEANS = new Map([...mapWords(TRUE_VALUES, true), ...mapWords(FALSE_VALUES, false)]);
const VERDICT_BY_WORD = new Map<string, Verdict>([
  // The non-exact verdicts are parsed as relations.
  ...VERDICTS.filter((verdict) => !isNonExactVerdict(verdict)).map(
    (verdict) => [verdict.toLowerCase(), verdict] as const,
  ),
  ...mapWords(`${TRUE_VALUES} ${MATCH_VALUES}`, 'SAME' as const),
  ...mapWords(`${FALSE_VALUES} ${NON_MATCH_VALUES}`, 'DIFFERENT' as const),
  ...mapWords(UNSURE_VALUES, 'UNSURE' as const),
]);

function mapWords<Value>(words: string, value: Value): [string, Value][] {
  return words.split(/\s+/).map((word) => [word, value]);
}

export function normalizeLabel(cell: string): string {
  return cell
    .trim()
    .normalize()
    .toLowerCase()
    .replace(INTEGRAL_DECIMAL, '$1')
    .replace(/(?<=\p{L})[\s-]+/gu, '_');
}

/** Whether `cell` is empty or a placeholder such as `n/a`. */
export function isMissingValue(cell: string): boolean {
  return MISSING_VALUE.test(cell);
}

export function parseBoolean(cell: string): boolean | undefined {
  return BOOLEANS.get(normalizeLabel(cell));
}

/** Parses a boolean, or a word such as `duplicate` or `no match`, as a verdict. */
export function parseVerdict(cell: string): Verdict | undefined {
  const word = normalizeLabel(cell);
  return VERDICT_BY_WORD.get(word) ?? (NEGATED_MATCH.test(word) ? 'DIFFERENT' : undefined);
}

/** Whether `cell` is a verdict or a relation. -1 counts, as the negative class of labels that are 1 and -1. */
export function isLabelValue(cell: string): boolean {
  return (parseVerdict(cell) ?? classifyRelation(cell)) !== undefined || normalizeLabel(cell) === '-1';
}
