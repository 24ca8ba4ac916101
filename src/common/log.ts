import { destination, levels, pino } from 'pino';
import { redactSecrets } from './redaction.js';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

const STACK_FRAME = /^ +at /;

/**
 * The log of a server or a worker, on standard error: a line of JSON for each entry, or plain text on a terminal.
 * Text from a library, a service or a child process belongs in `err`, in `cause`, or in the message of a warning or an
 * error. Passwords are redacted there. Everything else is kgfuse's own text, which a password such as `run` must not alter.
 */
export const log = pino(
  {
    level: 'warn',
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { err: serializeError, cause: serializeError },
    hooks: {
      logMethod(args, write, level) {
        const redact = (arg: unknown): unknown => (typeof arg === 'string' ? redactSecrets(arg) : arg);
        write.apply(this, level >= levels.values.warn ? (args.map(redact) as typeof args) : args);
      },
    },
  },
  process.stderr.isTTY
    ? (await import('pino-pretty')).build({ destination: 2, sync: true, singleLine: true, ignore: 'pid,hostname' })
    : // Entries that cannot be written, as on a full disk, are buffered up to `maxLength` and must not end the process.
      destination({ dest: 2, sync: true, maxLength: 2 ** 20 }).on('error', () => undefined),
);

/** Omits the error's other properties, which can hold the command that failed, with a password or with users' data. */
function serializeError(error: unknown): string {
  const lines = String(error instanceof Error ? error.stack : error).split('\n');
  return lines.map((line) => (STACK_FRAME.test(line) ? line : redactSecrets(line))).join('\n');
}
