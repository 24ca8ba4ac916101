import { readFileSync } from 'node:fs';
import { InputError } from '../../common/errors.js';
import { describeFileError } from '../../formats/io/source.js';

const MIN_SECRET_LENGTH = 32;
const MIN_DISTINCT_CHARACTERS = 8;

/** Rejects an empty value: a script that failed to fetch a secret must not start a server without credentials. */
export function readEnvironmentVariable(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const value = env[name]?.trim();
  if (value === '') throw new InputError(`${name} is set, but empty`);
  return value;
}

/** The value of the variable `name`, or the content of the file that `<name>_FILE` refers to. */
export function readSecret(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const [value, filePath] = [readEnvironmentVariable(env, name), readEnvironmentVariable(env, `${name}_FILE`)];
  if (filePath === undefined) return value;
  if (value !== undefined) throw new InputError(`Set either ${name} or ${name}_FILE, not both`);
  let content: string;
  try {
    content = readFileSync(filePath, 'utf8').trim();
  } catch (error) {
    // The message omits the path, which may be the secret itself, set in the wrong variable.
    throw new InputError(`The file that ${name}_FILE names cannot be read: ${describeFileError(error)}`);
  }
  if (content === '') throw new InputError(`The file that ${name}_FILE names is empty`);
  return content;
}

/** @param description Names the secret in the error message. */
export function validateSecretStrength(secret: string, description: string): void {
  if (secret.length >= MIN_SECRET_LENGTH && new Set(secret).size >= MIN_DISTINCT_CHARACTERS) return;
  throw new InputError(
    `${description} is too weak: it needs at least ${MIN_SECRET_LENGTH} random characters, as from openssl rand -hex 32`,
  );
}
