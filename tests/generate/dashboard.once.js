import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { accessibilityFaults } from '../support/accessibility.js';
import { expect, openapi, SETTINGS, test } from './support.js';

const operation = (operationId, rest = {}) => ({
  operationId,
  tags: ['notes'],
  summary: `Does ${operationId}.`,
  ...rest,
});
const query = { name: 'q', in: 'query', schema: { type: 'string' } };
const list = operation('listNotes', { parameters: [query] });
const notes = (get = list, rest = {}) =>
  openapi({ '/notes': { get, post: operation('addNote') }, '/tags': { get: operation('listTags') } }, rest);

const row = (page, name) => page.locator('.tool-row', { hasText: name });
const state = (page) => page.locator('.title .state');
const run = (page) => page.locator('[part~=run]');
const result = (page) => page.locator('[part~=result]');
const search = (page) => page.locator('[data-pointer="/q"]');
const description = (page) => page.getByLabel('Description', { exact: true });

/** Opens `list-notes` in the dashboard of a document. */
async function open({ repo, page }, document, ...args) {
  repo.write({ 'openapi.json': document });
  const dev = await repo.dev(...args);
  await page.goto(`${dev.url}#notes.list_notes`);
  return dev;
}

test('follows each save, and a tool that is broken or gone cannot run', async ({ repo, page, api, errors }) => {
  await open({ repo, page }, notes(), '--base-url', api.origin);
  await search(page).fill('tea');
  const stages = [
    [{ 'openapi.json': notes({ ...list, parameters: [{ $ref: 'query.json' }] }) }, 'Broken'],
    [{ 'query.json': query }, 'Enabled'],
    [{ 'openapi.json': '{"openapi": ' }, 'Out of date'],
    [{ 'openapi.json': openapi({ '/tags': { get: operation('listTags') } }) }, 'Gone'],
    [{ 'openapi.json': notes({ ...list, summary: 'Lists them.' }) }, 'Enabled'],
  ];
  for (const [files, expected] of stages) {
    repo.write(files);
    await expect(state(page)).toHaveText(expected);
    const works = expected === 'Enabled';
    await expect(run(page)).toHaveAttribute('aria-disabled', String(!works));
    await expect(page.getByText('This tool cannot run now')).toHaveCount(Number(!works));
    await expect(page.getByText('The audit found nothing')).toHaveCount(Number(works));
    await expect(page.locator('.broken-group .name')).toHaveCount(Number(expected === 'Broken'));
  }
  await expect(description(page)).toHaveValue('Lists them.');
  await run(page).click();
  await expect.poll(() => api.requests.map(({ url }) => url)).toEqual(['/notes?q=tea']);

  repo.write({ [SETTINGS]: { overrides: { 'list-notes': { enabled: false } } } });
  await expect(state(page)).toHaveText('Disabled');
  expect(errors.filter((error) => !String(error).includes('400'))).toEqual([]);
});

test('shows why the audit keeps a tool off, and sets a risk', async ({ repo, page }) => {
  const content = { 'application/json': { schema: { properties: { password: { type: 'string' } } } } };
  await open({ repo, page }, notes({ ...list, responses: { 200: { description: 'Notes.', content } } }));
  await expect(state(page)).toHaveText('Blocked');
  await expect(page.locator('.about').getByRole('alert')).toContainText('password');
  await expect(row(page, 'list-notes').getByRole('switch')).not.toBeChecked();
  expect(await accessibilityFaults(page, 'body')).toEqual([]);
  await page.getByRole('button', { name: 'Switch off this rule, secret-in-response' }).click();
  await expect(state(page)).toHaveText('Enabled');

  await row(page, 'add-note').locator('.open').click();
  await expect(description(page)).toHaveValue('Does addNote.');
  await page.getByRole('group', { name: 'Risk' }).getByRole('button', { name: 'Read' }).click();
  await expect(page.getByText('Changed from write')).toBeVisible();
  await expect(state(page)).toHaveText('Disabled');
  const override = () => repo.settings().overrides['notes.add_note'];
  await expect.poll(override).toEqual({ enabled: false, risk: 'read' });

  await page.getByRole('group', { name: 'Risk' }).getByRole('button', { name: 'Write' }).click();
  await expect.poll(() => override()?.risk).toBeUndefined();
  await row(page, 'add-note').getByRole('switch').click();
  await expect.poll(() => override()?.enabled).toBe(true);
  await page.getByRole('group', { name: 'Risk' }).getByRole('button', { name: 'Destructive' }).click();
  await page.getByRole('button', { name: 'Switch off this rule, unacknowledged-destructive' }).click();
  await expect(page.getByRole('dialog')).toContainText('Offer add-note to agents?');
});

