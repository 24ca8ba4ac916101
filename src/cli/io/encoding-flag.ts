import { InputError } from '../../common/errors.js';
import { ENCODING_OPTION_PLACEHOLDER } from '../../formats/io/source.js';

/**
 * A reader's error has a placeholder for the encoding option. This replaces it with the flag of the file that failed.
 * @param pathsByFlag The input files, by the flag that sets their encoding.
 */
export function substituteEncodingFlag(
  error: unknown,
  pathsByFlag: Record<string, string | readonly string[] | undefined>,
): unknown {
  if (!(error instanceof InputError)) return error;
  const flag = Object.keys(pathsByFlag).find((name) =>
    [pathsByFlag[name] ?? []].flat().some((path) => error.message.startsWith(`${path}: `)),
  );
  return flag ? new InputError(error.message.replace(ENCODING_OPTION_PLACEHOLDER, flag), error.code) : error;
}
