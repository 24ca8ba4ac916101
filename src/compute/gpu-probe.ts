// Prints the name of the first GPU that is faster than the CPU, if any. An integrated GPU often is not. This runs as a
// subprocess, because a missing or broken driver may print errors or crash.
import { type Device, DEVICES } from './devices/device.js';
import { measureThroughput } from './models/transe/microbenchmark.js';

const SAMPLE_COUNT = 250_000;
const EPOCH_COUNT = 4;

async function isFasterThanCpu(gpu: Device): Promise<boolean> {
  if ((await gpu.getBackend()).isEmulated) return false;
  const gpuThroughput = await measureThroughput(gpu, SAMPLE_COUNT, EPOCH_COUNT);
  return gpuThroughput > (await measureThroughput(DEVICES.cpu, SAMPLE_COUNT, EPOCH_COUNT));
}

for (const gpu of [DEVICES.cuda, DEVICES.webgpu]) {
  if (!(await isFasterThanCpu(gpu).catch(() => false))) continue;
  process.stdout.write(gpu.name);
  break;
}
