import { checkNestingDepth } from '../io/reading-limits.js';

const COMMENT_OR_DECLARATION = /<!--[^]*?(?:-->|$)|<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')/g;
const REFERENCE = /&(?:#x([\da-f]+)|#(\d+)|([^\s&;]+));/gi;

/**
 * Adds the entities that `doctype` declares to the parser's `entities`. Each is expanded on first use. External
 * entities stay undefined.
 * @param onUse Called with the expanded length of every reference, including those nested in other entities.
 */
export function declareXmlEntities(
  doctype: string,
  entities: Record<string, string | undefined>,
  onUse: (length: number) => void,
): void {
  let depth = 0;
  const resolveReference = (_: string, hex?: string, decimal?: string, name?: string): string => {
    if (name === undefined) return String.fromCodePoint(hex === undefined ? Number(decimal) : parseInt(hex, 16));
    const text = entities[name];
    if (text === undefined) throw new Error(`the entity &${name}; is not defined`);
    return text;
  };
  const expandEntity = (name: string, definition: string): string => {
    if (definition.includes('<')) throw new Error(`the entity &${name}; contains markup, which is not supported`);
    checkNestingDepth(++depth);
    const text = definition.replace(REFERENCE, resolveReference);
    depth--;
    return text;
  };
  for (const match of doctype.matchAll(COMMENT_OR_DECLARATION)) {
    const [, name, doubleQuoted, singleQuoted] = match as (string | undefined)[];
    // In XML, the first declaration of a name is binding.
    if (name === undefined || name in entities) continue;
    let text: string | undefined;
    Object.defineProperty(entities, name, {
      get: (): string => {
        text ??= expandEntity(name, doubleQuoted ?? singleQuoted ?? '');
        onUse(text.length);
        return text;
      },
    });
  }
}
