// Runs in a worker thread of a job process, because the main thread may be blocked for minutes.
import { writeSync } from 'node:fs';
import { type Heartbeat, HEARTBEAT_FD } from './protocol.js';

const HEARTBEAT_INTERVAL_MS = 200;

setInterval(() => {
  const { user, system } = process.cpuUsage();
  const heartbeat: Heartbeat = [process.memoryUsage.rss(), (user + system) / 1e6];
  try {
    writeSync(HEARTBEAT_FD, `${JSON.stringify(heartbeat)}\n`);
  } catch {
    // The pipe is closed, so the parent has died.
    process.kill(process.pid, 'SIGKILL');
  }
}, HEARTBEAT_INTERVAL_MS);
