import { join } from 'node:path';
import { InvalidArgumentError } from 'commander';
import { type Case, copyInputs } from './data-directory.js';
import { measureShellCommand, quoteShellWords } from './measure-command.js';

/** An aligner, as a shell command with placeholders. */
export interface Tool {
  readonly name: string;
  readonly command: string;
}

export const PEER_OPTION = [
  '--peer <name=command>',
  'a shell command with {left}, {right}, {seeds} and {out}; may be repeated',
  addPeer,
] as const;

function addPeer(text: string, peers: Tool[] = []): Tool[] {
  const [, name, command] = /^([^=]+)=(.*\{out\}.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('It must be name=command, and the command must write to {out}.');
  return [...peers, { name, command }];
}

/** Runs `tool` on copies of a case's files in `tempDirectory`, where it writes its links. */
export async function runTool(tool: Tool, data: Case, tempDirectory: string) {
  const links = join(tempDirectory, 'links.tsv');
  const files: Record<string, string[]> = { ...(await copyInputs(data, tempDirectory)), out: [links] };
  const command = tool.command.replace(/\{(left|right|seeds|out)\}/g, (_, name) => quoteShellWords(files[name]));
  return { links, cost: measureShellCommand(command, tempDirectory) };
}
