// The entry point of a child process that tests the device in its first argument, and sends the result to its parent.
import { type DeviceName, DEVICES } from '../../compute/devices/device.js';
import { runSelfTest } from '../../compute/self-test.js';

process.send?.(await runSelfTest(DEVICES[process.argv[2] as DeviceName]));
