import { expect, register, test } from './panel.js';
import { showcase } from './showcase.js';

const text = { type: 'string' };

test('rows are added, moved and removed from the keyboard, and the focus follows', async ({ panel, page }) => {
  await panel.withProperties({ stops: { type: 'array', items: text } });
  for (const stop of ['a', 'b', 'c']) {
    await panel.button('Add item').press('Enter');
    await page.keyboard.type(stop);
  }
  await panel.button('Move Item 3 up').press('Enter');
  await page.keyboard.press('Enter');
  await expect(panel.button('Move Item 1 down')).toBeFocused();
  await panel.button('Remove Item 2').press('Enter');
  await expect(panel.button('Add item')).toBeFocused();
  expect(await panel.send(() => page.keyboard.press('ControlOrMeta+Enter'))).toEqual({ stops: ['c', 'b'] });
});

test('maps, tuples, lists of choices, unions and recursion each have a control', async ({ panel, page }) => {
  await panel.withProperties({
    stock: { type: 'object', additionalProperties: { type: 'integer' } },
    point: { type: 'array', prefixItems: [{ type: 'number' }, text] },
    days: { type: 'array', uniqueItems: true, items: { enum: ['mon', 'tue'] } },
    size: { oneOf: [text, { title: 'Exact', type: 'object', properties: { cm: { type: 'number' } } }] },
    next: { $ref: '#' },
    extra: {},
  });
  await panel.button('Add property').click();
  await page.keyboard.type('a/b');
  await panel.field('/stock/a~1b').fill('4');
  await panel.field('/point/0').fill('1.5');
  await page.getByRole('checkbox', { name: 'tue' }).check();
  await page.locator('[data-branch="/size"]').selectOption({ label: 'Exact' });
  await panel.field('/size/cm').fill('9');
  await panel.button('Show fields').click();
  await panel.field('/next/extra').fill('[null]');
  const sent = { stock: { 'a/b': 4 }, point: [1.5], days: ['tue'], size: { cm: 9 }, next: { extra: [null] } };
  expect(await panel.send()).toEqual(sent);
});

test('any property name works, and stays text', async ({ panel, page }) => {
  const names = ['__proto__', '', '<img src=x>', 'submit', 'closest', 'querySelector', '日本 語'];
  await panel.withProperties(Object.fromEntries(names.map((name) => [name, text])));
  for (const name of names) await panel.field(`/${name}`).fill('x');
  expect(Object.keys(await panel.send())).toEqual(names);
  await expect(page.locator('img')).toHaveCount(0);
});

test('"" and null each take one click', async ({ panel, page }) => {
  await panel.withProperties({ note: text, limit: { type: ['integer', 'null'] } }, { required: ['note'] });
  await page.getByTitle('Send "" as note').click();
  await panel.field('/limit').fill('3');
  await page.getByTitle('Send null as limit').click();
  await expect(panel.field('/limit')).toHaveValue('');
  expect(await panel.send()).toEqual({ note: '', limit: null });
});

test('conditional fields appear without taking the focus', async ({ panel }) => {
  const condition = `{"if": {"properties": {"country": {"pattern": "^US"}}, "required": ["country"]},
    "then": {"properties": {"zip": {"type": "integer"}}, "required": ["zip"]}}`;
  await panel.withProperties({ country: text }, JSON.parse(condition));
  await panel.field('/country').pressSequentially('USA');
  await expect(panel.field('/zip')).toBeVisible();
  await expect(panel.field('/country')).toBeFocused();
  await panel.field('/zip').fill('10001');
  expect(await panel.send()).toEqual({ country: 'USA', zip: 10001 });
});

test('errors come as you type, the caret stays, and invalid input can be sent anyway', async ({ panel, page }) => {
  await panel.withProperties({ volume: { type: 'integer', maximum: 11, default: 5, description: 'How loud.' } });
  const volume = panel.field('/volume');
  await expect(volume).toHaveAccessibleDescription(/How loud.*at most 11 · default 5/);
  await volume.pressSequentially('14');
  await expect(volume).toHaveAccessibleDescription(/^Must be at most 11\./);
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.type('23');
  expect(await panel.send(() => panel.button('Send anyway').click())).toEqual({ volume: 1234 });
});

test('Enter in a field neither runs the tool nor leaves the page', async ({ panel, page }) => {
  await panel.withProperties({ query: text });
  const address = page.url();
  await panel.field('/query').pressSequentially('tea');
  await page.keyboard.press('Enter');
  expect(await panel.send()).toEqual({ query: 'tea' });
  expect([page.url(), await panel.received()]).toEqual([address, ['{"query":"tea"}']]);
});