test('a tool that was just made destructive asks first, though that is not saved yet', async ({ repo, page }) => {
  await open({ repo, page }, notes(list));
  await row(page, 'add-note').locator('.open').click();
  await expect(description(page)).toHaveValue('Does addNote.');
  await page.route('**/api/tools/*', () => {});
  await page.getByRole('group', { name: 'Risk' }).getByRole('button', { name: 'Destructive' }).click();
  await row(page, 'add-note').getByRole('switch').click();
  await expect(page.getByRole('dialog')).toContainText('Offer add-note to agents?');
});

test("Run uses an operation's own server, and Cancel ends the request", async ({ repo, page, api }) => {
  const servers = (path) => ({ servers: [{ url: api.origin + path }] });
  await open({ repo, page }, notes({ ...list, ...servers('/own') }, servers('/shared')));
  await expect(page.locator('.sends-to')).toContainText(`${api.origin}/own`);
  await run(page).click();
  await expect(result(page)).toContainText('ok');

  await row(page, 'list-tags').locator('.open').click();
  await expect(page.locator('.sends-to')).toContainText('/shared');
  const waiting = new Promise((resolve) => {
    api.answer = resolve;
  });
  await run(page).click();
  const closed = once(await waiting, 'close');
  await page.locator('.try').getByRole('button', { name: 'Cancel' }).click();
  await closed;
  await expect(result(page)).toContainText('Cancelled');
  expect(api.requests.map(({ url }) => url)).toEqual(['/own/notes', '/shared/tags']);

  await row(page, 'list-notes').locator('.open').click();
  await expect(result(page)).toContainText('ok');
});

test("Run sends the key of --auth, and shows the answer's headers and letters", async ({ repo, page, api }) => {
  const components = { securitySchemes: { key: { type: 'apiKey', in: 'query', name: 'k' } } };
  const document = notes(list, { components, security: [{ key: [] }] });
  await open({ repo, page }, document, '--base-url', api.origin, '--auth', 'key=a=b');
  const headers = { 'content-type': 'text/plain; charset=iso-8859-1', 'retry-after': '4711' };
  api.answer = (response) => response.writeHead(429, headers).end('café', 'latin1');
  await run(page).click();
  await expect(result(page)).toContainText('café');
  await expect(result(page)).toContainText('4711');
  expect(api.requests.map(({ url }) => url)).toEqual(['/notes?k=a%3Db']);
});

test("Run asks before it writes to the document's remote server", async ({ repo, page }) => {
  await page.route('**/api/forward', (route) => route.abort());
  await open({ repo, page }, notes(list, { servers: [{ url: 'https://api.example.com' }] }));
  await row(page, 'add-note').locator('.open').click();
  await expect(description(page)).toHaveValue('Does addNote.');
  page.once('dialog', (dialog) => dialog.dismiss());
  await run(page).click();
  await expect(result(page)).toContainText('changes data at api.example.com');
});

test('a 401 names --auth', async ({ repo, page, api }) => {
  const components = { securitySchemes: { key: { type: 'apiKey', in: 'query', name: 'k' } } };
  await open({ repo, page }, notes(list, { components, security: [{ key: [] }] }), '--base-url', api.origin);
  api.answer = (response) => response.writeHead(401).end();
  await run(page).click();
  await expect(result(page)).toContainText('no auth for key. Start machvive dev with --auth');
});

