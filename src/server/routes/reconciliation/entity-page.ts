import { createHash } from 'node:crypto';
import { escapeUTF8 } from 'entities/escape';
import { InputError } from '../../../common/errors.js';
import { loadFacts, truncateText } from '../../../services/reconciliation/describe-entity.js';
import { type SchemaLookup, summarizeEntity } from '../../../services/reconciliation/schema-lookup.js';

const PAGE_LIMITS = { preview: { facts: 20, characters: 200 }, view: { facts: 1000, characters: 10_000 } };
const STYLE = `body { margin: 8px; font: 13px/1.4 system-ui, sans-serif; overflow-wrap: anywhere; background: white }
h1 { margin: 0; font-size: 16px } p { margin: 0 0 6px } p, th { color: #555 }
th { min-width: 7em; padding-right: 8px; font-weight: normal; text-align: left; vertical-align: top }`;
const STYLE_HASH = createHash('sha256').update(STYLE).digest('base64');

/** A page may execute and load nothing, and only `allowedOrigins` and the server itself may frame it. */
export function buildContentSecurityPolicy(allowedOrigins: readonly string[]): string {
  const frameAncestors = ["'self'", ...allowedOrigins].join(' ');
  return `default-src 'none'; style-src 'sha256-${STYLE_HASH}'; base-uri 'none'; form-action 'none'; frame-ancestors ${frameAncestors}; sandbox`;
}

/** Renders the HTML page of the first entity in `ids` that exists. */
export async function renderEntityPage(
  kind: keyof typeof PAGE_LIMITS,
  ids: readonly string[],
  schemaLookup: SchemaLookup,
): Promise<string> {
  const entity = (await Promise.all(ids.map((id) => schemaLookup.findEntity(id)))).find(
    (candidate) => candidate !== null,
  );
  if (!entity) {
    const hint = 'If its id has a #, the browser has dropped the rest: write it as %23 in the URL';
    throw new InputError(`The graph has no entity "${ids[0]}". ${hint}`, 'NOT_FOUND');
  }
  const { facts: maxFactCount, characters } = PAGE_LIMITS[kind];
  const [facts, types] = await Promise.all([
    loadFacts(entity, maxFactCount + 1, schemaLookup),
    schemaLookup.loadTypes(entity),
  ]);
  const formatText = (value: string): string => escapeUTF8(truncateText(value, characters));
  const name = formatText(summarizeEntity(entity).name);
  const rows = facts
    .slice(0, maxFactCount)
    .map(([property, value]) => `<tr><th>${formatText(property)}</th><td>${formatText(value)}</td></tr>`);
  return `<!doctype html>
<html><head><meta charset="utf-8"><title>${name}</title><style>${STYLE}</style></head>
<body><h1>${name}</h1>
<p>${[entity.sourceId, ...types.map((type) => type.name)].map(formatText).join(' · ')}</p>
<table>${rows.join('\n')}</table>${facts.length > maxFactCount ? '<p>and more</p>' : ''}</body></html>
`;
}
