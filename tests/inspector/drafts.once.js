import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/fixtures.js';
import { expect, register, TAG, test } from './panel.js';

const text = { type: 'string' };
const schema = (properties) => ({ type: 'object', properties });

test('a draft survives a run, another tool, registering again and a reload', async ({ panel, page }) => {
  const properties = { dish: text, servings: { type: 'integer' }, retired: text };
  await panel.withProperties(properties);
  await panel.field('/dish').fill('soup');
  await panel.field('/retired').fill('old');
  await panel.send();
  await panel.field('/servings').fill('3x');
  await panel.show(schema({ other: text }), 'another');
  await panel.tools.and(page.locator('[data-tool=probe]')).click();
  await expect(panel.result).toContainText('call 1');

  await panel.field('/dish').focus();
  await register(page, [{ name: 'probe', description: 'Changed.', inputSchema: schema(properties) }]);
  await expect(page.getByRole('paragraph').filter({ hasText: 'Changed.' })).toBeVisible();
  await page.keyboard.press('End');
  await page.keyboard.type('s');

  await page.reload();
  await register(page, [{ name: 'another' }]);
  await expect(panel.tools).toHaveCount(1);
  await register(page, [{ name: 'probe', inputSchema: schema({ ...properties, retired: undefined }) }]);
  await expect(panel.field('/servings')).toHaveValue('3x');
  await panel.field('/servings').fill('3');
  await panel.show(schema({ dish: text, servings: { type: 'integer' }, salt: { type: 'boolean' } }));
  await panel.field('/salt').selectOption('true');
  expect(await panel.send()).toEqual({ dish: 'soups', servings: 3, salt: true });
});

/** Reloads the page, and registers the tool with these properties. */
async function reload(panel, properties) {
  await panel.page.reload();
  await panel.show(schema(properties));
}
const allStored = (page) => page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));

test('a property that the schema drops comes back with it, unless it was a secret', async ({ panel, page }) => {
  const properties = { dish: text, note: text, motto: { type: 'string', writeOnly: true }, token: text };
  await panel.withProperties(properties);
  for (const [name, value] of Object.entries({ note: 'no salt', motto: 'hush-one', token: 'hush' })) {
    await panel.field(`/${name}`).fill(value);
  }
  await panel.show(schema({ dish: text }));
  await expect(panel.field('/note')).toHaveCount(0);
  await panel.field('/dish').fill('soup');
  expect(await panel.send()).toEqual({ dish: 'soup' });
  expect(await allStored(page)).not.toContain('hush');

  await reload(panel, { dish: text });
  await expect(page.getByText('left out')).toHaveCount(0);
  await panel.field('/dish').fill('stew');
  await reload(panel, properties);
  expect(await panel.send()).toEqual({ dish: 'stew', note: 'no salt' });
});

test('JSON that cannot be parsed yet survives a reload, without its secrets', async ({ panel, page }) => {
  const properties = { free: {}, motto: { type: 'string', writeOnly: true } };
  await panel.withProperties(properties);
  await panel.field('/free').fill('{"dish": "soup", "apiKey": "hush-one", "seats": [1,');
  await reload(panel, properties);
  await expect(panel.field('/free')).toHaveValue('{"dish": "soup", "apiKey": "", "seats": [1,');
  await expect(page.getByRole('status').filter({ hasText: 'left out' })).toContainText('free');

  await panel.button('Reset the form').click();
  await panel.tab('JSON');
  for (const [typed, kept = typed] of [
    ['{"free": ["reset my password please",'],
    ['{"motto": "hush two", "free": tr', '{"motto": "", "free": tr'],
    ['{"free": 1, "motto": "hush', '{"free": 1, "motto": "'],
    ['{"free": 2, "password" "hush"}', '{"free": 2, "password" ""}'],
    ['{"free": 3, "motto": {\n"a": "hush"', '{"free": 3, "motto'],
    ['{"free": "Bearer hush3hush3hush3hush3hush3",', '{"free": "Bearer ",'],
  ]) {
    await panel.field('').fill(typed);
    await reload(panel, properties);
    await expect(panel.field('')).toHaveValue(kept);
    await expect(page.getByText('left out')).toHaveCount(Number(kept !== typed));
    expect(await allStored(page)).not.toContain('hush');
  }
});