test('after any edits, the fields are as they would be drawn anew', async ({ panel, page }) => {
  await panel.open();
  await register(page, showcase);
  await panel.select('book_trip');
  await panel.run.click();
  await expect(page.locator('.field-error').first()).toBeVisible();
  const faults = await panel.element.evaluate(async ({ shadowRoot: root }) => {
    let seed = 11;
    const pick = (items) => {
      seed = (seed * 48271) % 2147483647;
      return items[seed % items.length];
    };
    const all = (selector) => [...root.querySelectorAll(selector)];
    const drawn = () => new Promise((resolve) => setTimeout(resolve));
    const edit = (control) => {
      if (control.textContent === 'Show fields') return;
      if (control.matches('button, [type=checkbox]')) return control.click();
      control.value = control.options ? pick(control.options).value : pick(['', '', '7', 'Lisbon', '[1]']);
      control.dispatchEvent(new Event('input', { bubbles: true }));
    };
    const describe = (element) => {
      const attributes = [...element.attributes].filter(({ name }) => name !== 'form' && name !== 'class');
      const words = element.children.length ? '' : element.textContent;
      const state = [element.localName, element.value, element.checked, element.indeterminate, words];
      state.push(...[...element.classList].sort());
      return [...state, ...attributes.map(({ name, value }) => `${name}=${value}`).sort()].join();
    };
    const faults = [];
    for (let round = 0; round < 60; round++) {
      for (let step = 0; step < 5; step++) {
        edit(pick(all('.fields :is(input, select, textarea, button):enabled:not([type=date])')));
        await drawn();
      }
      const kept = all('.fields *').map(describe);
      for (const tab of [1, 0]) {
        all('.bench-input [role=tab]')[tab].click();
        await drawn();
      }
      const anew = all('.fields *').map(describe);
      const at = [...kept, ''].findIndex((element, index) => element !== (anew[index] ?? ''));
      if (at >= 0) faults.push([kept[at], anew[at]]);
    }
    return faults;
  });
  expect(faults).toEqual([]);
});

test('pasted line breaks are kept', async ({ panel, page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await panel.withProperties({ query: text });
  await page.evaluate(() => navigator.clipboard.writeText('one\ntwo'));
  await panel.field('/query').press('ControlOrMeta+v');
  await expect(page.locator('textarea[data-pointer="/query"]')).toBeFocused();
  expect(await panel.send()).toEqual({ query: 'one\ntwo' });
});

test('the JSON view and the form stay in step', async ({ panel, page }) => {
  await panel.withProperties({ count: { type: 'integer' } });
  await panel.field('/count').fill('3');
  await panel.tab('JSON');
  await expect(panel.field('')).toHaveValue('{\n  "count": 3\n}');
  for (const [typed, fault] of [
    ['{"count": ', /not JSON/],
    ['{"count": 9007199254740993}', /Too large/],
  ]) {
    await panel.field('').fill(typed);
    await panel.run.click();
    await expect(panel.field('')).toBeFocused();
    await expect(panel.field('')).toHaveAccessibleDescription(fault);
    await expect(panel.button('Send anyway')).toBeHidden();
  }
  await panel.field('').fill('{"count": 4, "other": [1]}');
  await panel.tab('Form');
  await expect(panel.field('/count')).toHaveValue('4');
  await expect(page.getByRole('textbox', { name: 'Property name' })).toHaveValue('other');
  await panel.send();
  expect(await panel.received()).toEqual(['{"count":4,"other":[1]}']);
});

test('a schema that cannot be used gets a message, runs from JSON, and spares the other tools', async ({
  panel,
  page,
}) => {
  const nested = (levels) => (levels ? { type: 'object', properties: { a: nested(levels - 1) } } : text);
  const requests = [];
  await panel.open();
  page.on('request', (request) => requests.push(request.url()));
  const faults = {
    malformed: [{ properties: { a: { minLength: 'two' } } }, /malformed at #\/properties\/a\/minLength/],
    remote: [{ properties: { a: { $ref: `${page.url()}other.json` } } }, /never fetched/],
    deep: [nested(65), /more than 64 levels/],
    large: [{ description: 'a'.repeat(5.1 * 2 ** 20) }, /larger than 5 MB/],
  };
  for (const [name, [schema, message]] of Object.entries(faults)) {
    await panel.show(schema, name);
    await expect(page.getByRole('alert')).toContainText(message);
    await panel.tab('JSON');
    await panel.field('').fill('{"a": 1}');
    expect(await panel.send()).toEqual({ a: 1 });
  }
  expect(requests.filter((url) => url.includes('other.json'))).toEqual([]);

  await panel.show(nested(64), 'deepest');
  await panel.field('/a'.repeat(64)).fill('x');
  expect(JSON.stringify(await panel.send())).toBe(`${'{"a":'.repeat(64)}"x"${'}'.repeat(64)}`);
  await expect(page.getByRole('alert')).toHaveCount(0);
});
