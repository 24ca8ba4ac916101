import { InputError } from '../../common/errors.js';
import { readText, type Source } from './source.js';

/**
 * Reads a whole UTF-8 file of up to `maxLength` characters.
 * @param kind What the file is expected to be, such as "rules file".
 */
export async function readDocument(source: Source, kind: string, maxLength: number): Promise<string> {
  let text = '';
  for await (const chunk of readText(source, {})) {
    text += chunk;
    if (text.length > maxLength)
      throw new InputError(`${source.name}: a ${kind} may have up to ${maxLength.toLocaleString('en')} characters`);
  }
  return text;
}
