// A suite of 40 flows by the CLI, beside the Playwright tests exported from them. The apps run without our script.

import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { CARD } from '../tests/apps/scenarios.js';
import { startApps } from '../tests/apps/serve.js';
import { root } from '../tests/support/paths.js';
import { cli } from './support/browser.js';
import { commandsIn } from './support/commands.js';
import { recordApps } from './support/flows.js';
import { compare } from './support/results.js';

const FLOWS = Number(process.env.MACHVIVE_BENCH_FLOWS ?? 40);

export default async function () {
  const recordings = await recordApps();
  const apps = await startApps({ script: '' });
  const cwd = await mkdtemp(join(tmpdir(), 'machvive-bench-'));
  const { run, timed } = commandsIn(cwd, { MACHVIVE_URL: apps.origin, MACHVIVE_SECRET_CARD: CARD });
  try {
    await mkdir(join(cwd, 'flows'));
    await symlink(join(root, 'node_modules'), join(cwd, 'node_modules'));
    for (let number = 0; number < FLOWS; number++) {
      const file = `flows/${number}.json`;
      await writeFile(join(cwd, file), recordings[number % recordings.length]);
      await writeFile(
        join(cwd, `${number}.spec.js`),
        (await run(cli, 'export', file, '--format', 'playwright')).stdout,
      );
    }
    const ours = timed(cli, 'replay', 'flows', '--url', apps.origin, '--yes');
    const playwright = [join(root, 'node_modules/.bin/playwright'), 'test'];
    const jobs = Math.min(availableParallelism() * 2, 8);
    const work = `CLI replay of ${FLOWS} flows, start to exit`;
    for (const [peer, theirs] of [
      ['the exported Playwright tests, with their defaults', timed(...playwright)],
      [`the same with ${jobs} workers, as the CLI has`, timed(...playwright, `--workers=${jobs}`)],
    ]) {
      await compare({ work, peer, ours, theirs, target: 3, rounds: 1, warmUp: false });
    }
  } finally {
    await apps.close();
    await rm(cwd, { recursive: true, force: true });
  }
}
