import { DEVICES } from '../../compute/devices/device.js';
import { runSelfTest } from '../../compute/self-test.js';

export async function runDoctorCommand(): Promise<void> {
  for (const device of Object.values(DEVICES)) {
    const { works, detail } = await runSelfTest(device);
    console.log(`${device.name.padEnd(7)} ${works ? 'works, on' : 'does not work:'} ${detail}`);
  }
}