test('Run sends a chosen file with its name and type', async ({ repo, page, api }) => {
  const schema = { required: ['photo'], properties: { photo: { type: 'string', format: 'binary' } } };
  const post = operation('addNote', {
    requestBody: { required: true, content: { 'multipart/form-data': { schema } } },
  });
  await open({ repo, page }, openapi({ '/notes': { get: list, post } }), '--base-url', api.origin);
  await row(page, 'add-note').locator('.open').click();
  const choose = async (name, buffer) => {
    const chooser = page.waitForEvent('filechooser');
    await page.getByRole('button', { name: 'Choose a file' }).click();
    await (await chooser).setFiles({ name, mimeType: 'image/png', buffer });
  };
  await choose('huge.png', Buffer.alloc(10_000_001));
  await expect(page.getByText('huge.png is larger than 10 MB.')).toBeVisible();
  await choose('shelf.png', Buffer.from([0, 255, 128]));
  await expect(page.locator('[data-pointer="/photo/base64"]')).toHaveValue('AP+A');
  expect(await accessibilityFaults(page, '.try')).toEqual([]);
  await run(page).click();
  await expect(result(page)).toContainText('ok');
  expect(api.requests[0].body).toContain('filename="shelf.png"\r\nContent-Type: image/png\r\n\r\n\x00\xff\x80\r\n');
});

test('keeps a typed description through Back, a reload and a failed save', async ({ repo, page }) => {
  const saved = () => repo.settings().overrides['notes.list_notes']?.description;
  repo.write({ 'openapi.json': notes(), [SETTINGS]: { overrides: {} } });
  await page.goto((await repo.dev()).url);
  await row(page, 'list-notes').locator('.open').click();
  await description(page).fill('Before Back.');
  await page.goBack();
  await expect.poll(saved).toBe('Before Back.');

  await page.goForward();
  await description(page).fill('Before a reload.');
  await page.reload();
  await expect(description(page)).toHaveValue('Before a reload.');

  await page.route('**/api/tools/*', (route) =>
    route.request().method() === 'POST' ? route.fulfill({ status: 400, body: 'the disk is full' }) : route.continue(),
  );
  await description(page).fill('Before a failure.');
  await row(page, 'list-tags').locator('.open').click();
  await expect(page.getByRole('alert')).toHaveText('Not saved: the disk is full');
  await row(page, 'list-notes').locator('.open').click();
  await expect(description(page)).toHaveValue('Before a failure.');
  await page.unrouteAll();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect.poll(saved).toBe('Before a failure.');
  await expect(page.getByText('Not saved').filter({ visible: true })).toHaveCount(0);
});

test('two projects on one port keep their drafts apart', async ({ repo, page }) => {
  const { child, url } = await open({ repo, page }, notes(), '--spec', 'openapi.json');
  await search(page).fill('first');
  await page.reload();
  await expect(search(page)).toHaveValue('first');
  child.kill();
  await once(child, 'exit');
  await expect(state(page)).toHaveText('Out of date');

  repo.write({ 'other.json': { ...notes(), info: { title: 'Other', version: '1' } } });
  rmSync(repo.path('node_modules'), { recursive: true });
  await repo.dev('--spec', 'other.json', '--port', new URL(url).port);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Other');
  await expect(search(page)).toHaveValue('');
});

test('takes over a draft that version 0.1 stored', async ({ repo, page }) => {
  await page.addInitScript(() => {
    const tools = { 'list-notes': { draft: { q: 'tea' }, runs: [] } };
    localStorage.setItem('machvive-webmcp:drafts', JSON.stringify({ version: 1, tools }));
  });
  await open({ repo, page }, notes());
  await expect(search(page)).toHaveValue('tea');
});

test('a narrow window reaches the overview, and comes back', async ({ repo, page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await open({ repo, page }, notes());
  await page.getByRole('button', { name: 'All tools' }).click();
  await page.locator('.tools').getByRole('button', { name: 'Overview' }).click();
  await expect(page.getByRole('heading', { name: '2 of 3 tools enabled' })).toBeVisible();
  await page.getByRole('button', { name: 'All tools' }).click();
  await expect(row(page, 'list-tags')).toBeVisible();
});
