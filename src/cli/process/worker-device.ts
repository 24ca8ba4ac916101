import { fork } from 'node:child_process';
import { once } from 'node:events';
import { InputError } from '../../common/errors.js';
import { resolvePackageFile } from '../../common/package-file.js';
import { type DeviceName, findGpu } from '../../compute/devices/device.js';
import type { runSelfTest } from '../../compute/self-test.js';
import type { ResolvedOptions } from '../../linkage/task/options/linkage-options.js';

type SelfTestResult = Awaited<ReturnType<typeof runSelfTest>>;

/** Returns the device whose runs a worker executes. Rejects if `requestedDevice` is a GPU that fails its self-test. */
export async function resolveWorkerDevice(requestedDevice: ResolvedOptions['device']): Promise<DeviceName> {
  if (requestedDevice === 'auto') return (await findGpu())?.name ?? 'cpu';
  if (requestedDevice === 'cpu') return requestedDevice;
  const { works, detail } = await runSelfTestInChildProcess(requestedDevice);
  if (!works) throw new InputError(`The ${requestedDevice} device cannot be used: ${detail}`);
  return requestedDevice;
}

/** A process that has loaded a GPU driver keeps some GPU memory, so the worker itself must not load one. */
async function runSelfTestInChildProcess(device: DeviceName): Promise<SelfTestResult> {
  const entryPoint = resolvePackageFile('dist/cli/process/self-test-entry.js');
  const child = fork(entryPoint, [device], { stdio: 'ignore', execArgv: [] });
  let result: SelfTestResult | undefined;
  child.once('message', (message: SelfTestResult) => (result = message));
  const [exitCode, signal] = (await once(child, 'close')) as unknown[];
  return result ?? { works: false, detail: `the self-test process died (${String(signal ?? exitCode)})` };
}