test('a large draft survives a reload, and takes none of the web storage for long', async ({ panel, page }) => {
  const [properties, long] = [{ body: text, password: text }, 'tea and cake '.repeat(25_000)];
  await panel.withProperties(properties);
  await panel.field('/password').fill('hush-one');
  await panel.field('/body').fill(long);
  for (const _ of ['at once', 'after it was written']) {
    await reload(panel, properties);
    await expect.poll(async () => (await panel.field('/body').inputValue()) === long).toBe(true);
    await expect(panel.field('/password')).toHaveValue('');
    await expect.poll(async () => (await allStored(page)).length).toBeLessThan(10_000);
  }
  const countLarge = async () => {
    const result = (request) => new Promise((done) => request.addEventListener('success', () => done(request.result)));
    const database = await result(indexedDB.open('machvive-webmcp-drafts'));
    return result(database.transaction('drafts').objectStore('drafts').count());
  };
  expect(await page.evaluate(countLarge)).toBe(1);
  await panel.button('Reset the form').click();
  await expect.poll(() => page.evaluate(countLarge)).toBe(0);
});

test('an earlier run loads back, and its code runs', async ({ panel, page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await panel.withProperties(JSON.parse('{"__proto__": {"type": "string"}}'));
  for (const word of ['first "one"', 'second']) {
    await panel.field('/__proto__').fill(word);
    await panel.send();
  }
  await panel.tab('History');
  await page.getByRole('button', { name: /first/ }).click();
  await expect(panel.field('/__proto__')).toHaveValue('first "one"');
  await panel.button('Copy as code').click();
  await expect(panel.button('Copied')).toBeVisible();
  await page.evaluate(`(async () => {${await page.evaluate(() => navigator.clipboard.readText())}})()`);
  const [first, , copied] = await panel.received();
  expect(copied).toBe(first);
});

test('secrets reach the tool, and are neither stored nor copied', async ({ panel, page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const properties = {
    user: text,
    password: text,
    motto: { type: 'string', writeOnly: true },
    header: text,
    nested: schema({ apiKey: text }),
    free: {},
  };
  await panel.withProperties(properties);
  const typed = {
    '/user': 'ada',
    '/password': 'hush-one',
    '/motto': 'hush-two',
    '/header': 'Bearer hush3hush3hush3hush3hush3',
    '/nested/apiKey': 'hush-four',
    '/free': '{"token": "hush-five"}',
  };
  for (const [pointer, value] of Object.entries(typed)) await panel.field(pointer).fill(value);
  await expect(page.locator('[type=password]')).toHaveCount(3);
  expect(JSON.stringify(await panel.send()).match(/hush[-3]/g)).toHaveLength(9);

  await panel.button('Copy as code').click();
  await expect(panel.button('Copied')).toBeVisible();
  for (const kept of [await panel.stored(), await page.evaluate(() => navigator.clipboard.readText())]) {
    expect(kept).toContain('ada');
    expect(kept).not.toMatch(/hush|masked/);
  }
  await page.reload();
  await panel.show(schema(properties));
  await expect(panel.field('/user')).toHaveValue('ada');
  await expect(panel.field('/password')).toHaveValue('');
  const notice = page.getByRole('status').filter({ hasText: 'left out' });
  await expect(notice).toContainText('password, motto, header, nested/apiKey, free/token');
  await panel.field('/password').fill('again');
  await expect(notice).not.toContainText('password');
});

test("a form tool's password and the page's own secret names are not stored", async ({ panel, page }) => {
  await panel.open(`<script>machvive.callLog.configureMasking({ names: ['colour'] })</script>
    <form toolname="enter" tooldescription="Enters." toolautosubmit onsubmit="event.preventDefault(); event.respondWith('in')">
      <input name="who"><input name="word" type="password"><input name="colour"></form>`);
  await panel.field('/who').fill('ada');
  await page.locator('[data-pointer="/word"][type=password]').fill('hush-one');
  await panel.field('/colour').fill('hush-two');
  await panel.run.click();
  await expect(panel.result).toHaveAttribute('data-status', 'ok');
  expect(await panel.stored()).toContain('ada');
  expect(await panel.stored()).not.toContain('hush');
});

test('drafts that are damaged, or from a later release, do no harm', async ({ panel, page }) => {
  await panel.open();
  for (const [index, stored] of [
    '{"version":1,"tools":{"t0":7',
    '{"version":1,"tools":{"t1":[]}}',
    '{"version":2}',
  ].entries()) {
    await page.evaluate((stored) => localStorage.setItem('machvive-webmcp:drafts', stored), stored);
    await panel.show(schema({ a: text }), `t${index}`);
    await panel.field('/a').fill('x');
    expect(await panel.send()).toEqual({ a: 'x' });
  }
  expect(await panel.stored()).toBe('{"version":2}');
});

test('a union comes back on the branch that was filled', async ({ panel, page }) => {
  const list = (type) => ({ type: 'array', items: { type } });
  const seats = { anyOf: [list('string'), list('integer')] };
  await panel.withProperties({ seats });
  await page.locator('[data-branch="/seats"]').selectOption('1');
  await panel.button('Add item').click();
  await page.keyboard.type('4');
  await page.reload();
  await panel.show(schema({ seats }));
  await expect(page.locator('[data-branch="/seats"]')).toHaveValue('1');
  expect(await panel.send()).toEqual({ seats: [4] });
});

test('two tabs and two inspectors all keep their runs', async ({ panel, page, context }) => {
  await panel.open(`<${TAG}></${TAG}>`);
  const other = await context.newPage();
  await other.goto(page.url());
  for (const tab of [page, other]) await register(tab, [{ name: 'probe', inputSchema: schema({ word: text }) }]);
  const inspectors = [page.locator(TAG).first(), page.locator(TAG).last(), other.locator(TAG).first()];
  for (const [index, inspector] of [...inspectors, inspectors[0]].entries()) {
    await inspector.locator('[data-pointer="/word"]').fill(`word ${index}`);
    await inspector.locator('[part=run]').click();
    await expect.poll(() => panel.stored()).toMatch(RegExp(`"succeeded","input":{"word":"word ${index}"`));
  }
  for (const inspector of inspectors) {
    await inspector.getByRole('tab', { name: 'History' }).click();
    await expect(inspector.locator('.earlier-run code')).toHaveText([/word 3/, /word 2/, /word 1/, /word 0/]);
  }
});

test('what version 0.1.0 stored opens whole', async ({ panel, page }) => {
  const { tools, local } = JSON.parse(readFileSync(join(root, 'tests/fixtures/inspector-1.json'), 'utf8'));
  await panel.open(`<script>Object.assign(localStorage, ${JSON.stringify(local)})</script>`);
  await register(page, tools);
  await expect(panel.field('/servings')).toHaveValue('3x');
  await panel.field('/servings').fill('3');
  expect(await panel.send()).toEqual({ dish: 'thé', servings: 3, seats: [4, 5], own: [true] });
  await panel.tab('History');
  await expect(page.locator('.earlier-run')).toHaveText([
    /servings/,
    /Succeeded.*thé/,
    /Succeeded.*soup.*secrets left out/,
  ]);
});

test('everything works where storage throws', async ({ panel, page, errors }) => {
  await panel.open('', { 'content-security-policy': 'sandbox allow-scripts' });
  await expect(page.evaluate(() => localStorage)).rejects.toThrow('sandboxed');
  await register(page, [
    { name: 'a' },
    { name: 'delete_all', annotations: { readOnlyHint: true }, inputSchema: schema({ word: text }) },
  ]);
  await page.locator('[data-tool=delete_all]').click();
  await panel.field('/word').fill('kept');
  expect(await panel.send()).toEqual({ word: 'kept' });
  await page.locator('.audit-toggle').click();
  await page.getByRole('button', { name: /^Switch off this rule, false-read-only/ }).click();
  await expect(page.getByText('false-read-only is off')).toBeVisible();
  await panel.tab('History');
  await expect(page.locator('.earlier-run')).toContainText('kept');
  expect(errors).toEqual([]);
});
