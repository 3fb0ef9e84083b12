import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { file, machvive, start } from '../cli/run.js';
import { root } from '../support/paths.js';

/** Exports a recording into a project with no configuration, and gives a function that runs its tests. */
export async function exportTest(path) {
  const { stdout } = await machvive(['export', path, '--format', 'playwright']);
  const folder = dirname(file('project/bug.spec.js', stdout));
  // Otherwise Playwright takes the folder for a part of our own project.
  file('project/package.json', '{}');
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));
  const command = `cd '${folder}' && node_modules/.bin/playwright test --reporter=list --fully-parallel --workers=2`;
  return (env) => start('sh', ['-c', command], { FORCE_COLOR: '0', ...env }).done;
}
