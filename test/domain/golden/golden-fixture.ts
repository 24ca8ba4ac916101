import { buildGoldenTable, type GoldenTableOptions } from '../../../src/domain/golden/golden-table.js';
import type { KnowledgeGraph } from '../../../src/graph/model/knowledge-graph.js';
import { buildTable } from '../../support/graphs.js';

export type Rows = Record<string, Record<string, string>>;

/**
 * Returns the golden rows by cluster id, without empty cells. A record's cluster id is its own id up to any dot, and
 * the run is taken to have compared every column with every other.
 */
export function buildGoldenRows(graphs: Record<string, KnowledgeGraph>, options?: GoldenTableOptions): Rows {
  const sources = Object.entries(graphs).map(([name, graph]) => ({ name, graph }));
  const recordClusters = sources.flatMap(({ graph }) => graph.entities.map((id) => id.split('.')[0]));
  const clusterIds = [...new Set(recordClusters)];
  const pairs = recordClusters.flatMap((clusterId, right) =>
    recordClusters.slice(0, right).flatMap((otherId, left) => (otherId === clusterId ? { left, right } : [])),
  );
  const attributes = sources.flatMap(({ graph }, source) =>
    [...new Set(graph.literals.flat().map(({ attribute }) => attribute))].map((name) => ({ source, name })),
  );
  const { columns, rows } = buildGoldenTable(
    {
      sources,
      links: {
        left: Int32Array.from(pairs, ({ left }) => left),
        right: Int32Array.from(pairs, ({ right }) => right),
        probability: Float64Array.from(pairs, () => 0.9),
      },
      columnMatches: attributes.flatMap((left) =>
        attributes
          .filter(({ source }) => source > left.source)
          .map((right) => ({ leftSource: left.source, rightSource: right.source, left: left.name, right: right.name })),
      ),
      clusterIndexes: Int32Array.from(recordClusters, (clusterId) => clusterIds.indexOf(clusterId)),
      clusterIds,
    },
    options,
  );
  return Object.fromEntries(
    [...rows].map(([clusterId, ...cells]) => [
      clusterId,
      Object.fromEntries(cells.flatMap((cell, index) => (cell === null ? [] : [[columns[index + 1].name, cell]]))),
    ]),
  ) as Rows;
}

/** Like `buildGoldenRows`, for tables. */
export function fuseTables(tables: Record<string, Rows>, options?: GoldenTableOptions): Rows {
  const graphs = Object.entries(tables).map(([name, rows]) => [name, buildTable(rows)] as const);
  return buildGoldenRows(Object.fromEntries(graphs), options);
}

function parseRows(header: string, lines: string): Rows {
  const names = header.split('|');
  return Object.fromEntries(
    lines
      .trim()
      .split(/\s*\n\s*/)
      .map((line) => line.split('|'))
      .map(([id, ...cells]) => [
        id,
        Object.fromEntries(cells.flatMap((cell, index) => (cell ? [[names[index], cell]] : []))),
      ]),
  ) as Rows;
}

/** Three sources that hold the same information in different columns. */
export const CUSTOMER_TABLES = {
  crm: parseRows(
    'name|email|phone|address|dob|updated_at',
    `ann.1|Anna Lee|anna.lee@mail.example|212-204-3019|12 Oak Street, Springfield, IL 62701|1968-11-26|2024-06-29
     ann.2|Anna Lee|alee@work.example|(415) 875-8116|7 Elm Road, Dayton, OH 45402||2026-01-05
     bob.1|Robert Stone|rstone@mail.example|+13127902382|539 Wilson Avenue, Madison, WI 53703|1971-08-24|2025-08-12
     cat.1|Catherine Hicks|chicks@mail.example|617-742-0947|72 Welch Road, Salem, OR 97301|1975-09-22|2025-07-29
     dan.1|Daniel Combs|dcombs@mail.example|617-353-4690|496 Cooper Street, Fargo, ND 58102|1960-02-24|2024-02-09`,
  ),
  billing: parseRows(
    'first_name|last_name|street|city|state|zip|billing_email|tel|birth_date',
    `ann.3|ANNA|LEE|12 OAK ST|SPRINGFIELD|IL|62701|ANNA.LEE@MAIL.EXAMPLE|2122043019|11/26/1968
     bob.2|ROBERT|STONE|539 WILSON AVE|MADISON|WI|53703|rstone@mail.example|3127902382|08/24/1971
     cat.2|CATHERINE|HICKS|72 WELCH RD|SALEM|OR|97301|chicks@mail.example|6177420947|09/22/1975
     dan.2|DANIEL|COMBS|496 COOPER ST|FARGO|ND|58102|dcombs@mail.example|6173534690|02/24/1960
     eve.1|EVE|SOLIS|717 STONE RD|DENVER|CO|80202|esolis@mail.example|2122328051|10/22/1974`,
  ),
  support: parseRows(
    'requester|contact_email|callback',
    `ann.4|A. Lee|anna.lee@mail.example|(212) 204-3019
     bob.3|Stone, Robert|rstone@mail.example|312-790-2382
     cat.3|Catherine Hicks|chicks@mail.example|(617) 742-0947
     fay.1|Fay Barrett|fbarrett@mail.example|415-841-0395`,
  ),
};
