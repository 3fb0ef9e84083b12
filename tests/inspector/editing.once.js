import { expect, register, test } from './panel.js';
import { showcase } from './showcase.js';

const text = { type: 'string' };
const schema = (properties, rest) => ({ type: 'object', properties, ...rest });

test('Reset empties the form of a tool that was picked second', async ({ panel, page, errors }) => {
  await panel.open();
  await register(
    page,
    ['a', 'b'].map((name) => ({ name, inputSchema: schema({ [name]: text }) })),
  );
  for (const name of ['b', 'a', 'b']) {
    await page.locator(`[data-tool=${name}]`).click();
    await panel.field(`/${name}`).fill('typed');
    await panel.button('Reset the form').click();
    await expect(panel.field(`/${name}`)).toHaveValue('');
  }
  expect(await panel.send()).toEqual({});
  expect(errors).toEqual([]);
});

test('lines that are pasted into a secret field arrive whole, and stay hidden', async ({ panel, page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await panel.withProperties({ privateKey: text });
  const privateKey = '-----BEGIN KEY-----\nhush\n-----END KEY-----\n';
  await page.evaluate((key) => navigator.clipboard.writeText(key), privateKey);
  await panel.field('/privateKey').press('ControlOrMeta+v');
  await expect(page.locator('textarea[data-pointer="/privateKey"]')).toBeFocused();
  await expect(panel.field('/privateKey')).toHaveCSS('-webkit-text-security', 'disc');
  expect(await panel.send()).toEqual({ privateKey });
  expect(await panel.stored()).not.toContain('hush');
});

test('Shift+Enter breaks the line at the caret, in any string field', async ({ panel, page }) => {
  const properties = { query: text, password: text, day: { ...text, format: 'date' }, message: text };
  await panel.open('', undefined, 'floating open');
  await panel.show(schema(properties));
  for (const name of Object.keys(properties)) {
    await panel.field(`/${name}`).pressSequentially('ac');
    for (const key of ['ArrowLeft', 'Shift+Enter', 'b']) await page.keyboard.press(key);
  }
  expect(Object.values(await panel.send())).toEqual(Array(4).fill('a\nbc'));
});

test('the focus, the caret and the text stay while the schema changes', async ({ panel, page }) => {
  await panel.withProperties({ price: { type: 'number' }, extra: {}, size: text });
  await panel.field('/extra').fill('[1, ');
  await panel.field('/price').pressSequentially('1.');
  const changed = { first: text, price: { type: 'number', maximum: 99 }, extra: {}, size: text };
  await register(page, [{ name: 'probe', inputSchema: schema(changed) }]);
  await expect(panel.field('/first')).toBeVisible();
  await page.keyboard.type('5');
  await expect(panel.field('/extra')).toHaveValue('[1, ');
  await panel.field('/extra').fill('');

  await panel.field('/size').pressSequentially('ab');
  await register(page, [{ name: 'probe', inputSchema: schema({ ...changed, size: { ...text, maxLength: 999 } }) }]);
  await expect(page.locator('textarea[data-pointer="/size"]')).toBeFocused();
  await page.keyboard.type('c');
  expect(await panel.send()).toEqual({ price: 1.5, size: 'abc' });
});

test('a property that a schema with dependentRequired loses is not sent', async ({ panel, page }) => {
  const rest = { dependentRequired: { gift: ['to'] } };
  await panel.withProperties({ gift: text, to: text, coupon: text, wrap: text }, rest);
  for (const name of ['gift', 'to', 'coupon', 'wrap']) await panel.field(`/${name}`).fill(name);
  await panel.show(schema({ gift: text, to: text, wrap: text }, rest));
  expect(await panel.send()).toEqual({ gift: 'gift', to: 'to', wrap: 'wrap' });
  await page.reload();
  await panel.show(schema({ gift: text, to: text }, rest));
  await expect(panel.field('/to')).toHaveValue('to');
  await panel.run.click();
  await expect.poll(() => panel.received()).toEqual(['{"gift":"gift","to":"to"}']);
});

test('an optional union shows as not set until it is picked', async ({ panel, page }) => {
  const way = (kind) => schema({ kind: { const: kind } }, { required: ['kind'] });
  await panel.withProperties({
    pay: { oneOf: [way('cash'), way('card')] },
    tip: { anyOf: [{ const: 'cash' }, { const: 'card' }, { type: 'number' }] },
  });
  const shown = () => page.locator('select').evaluateAll((all) => all.map((one) => one.selectedOptions[0].text));
  await expect.poll(shown).toEqual(Array(4).fill('Not set'));
  expect(await panel.send()).toEqual({});
  for (const picker of await page.locator('[data-branch]').all()) await picker.selectOption({ label: 'cash' });
  expect(await panel.send()).toEqual({ pay: { kind: 'cash' }, tip: 'cash' });
  await page.locator('[data-branch="/pay"]').selectOption({ label: 'Not set' });
  expect(await panel.send()).toEqual({ tip: 'cash' });
});

test('text that misses its format gets a warning, and is sent', async ({ panel }) => {
  await panel.withProperties({ day: { ...text, format: 'date' }, at: { ...text, format: 'date-time' } });
  await panel.field('/day').fill('2027-02-31');
  await panel.field('/at').fill('tomorrow');
  await expect(panel.field('/day')).toHaveAccessibleDescription(/^Does not fit the format date, as in 2030-01-15/);
  await expect(panel.field('/at')).toHaveAccessibleDescription(/^Does not fit the format date-time/);
  expect(await panel.send()).toEqual({ day: '2027-02-31', at: 'tomorrow' });
});

test('a pattern that is valid only without the u flag is checked', async ({ panel, page }) => {
  await panel.withProperties({ file: { ...text, pattern: '^[\\w-.]+$' } });
  await panel.field('/file').fill('a/b');
  await expect(page.locator('.field-error')).toHaveText('Must match the pattern ^[\\w-.]+$');
  await panel.field('/file').fill('a-b.txt');
  expect(await panel.send()).toEqual({ file: 'a-b.txt' });
  await expect(page.getByRole('img', { name: 'Audit: 1 warning' })).toBeVisible();
});

test('a refused Run clears the earlier result, and shows its field in a 640 × 360 window', async ({ panel, page }) => {
  await page.setViewportSize({ width: 640, height: 360 });
  await panel.open('', undefined, 'floating open');
  await register(page, showcase);
  await panel.button('Fill example').click();
  await panel.send();
  await panel.field('/nights').fill('99');
  await panel.field('/notes').focus();
  await panel.run.click();
  await expect(panel.field('/nights')).toBeFocused();
  await expect(panel.result).toHaveCount(0);
  await expect(page.locator('.field-error')).toBeInViewport({ ratio: 0.95 });
  await expect(panel.field('/nights')).toBeInViewport({ ratio: 0.95 });
});

test('a deep field is wide enough at 360 px', async ({ panel, page }) => {
  await page.setViewportSize({ width: 360, height: 800 });
  const nested = (levels) => (levels ? schema({ a: nested(levels - 1) }) : text);
  await panel.withProperties({ a: nested(39) });
  expect((await panel.field('/a'.repeat(40)).boundingBox()).width).toBeGreaterThan(220);
});

test.describe('a large form draws its end only when needed', () => {
  const last = '/field299';
  test.beforeEach(async ({ panel }) => {
    const fields = Array.from({ length: 300 }, (_, index) => [`field${index}`, { ...text, title: `Title ${index}.` }]);
    await panel.withProperties(Object.fromEntries(fields), { required: ['field299'] });
    await expect(panel.field(last)).toHaveCount(0);
  });

  test('by scrolling', async ({ panel, page }) => {
    await expect(async () => {
      await page.locator('[part=form] > .scroll').evaluate((scroller) => scroller.scrollBy(0, 1e6));
      await expect(panel.field(last)).toBeInViewport({ timeout: 500 });
    }).toPass();
  });

  test('by Tab, in either direction', async ({ panel, page }) => {
    await panel.field('/field0').focus();
    // Each empty text field is followed by its button for "".
    for (let presses = 0; presses < 60; presses++) await page.keyboard.press('Tab');
    await expect(panel.field('/field30')).toBeFocused();
    await panel.run.press('Shift+Tab');
    await expect(panel.field(last)).toBeFocused();
  });

  test('for an error', async ({ panel }) => {
    await panel.run.click();
    await expect(panel.field(last)).toBeFocused();
  });

  test("by the browser's search for text", async ({ panel, page }) => {
    await page.goto(`${page.url()}#:~:text=Title%20299.`);
    await expect(panel.field(last)).toHaveCount(1);
  });
});
