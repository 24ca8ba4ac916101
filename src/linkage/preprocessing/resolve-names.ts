import { distance } from 'fastest-levenshtein';
import { InputError } from '../../common/errors.js';
import { getLocalName } from '../../graph/text/names.js';

/** As in `rdfs:label`. */
const NAMESPACE_PREFIX = /^\w+:(?=\w)/;
const MAX_SUGGESTED_NAMES = 20;

/** Returns the names from `listNames` that match a requested one. Throws an `InputError` for one that none matches. */
export function resolveNames(
  kind: string,
  requestedNames: readonly string[],
  listNames: () => readonly string[],
  subject = 'Neither graph',
): Set<string> {
  const availableNames = requestedNames.length > 0 ? [...new Set(listNames())] : [];
  return new Set(
    requestedNames.flatMap((name) => {
      const matchingNames = findMatchingNames(name, availableNames);
      if (matchingNames.length > 0) return matchingNames;
      const suggestion = availableNames.length > 0 ? `: ${suggestNames(name, availableNames)}` : ' none';
      throw new InputError(`${subject} has the ${kind} "${name}". They have${suggestion}`);
    }),
  );
}

/** Returns the `availableNames` that equal `name`, in full or by local name, ignoring case. */
export function findMatchingNames(name: string, availableNames: readonly string[]): string[] {
  const spellings = [name, name.replace(NAMESPACE_PREFIX, '')].map((spelling) => spelling.toLowerCase());
  return availableNames.filter((availableName) =>
    [availableName, getLocalName(availableName)].some((form) => spellings.includes(form.toLowerCase())),
  );
}

/** Lists the local names of `availableNames`, those most similar to `name` first. */
export function suggestNames(name: string, availableNames: readonly string[]): string {
  return [...new Set(availableNames.map(getLocalName))]
    .map((localName) => ({ localName, editCount: distance(name.toLowerCase(), localName.toLowerCase()) }))
    .sort((a, b) => a.editCount - b.editCount)
    .slice(0, MAX_SUGGESTED_NAMES)
    .map(({ localName }) => localName)
    .join(', ');
}
