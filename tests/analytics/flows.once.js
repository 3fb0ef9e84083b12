import { expect, test } from '../support/fixtures.js';
import { action, CHECKOUT, CHECKOUT_CALLS, click, flow, step } from './checkout.js';
import { call, downloadBy, entries, fill, openPanel } from './panel.js';

async function openCheckout({ page, site }) {
  const panel = await openPanel({ page, site });
  await fill(page, CHECKOUT_CALLS, CHECKOUT);
  await panel.tab('Flows').click();
  return panel;
}

test('a flow reads as pages, actions and calls, with the cause of each failure', async ({ page, site, errors }) => {
  const panel = await openCheckout({ page, site });
  await expect(panel.getByLabel('Name of this flow')).toHaveValue('Checkout with a coupon');
  await expect(panel.steps).toHaveText([
    '/',
    /^1Type "sencha" into the field "Search"/,
    /^2search.*"query":"sencha"/,
    /^3Click the button "Add to cart".*POST \/api\/cart · “1 item in your cart”/,
    /^4Click the button "Cart"/,
    '/cartYour cart',
    /^5apply_coupon.*Reports a failure/,
    /^6Click the button "Gift wrap".*Page threw.*ReferenceError: wrap is not defined/,
    /^7checkout.*Request failed.*POST \/api\/orders → 500.*0:12$/,
  ]);
  await panel.steps.last().click();
  await expect(panel.detail).toContainText(
    /order is undefined.*warehouse is offline.*Could not place.*Something went/s,
  );
  await panel.steps.nth(3).click();
  await expect(panel.getByRole('group', { name: 'Action detail' })).toContainText(/api\/cart.*1 item in your cart/);
  await panel.button('3 problems').click();
  await expect(panel.steps).toHaveText([/\/cart/, /apply_coupon/, /Gift wrap/, /checkout/]);
  expect(errors).toEqual([]);
});

test('search covers actions, requests, the console and new text', async ({ page, site }) => {
  const panel = await openCheckout({ page, site });
  const found = {
    'ITEM IN': /Add to cart/,
    warehouse: /checkout/,
    'not defined': /Gift wrap/,
    'not place': /checkout/,
  };
  for (const [text, row] of Object.entries(found)) {
    await panel.getByRole('searchbox').fill(text);
    await expect(panel.steps).toHaveText([/^\//, row]);
  }
  await panel.tab('Calls').click();
  await expect(panel.rows).toHaveText([/checkout/]);
  await panel.rows.click();
  await panel.button('Show in its flow').click();
  await expect(panel.story.getByRole('option', { selected: true })).toContainText('checkout');
  await panel.getByRole('searchbox').fill('nowhere');
  await panel.button('Show all steps').click();
  await expect(panel.steps).toHaveCount(9);
});

test('the keyboard moves from step to step, past the pages, and opens one', async ({ page, site }) => {
  const panel = await openCheckout({ page, site });
  const selected = panel.story.getByRole('option', { selected: true });
  await panel.story.press('Home');
  await expect(selected).toContainText('Type "sencha"');
  for (let presses = 0; presses < 4; presses++) await page.keyboard.press('ArrowDown');
  await expect(selected).toContainText('apply_coupon');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  await expect(panel.getByRole('group', { name: 'Action detail' })).toBeFocused();
  await expect(panel.getByRole('group', { name: 'Action detail' })).toContainText('Your cart');
  await page.keyboard.press('Escape');
  await expect(panel.story).toBeFocused();
});

test('what a person did in a waiting form is a part of its call, and no step', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await fill(page, [step(1, '/', 'book', { descriptor: 'key', params: {} })], {
    descriptors: { key: { name: 'book', form: {} } },
    flows: [flow([action(2, '/', { ...click('Book'), call: 'call-1' })])],
  });
  await panel.tab('Flows').click();
  await expect(panel.steps).toHaveText(['/', /book/]);
  await panel.steps.last().click();
  await expect(panel.detail).toContainText(/What the person did in the form.*Click the button "Book"/);
});

test('a flow of thousands of steps draws one screenful', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  const seconds = Array.from({ length: 1500 }, (_, n) => 2 * n);
  const actions = seconds.map((second) => action(second, '/', click(`Tea ${second}`)));
  await fill(
    page,
    seconds.map((second) => step(second + 1, '/', 'search', { params: { second } })),
    { flows: [flow(actions)] },
  );
  await panel.tab('Flows').click();
  await expect(panel.locator('.steps-tally')).toHaveText('3,000 steps');
  await panel.story.press('End');
  await expect(panel.steps.last()).toContainText('3,000search');
  expect(await panel.steps.count()).toBeLessThan(30);
});

test('New flow marks a scenario, which is recorded live and which a report takes', async ({ page, site, errors }) => {
  const panel = await openPanel({ page, site });
  await fill(page, entries(2));
  await call(page, ['fail']);
  await page.evaluate(() => {
    const button = Object.assign(document.createElement('button'), { textContent: 'Buy' });
    button.onclick = () => void fetch('/missing');
    document.body.prepend(button);
  });
  await panel.tab('Flows').click();
  await panel.button('New flow').click();
  await expect(panel.dialog.getByLabel('Name')).toBeFocused();
  await page.keyboard.type('Buying tea');
  await page.keyboard.press('Enter');
  await expect(panel).toContainText('Recording “Buying tea”');
  await Promise.all([page.waitForResponse('**/missing'), page.getByRole('button', { name: 'Buy' }).click()]);
  await call(page, ['search', { query: 'sencha' }]);
  await expect(panel.steps).toHaveText(['/', /Click the button "Buy".*GET \/missing → 404/, /search/]);
  await panel.getByLabel('Name of this flow').fill('Buying sencha');

  await panel.tab('Calls').click();
  await panel.button('Report these').click();
  const report = async () => JSON.parse((await downloadBy(panel.button('Download'))).text);
  expect(await report()).toMatchObject({
    entries: [{ tool: 'search' }],
    flows: [{ name: 'Buying sencha', actions: [{ action: 'click' }] }],
  });
  await panel.menu('What to report').selectOption({ label: 'The whole log, 4 calls' });
  expect((await report()).entries).toHaveLength(4);
  await page.keyboard.press('Escape');

  await panel.tab('Flows').click();
  await panel.menu('Flow').selectOption({ index: 2 });
  await expect(panel.steps).toHaveText(['/', /fail.*RangeError: Out of stock/]);
  expect(errors).toEqual([expect.stringContaining('404')]);
});
