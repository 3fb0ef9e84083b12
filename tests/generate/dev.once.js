import { once } from 'node:events';
import { request } from 'node:http';
import { accessibilityFaults } from '../support/accessibility.js';
import { test as base, expect, SETTINGS, TRIPS } from './support.js';

const test = base.extend({
  /** `machvive dev` on the trips document, forwarding to `api`. */
  dev: async ({ repo, api }, use) => {
    repo.write({ 'openapi.yaml': TRIPS, 'package.json': { dependencies: { nuxt: '4' } } });
    await use(await repo.dev('--base-url', `${api.origin}/v1`, '--header', 'Authorization: Bearer ours'));
  },
});

const row = (page, name) => page.locator('.tool-row', { hasText: name });
const shownNames = (page) => page.locator('.tool-row:not([hidden]) .name');

/** The status of a request with headers that `fetch` would not send. */
async function statusOf(url, headers, body) {
  const [response] = await once(
    request(url, { method: body === undefined ? 'GET' : 'POST', headers }).end(body),
    'response',
  );
  return response.resume().statusCode;
}

test('says how to install the package where it is missing', ({ repo }) => {
  repo.write({ 'openapi.yaml': TRIPS, 'pnpm-lock.yaml': '' });
  expect(repo.run('dev')).toMatchObject({ status: 2, stderr: expect.stringContaining('pnpm add machvive-webmcp') });
});

test('groups, searches and walks the tools, accessibly', async ({ dev, page, errors }) => {
  await page.goto(dev.url);
  await expect(page.locator('.risk-group > summary')).toHaveText(['Read4', 'Write2', 'Destructive2']);
  expect(await accessibilityFaults(page, 'body')).toEqual([]);

  await page.keyboard.press('/');
  await page.keyboard.type('TRAVELLER get');
  await expect(shownNames(page)).toHaveText(['list-trips', 'get-trip']);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await expect(page.locator('.title .route')).toHaveText('GET /trips/{id}');
  await expect(page.locator('.about')).toContainText('travellers[].email');
  await expect(page.locator('[data-pointer="/id"]')).toBeVisible();
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    expect(await accessibilityFaults(page, 'body')).toEqual([]);
  }
  expect(errors).toEqual([]);
});

test('edits go to the settings alone, and survive regeneration', async ({ dev, repo, page }) => {
  await page.goto(dev.url);
  await row(page, 'create-trip').getByRole('switch').click();
  await row(page, 'cancel-trip').getByRole('switch').click();
  await page.getByRole('button', { name: 'Acknowledge and enable' }).click();
  await row(page, 'get-trip').locator('.open').click();
  await page.getByRole('button', { name: 'Switch off this rule, personal-data-in-response' }).click();
  await page.getByLabel('Description', { exact: true }).fill('Shows <b>one</b> trip.');
  await row(page, 'list-trips').locator('.open').click();

  await expect
    .poll(() => repo.settings().overrides)
    .toEqual({
      'trips.create_trip': { enabled: true },
      'trips.cancel_trip': { enabled: true, acknowledged: true },
      'trips.get_trip': { description: 'Shows <b>one</b> trip.', rulesOff: ['personal-data-in-response'] },
    });
  expect(Object.keys(repo.snapshot()).filter((path) => !path.startsWith('node_modules'))).toEqual([
    SETTINGS,
    'openapi.yaml',
    'package.json',
  ]);
  expect(repo.generate().status).toBe(0);
  expect(repo.read('src/webmcp/index.js')).toMatch(/cancelTrip,.*createTrip,/s);
  expect(repo.read('src/webmcp/tools/get-trip.js')).toContain('Shows <b>one');

  const saved = repo.read(SETTINGS);
  repo.write({ [SETTINGS]: `${saved}<<<<<<<` });
  await row(page, 'update-trip').getByRole('switch').click();
  await expect(page.getByRole('alert')).toContainText('Not saved');
  await expect(row(page, 'update-trip').getByRole('switch')).not.toBeChecked();
  expect(repo.read(SETTINGS)).toBe(`${saved}<<<<<<<`);
});

test('runs a tool through the request module', async ({ dev, api, page }) => {
  const run = page.locator('[part~=run]');
  const result = page.locator('[part~=result]');
  await page.goto(`${dev.url}#trips.update_trip`);
  await page.locator('[data-pointer="/id"]').fill('a/b');
  await page.locator('[data-pointer="/destination"]').fill('Bern');
  await page.locator('[data-pointer="/nights"]').fill('3');
  api.answer = (response) =>
    response.setHeader('content-type', 'application/json').end('{"saved":1234567890123456789}');
  await run.click();
  await expect(result).toContainText(/saved.*1234567890123456789/);
  expect(api.requests).toMatchObject([
    {
      method: 'PUT',
      url: '/v1/trips/a%2Fb',
      body: '{"destination":"Bern","nights":3}',
      headers: { authorization: 'Bearer ours', 'content-type': 'application/json' },
    },
  ]);

  api.answer = (response) => response.writeHead(302, { location: `${api.origin}/elsewhere` }).end();
  await run.click();
  await expect(result).toContainText('failed with status 302');
  expect(api.requests).toHaveLength(2);

  api.answer = (response) => response.writeHead(204).end();
  await row(page, 'cancel-trip').locator('.open').click();
  await expect(page.locator('[data-pointer="/nights"]')).toHaveCount(0);
  await page.locator('[data-pointer="/id"]').fill('7');
  page.once('dialog', (dialog) => dialog.accept());
  await run.click();
  await expect(result).toContainText('204');
  expect(api.requests.at(-1)).toMatchObject({ method: 'DELETE', url: '/v1/trips/7' });
});

test('refuses other hosts, origins and targets, and is gone on Ctrl+C', async ({ dev, api, site }) => {
  const { origin, port } = new URL(dev.url);
  expect(await statusOf(`${origin}/api/tools`, {})).toBe(200);
  expect(await statusOf(`${origin}/api/tools`, { host: `other.test:${port}` })).toBe(403);
  expect(await statusOf(`${origin}/api/tools`, { 'sec-fetch-site': 'same-site' })).toBe(403);
  expect(await statusOf(`${origin}/api/tools/trips.get_trip`, { origin: site.origin }, '{"enabled":false}')).toBe(403);
  expect(await statusOf(`${origin}/api/tools/trips.get_trip`, {}, '{"enabled":false}')).toBe(403);
  expect(await statusOf(`${origin}/api/tools/trips.cancel_trip`, { origin }, '{"enabled":true}')).toBe(400);

  const forward = (url) => {
    const head = encodeURIComponent(JSON.stringify({ method: 'GET', url, headers: [] }));
    return statusOf(`${origin}/api/forward`, { origin, 'forward-request': head }, '');
  };
  for (const url of [`${site.origin}/v1/trips`, `${api.origin}/other`, `${api.origin}/v1/../other`])
    expect(await forward(url)).toBe(400);
  expect(await forward(`${api.origin}/v1/trips`)).toBe(200);
  expect([site.requests, api.requests.map(({ url }) => url)]).toEqual([[], ['/v1/trips']]);

  dev.child.kill('SIGINT');
  await once(dev.child, 'exit');
  expect(dev.child.signalCode).toBe('SIGINT');
});
