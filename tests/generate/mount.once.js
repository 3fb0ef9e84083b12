import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pkg, root } from '../support/fixtures.js';
import { startSite } from '../support/site.js';
import { expect, TRIPS, test } from './support.js';

const INSTALLED = 'node_modules/machvive-webmcp';
const sdk = () => ({ [`${INSTALLED}/pkg/sdk.js`]: readFileSync(join(pkg, 'sdk.js'), 'utf8') });

/** Puts `lines` in a page of this folder, serves only the folder, and expects the enabled tools. */
async function expectTools({ repo, page }, folder, lines) {
  repo.write({ [`${folder}/index.html`]: `<!doctype html><meta charset="utf-8">${lines}` });
  const site = await startSite(repo.path(folder));
  await page.goto(site.origin);
  const names = () =>
    page.evaluate(async () => (await document.modelContext.getTools()).map(({ name }) => name).sort());
  await expect.poll(names).toEqual(['get-trip', 'list-trips', 'search-stations']);
  await site.close();
}

test('the mount lines work in a plain page, when the package is installed afterwards', async ({ repo, page }) => {
  repo.write({ 'openapi.yaml': TRIPS, 'index.html': '' });
  const { mount } = repo.generate();
  repo.write(sdk());
  await expectTools({ repo, page }, '.', mount);
});

test('the mount lines work where only public/ is served', async ({ repo, page }) => {
  repo.write({
    'openapi.yaml': TRIPS,
    'package.json': { dependencies: { express: '5' } },
    'public/index.html': '',
    ...sdk(),
  });
  await expectTools({ repo, page }, 'public', repo.generate().mount);
});

test('the mount lines work in a page that only tsc builds', async ({ repo, page }) => {
  const compilerOptions = { module: 'es2022', target: 'es2022', noCheck: true };
  repo.write({ 'openapi.yaml': TRIPS, 'tsconfig.json': { compilerOptions }, ...sdk() });
  const [imports, call, importMap] = repo.generate().mount.split('\n');
  repo.write({ 'src/main.ts': `${imports}\n${call}` });
  expect(spawnSync(join(root, 'node_modules/.bin/tsc'), { cwd: repo.folder }).status).toBe(0);
  await expectTools({ repo, page }, '.', `${importMap}<script type="module" src="src/main.js"></script>`);
});

test('an app with a bundler gets an import, and no copy of the SDK', ({ repo }) => {
  repo.write({ 'openapi.yaml': TRIPS, 'package.json': { devDependencies: { 'webpack-cli': '6' } }, ...sdk() });
  const { mount, files } = repo.generate();
  expect(mount).toBe('import { registerWebMcpTools } from "./webmcp/register.js";\nregisterWebMcpTools();');
  expect(files.map(({ path }) => path)).not.toContain('sdk.js');
});
