import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, html, SCRIPT } from '../support/fixtures.js';
import { startSite } from '../support/site.js';
import { ADD_TASK, expectMainJob, PANELS, run, test } from './support.js';

const INSTALLED = '/node_modules/machvive-webmcp/pkg';
const LOOPBACK = ['--host', '127.0.0.1', '--port', '0'];

test.use({ native: false });
test.describe.configure({ timeout: 400_000 });

test('Vite, with a plain import, in development and built', async ({ page, install, project, serve, errors }) => {
  await install('vite-react');
  await writeFile(join(project, 'src/main.tsx'), `import 'machvive-webmcp'; ${ADD_TASK}`);
  const script = '<script type="module" src="/src/main.tsx"></script>';
  const index = html(script + PANELS).replace('</head>', '<link rel="icon" href="data:,"></head>');
  await writeFile(join(project, 'index.html'), index);
  await expectMainJob(page, await serve('vite/bin/vite.js', ...LOOPBACK));
  await run(project, 'npx', 'vite', 'build');
  await expectMainJob(page, await serve('vite/bin/vite.js', 'preview', ...LOOPBACK));
  expect(errors).toEqual([]);
});

test.describe('from the installed files', () => {
  let app;
  test.beforeEach(async ({ install, project }) => {
    await install();
    app = await startSite(project);
  });
  test.afterEach(() => app.close());

  test('esbuild keeps bare imports', async ({ page, project, errors }) => {
    const imports = ['webmcp-inspect', 'webmcp-analytics'].map((entry) => `import 'machvive-webmcp/${entry}';`);
    await writeFile(join(project, 'app.js'), imports.join('') + ADD_TASK);
    await build({ absWorkingDir: project, entryPoints: ['app.js'], bundle: true, minify: true, outfile: 'out.js' });
    await expectMainJob(page, app.add('/', html(`<script src="/out.js"></script>${PANELS}`)));
    expect(errors).toEqual([]);
  });

  test('an import map', async ({ page, errors }) => {
    const map = JSON.stringify({ imports: { 'machvive-webmcp': `${INSTALLED}/index.js` } });
    const scripts = `<script type="importmap">${map}</script><script type="module">import 'machvive-webmcp';${ADD_TASK}</script>`;
    await expectMainJob(page, app.add('/', html(scripts + PANELS)));
    expect(errors).toEqual([]);
  });

  test('the classic script from another origin, without CORS', async ({ page, site, errors }) => {
    const scripts = `<script src="${app.otherOrigin}${INSTALLED}/machvive.js"></script><script>${ADD_TASK}</script>`;
    await expectMainJob(page, site.add('/', html(scripts + PANELS)));
    expect(errors).toEqual([]);
  });

  test('mixed entries and copies share one registry and one log', async ({ page, errors }) => {
    const scripts = `<script src="/pkg/machvive-polyfill.js"></script><script>${ADD_TASK}</script>${SCRIPT}${SCRIPT}
      <script type="module">import * as esm from '${INSTALLED}/index.js'; window.esm = esm;</script>`;
    await expectMainJob(page, app.add('/', html(scripts + PANELS)));
    const shared = ['callLog', 'MachviveWebmcpInspect', 'MachviveWebmcpAnalytics', 'MachviveWebmcpPolyfill'];
    expect(await page.evaluate((names) => names.filter((name) => esm[name] !== machvive[name]), shared)).toEqual([]);
    expect(errors).toEqual([]);
  });
});
