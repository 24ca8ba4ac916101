import { chromium } from 'playwright-core';
import { findProgram } from './prerequisites.js';

export const CHROMIUM = findProgram('chromium');
export const LAPTOP_VIEWPORT = { width: 1366, height: 720 };

export function launchChromium() {
  return chromium.launch({ executablePath: CHROMIUM, args: ['--disable-background-networking', '--disable-quic'] });
}
