/** The columns of the table that maps each record to its cluster. */
export const CROSSWALK_COLUMNS = [
  { name: 'source', type: 'string' },
  { name: 'id', type: 'string' },
  { name: 'cluster', type: 'string' },
  { name: 'probability', type: 'number' },
] as const;
