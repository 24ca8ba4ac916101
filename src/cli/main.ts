#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { InputError } from '../common/errors.js';
import { resolvePackageFile } from '../common/package-file.js';
import { redactSecrets } from '../common/redaction.js';
import {
  type ClientFlags,
  defineDeleteCommand,
  defineExportCommand,
  defineImportCommand,
  type ExportFlags,
  type ImportFlags,
} from './options/client-commands.js';
import {
  type AlignFlags,
  defineAlignCommand,
  defineDoctorCommand,
  defineEvaluateCommand,
  defineResolveCommand,
  type EvaluateFlags,
  type ResolveFlags,
} from './options/local-commands.js';
import {
  type BackupFlags,
  defineBackupCommand,
  defineRestoreCommand,
  defineServeCommand,
  defineWorkerCommand,
  type ServeFlags,
  type WorkerFlags,
} from './options/server-commands.js';
import { parseSourceFlags } from './options/source-options.js';

const manifest = JSON.parse(readFileSync(resolvePackageFile('package.json'), 'utf8')) as Record<string, string>;
const program = new Command('kgfuse').description(manifest.description).version(manifest.version);

// Each command is imported when it runs, so that `align` and `--help` do not load the server's libraries.
defineAlignCommand(program).action(async (flags: AlignFlags) =>
  (await import('./commands/align.js')).runAlignCommand(flags),
);
defineResolveCommand(program).action(async (flags: ResolveFlags) =>
  (await import('./commands/resolve.js')).runResolveCommand(parseSourceFlags(program.args), flags),
);
defineEvaluateCommand(program).action(async (flags: EvaluateFlags) =>
  (await import('./commands/evaluate.js')).runEvaluateCommand(flags),
);
defineServeCommand(program).action(async (flags: ServeFlags) =>
  (await import('./commands/serve.js')).runServeCommand(flags),
);
defineWorkerCommand(program).action(async (flags: WorkerFlags) => {
  // This comes first, because loading the worker's modules would already grow the young generation to its maximum.
  (await import('./process/young-generation.js')).disableYoungGenerationGrowth();
  await (await import('./commands/worker.js')).runWorkerCommand(flags);
});
defineImportCommand(program).action(async (files: string[], flags: ImportFlags) =>
  (await import('./commands/import.js')).runImportCommand(files, flags, flags.source && parseSourceFlags(program.args)),
);
defineExportCommand(program).action(async (alignment: string | undefined, flags: ExportFlags) =>
  (await import('./commands/export.js')).runExportCommand(alignment, flags),
);
defineDeleteCommand(program).action(async (ids: string[], flags: ClientFlags) =>
  (await import('./commands/delete.js')).runDeleteCommand(ids, flags),
);
defineBackupCommand(program).action(async (file: string, flags: BackupFlags) =>
  (await import('./commands/backup.js')).runBackupCommand(file, flags),
);
defineRestoreCommand(program).action(async (file: string, flags: BackupFlags) =>
  (await import('./commands/backup.js')).runRestoreCommand(file, flags),
);
defineDoctorCommand(program).action(async () => (await import('./commands/doctor.js')).runDoctorCommand());

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  process.stderr.write(`error: ${redactSecrets(error.message)}\n`);
  process.exitCode = 1;
}
