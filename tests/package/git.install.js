// Installs the committed HEAD as a user would. It compiles everything again, so only `cargo xtask test --from-git` runs it.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, html, root } from '../support/fixtures.js';
import { startSite } from '../support/site.js';
import { ADD_TASK, expectMainJob, PANELS, run, test } from './support.js';

test('npm and cargo installs from git do the main job', async ({ page, project }) => {
  test.setTimeout(45 * 60_000);
  const repository = pathToFileURL(root).href;
  await run(project, 'npm', 'install', '--prefix', project, `git+${repository}`);
  await run(project, 'cargo', 'install', '--locked', '--git', repository, '--root', project, 'machvive-cli');

  const app = await startSite(project);
  const scripts = `<script src="/node_modules/machvive-webmcp/pkg/machvive.js"></script><script>${ADD_TASK}</script>`;
  const url = app.add('/', html(scripts + PANELS));
  await expectMainJob(page, url);
  const printed = await run(
    project,
    join(project, 'bin/machvive'),
    'call',
    '--url',
    url,
    'add_task',
    '{"task": "Sow"}',
  );
  expect(printed).toContain('Sow');
  await app.close();
});
