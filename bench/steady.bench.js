// Twenty replays of each recorded flow on unchanged apps, with the page's CPU four times slower. None may fail.

import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { CARD } from '../tests/apps/scenarios.js';
import { startApps } from '../tests/apps/serve.js';
import { launchOptions } from '../tests/support/browser.js';
import { cli } from './support/browser.js';
import { recordApps } from './support/flows.js';
import { reportLimit } from './support/results.js';
import { startProxy } from '../tests/cli/proxy.js';

const ROUNDS = Number(process.env.MACHVIVE_BENCH_ROUNDS ?? 20);

export default async function () {
  const folder = await mkdtemp(join(tmpdir(), 'machvive-bench-'));
  const recordings = await recordApps();
  for (let number = 0; number < ROUNDS * recordings.length; number++) {
    await writeFile(join(folder, `${number}.json`), recordings[number % recordings.length]);
  }
  const apps = await startApps({ script: '' });
  const { executablePath, args } = launchOptions(true);
  // Puppeteer only starts the browser, and keeps out of its tabs.
  const browser = await puppeteer.launch({
    executablePath,
    args: [...args, '--no-sandbox'],
    targetFilter: (target) => target.type() === 'browser',
    waitForInitialPage: false,
  });
  const proxy = await startProxy(browser.wsEndpoint(), {
    onCommand({ method, sessionId }, send) {
      if (method === 'Page.enable')
        send({ id: 2 ** 30, sessionId, method: 'Emulation.setCPUThrottlingRate', params: { rate: 4 } });
    },
  });
  try {
    const replay = ['replay', folder, '--url', apps.origin, '--yes', '--json', '--connect', proxy.endpoint];
    const options = { env: { ...process.env, MACHVIVE_SECRET_CARD: CARD }, maxBuffer: 1 << 26 };
    const printed = await new Promise((ended) => execFile(cli, replay, options, (_, stdout) => ended(stdout)));
    const { flows, steps } = JSON.parse(printed);
    for (const step of steps.filter(({ outcome }) => outcome !== 'same')) console.error(JSON.stringify(step));
    const work = `False alarms in ${flows.length} replays under a 4× CPU throttle`;
    reportLimit({ work, value: flows.filter(({ ok }) => !ok).length, limit: 0, unit: 'flows' });
  } finally {
    proxy.close();
    await Promise.all([apps.close(), browser.close()]);
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
