import type { ChangeCounts } from '../../domain/model/graph-record.js';
import { isKeptDataReason, listWarnings, type ReadReport } from '../../formats/io/read-report.js';
import { formatCount, printSection, printWarning } from '../io/console.js';

/** The counts of a refresh, with example source ids for each kind of change. */
type Changes = ChangeCounts & Record<'added' | 'changed' | 'removed', readonly string[]>;

/** The fields of a `GraphVersion` or an `ImportPreview` that the command line prints. */
export interface ImportResult {
  readonly report: ReadReport;
  readonly changes?: Changes | null;
  /** The reasons why a refresh would require `--force`. */
  readonly doubts?: readonly string[];
}

export const REPORT_SELECTION = `report { entityCount tripleCount literalCount nameProperties
  files { name format idColumn skipped { reason count example } warnings } }`;
export const CHANGES_SELECTION = `changes { addedEntities changedEntities removedEntities addedTriples removedTriples addedLiterals
  removedLiterals added: examples(change: ADDED) changed: examples(change: CHANGED) removed: examples(change: REMOVED) }`;

const MAX_EXAMPLES = 3;

export function printImportResult(
  heading: string,
  { report, changes, doubts: refreshWarnings = [] }: ImportResult,
): void {
  printSection(heading, [
    ...formatReport(report),
    ...(changes ? formatChanges(changes) : []),
    ...refreshWarnings.map((warning) => `It would need --force. ${warning}`),
  ]);
  for (const warning of listWarnings(report)) printWarning(warning);
}

function formatReport({ entityCount, tripleCount, literalCount, nameProperties, files }: ReadReport): string[] {
  return [
    `${formatCount(entityCount, 'entity', 'entities')}, ${formatCount(tripleCount, 'triple')}, ${formatCount(literalCount, 'value')}`,
    nameProperties.length > 0
      ? `Names are in ${nameProperties.slice(0, MAX_EXAMPLES).join(', ')}`
      : 'No name, label or title property was found',
    ...files.flatMap(({ name, format, idColumn, skipped }) => [
      `${name}: read as ${format}${idColumn === null ? '' : `, with ids from "${idColumn}"`}`,
      ...skipped
        .filter(({ reason }) => !isKeptDataReason(reason))
        .map(({ reason, count, example }) => `  skipped ${reason}: ${count.toLocaleString('en')}, such as ${example}`),
    ]),
  ];
}

function formatChanges(changes: Changes): string[] {
  const entityLines = (['added', 'changed', 'removed'] as const).map((change) => {
    const count = changes[`${change}Entities`];
    const examples = changes[change].slice(0, MAX_EXAMPLES);
    const exampleList = count === 0 ? '' : `: ${examples.join(', ')}${count > examples.length ? ', …' : ''}`;
    return `${formatCount(count, 'entity', 'entities')} ${change}${exampleList}`;
  });
  return [
    ...entityLines,
    `${formatCount(changes.addedTriples, 'triple')} added and ${changes.removedTriples.toLocaleString('en')} removed`,
    `${formatCount(changes.addedLiterals, 'value')} added and ${changes.removedLiterals.toLocaleString('en')} removed`,
  ];
}
