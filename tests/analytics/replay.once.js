import { expect, html, SCRIPT, test } from '../support/fixtures.js';
import { call, downloadBy, drawnPanel, openPanel, received, TAG } from './panel.js';

const steps = (panel) => panel.getByRole('listbox', { name: 'Steps' }).getByRole('option');

test('a selection is stepped through after one confirmation, and stopped', async ({ page, site, errors }) => {
  const panel = await openPanel({ page, site });
  await call(page, ...[1, 2, 3, 4].map((quantity) => ['add_to_cart', { quantity }]));
  await expect(panel.rows).toHaveCount(4);
  for (const row of [0, 1, 3]) await panel.rows.nth(row).locator('.tick').click();
  await panel.button('Replay these').click();
  await panel.button('Step').click();
  await panel.button('Cancel').click();
  expect(await received(page)).toHaveLength(4);

  await panel.button('Step').click();
  await panel.button('Run the replay').click();
  await expect(panel.headline).toHaveText('Paused before step 2 of 3.');
  await panel.button('Step').click();
  await expect(panel.getByRole('progressbar', { name: 'Steps done' })).toHaveAttribute('value', '2');
  await panel.button('Stop').click();
  await expect(panel.headline).toHaveText('Not complete: 1 step did not run.');
  await expect(steps(panel)).toHaveText([/same/, /same/, /skipped/]);
  await expect(panel.button('Replay again')).toBeFocused();
  // The page was loaded afresh, and has had only the replayed calls.
  expect((await received(page)).map(([, params]) => params.quantity)).toEqual([1, 3]);
  expect(errors).toEqual([]);
});

test('a visit’s differences are shown side by side, and can be ignored', async ({ page, site, errors }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['fail'], ['search', { query: 'tea' }]);
  await page.addInitScript(() => Object.defineProperty(window, 'stock', { get: () => 0, set() {} }));
  await panel.tab('Replay').click();
  await panel.getByRole('button', { name: 'This visit' }).click();
  await panel.button('Play').click();
  await expect(panel.headline).toHaveText('Step 2, search, differs at /items/0/stock');
  await expect(steps(panel)).toHaveText([/same error/, /different/]);
  await expect(panel.locator('[data-kind=different] td')).toHaveText([/"stock": 5/, /"stock": 0/]);

  await panel.button('Ignore').click();
  await expect(panel.headline).toHaveText('Every step gave the same result.');
  await panel.button('Compare again').click();
  await expect(steps(panel).last()).toContainText('different');
  await panel.getByLabel('Pointer to ignore').fill('stock');
  await page.keyboard.press('Enter');
  await expect(panel.getByRole('alert')).toContainText('stock');
  await panel.getByLabel('Pointer to ignore').fill('/items/*/stock');
  await page.keyboard.press('Enter');
  await expect(steps(panel).last()).toContainText('same');

  await Promise.all([page.waitForEvent('load'), panel.button('Replay again').click()]);
  await expect(panel.headline).toHaveText('Every step gave the same result.');
  expect(await received(page)).toHaveLength(2);

  await panel.button('Close replay').click();
  await panel.getByRole('button', { name: 'This visit' }).click();
  await expect(steps(panel)).toHaveCount(2);
  expect(errors).toEqual([]);
});

test('a masked secret is asked for, and without it the step is skipped', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['sign_in', { user: 'kim', password: 'hunter2-tea' }]);
  await panel.rows.click();
  await panel.button('Replay').click();
  await panel.button('Run the replay').click();
  await expect(steps(panel)).toHaveText([/skipped/]);
  expect(await received(page)).toHaveLength(1);

  await panel.button('Replay again').click();
  await expect(panel.dialog.getByLabel('PASSWORD')).toBeFocused();
  await page.keyboard.type('hunter2-tea');
  await page.keyboard.press('Enter');
  await expect(steps(panel)).toHaveText([/same/]);
  expect((await received(page))[1]).toEqual(['sign_in', { user: 'kim', password: 'hunter2-tea' }]);
});

test('a changed schema and a tool that is not there yet are pointed out', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['echo', { value: 'tea' }]);
  await page.evaluate(() => navigator.modelContext.unregisterTool('echo'));
  await panel.rows.last().click();
  await panel.button('Replay').click();
  await panel.button('Run the replay').or(panel.button('Pause')).first().waitFor();
  if (await panel.dialog.isVisible()) await panel.button('Run the replay').click();
  await expect(panel.headline).toContainText('waiting for echo');
  await page.evaluate(() => {
    const inputSchema = { type: 'object', properties: {}, required: ['value'] };
    navigator.modelContext.registerTool({
      name: 'echo',
      inputSchema,
      annotations: { readOnlyHint: true },
      execute: () => 'tea',
    });
  });
  await expect(panel.locator('.step-report')).toContainText(/schema has changed.*\/required/);
});

test('after a navigation a floating panel opens, and asks for the secret again', async ({ page, site }) => {
  const shop = (name, execute) =>
    html(`${SCRIPT}<${TAG} floating></${TAG}>
      <script>navigator.modelContext.registerTool({ name: '${name}', execute: ${execute} })</script>`);
  site.add('/next', shop('sign_in', '({ password }) => password.length'));
  await page.goto(site.add('/', shop('go', '() => { location.href = "/next"; }')));
  await page.evaluate(() => void navigator.modelContext.callTool('go'));
  await page.waitForURL('**/next');
  await call(page, ['sign_in', { password: 'hunter2-tea' }]);

  await page.goto(site.origin);
  const panel = await drawnPanel(page);
  await panel.evaluate((element) => element.show());
  await panel.button('Replay these').click();
  await panel.button('Play').click();
  // Secrets are asked for only once the page has been loaded afresh.
  await expect(panel.dialog.getByLabel('PASSWORD')).toHaveCount(0);
  await Promise.all([page.waitForEvent('load'), panel.button('Run the replay').click()]);
  await panel.dialog.getByLabel('PASSWORD').fill('hunter2-tea');
  await panel.button('Run the replay').click();
  await page.waitForURL('**/next');
  await expect(panel.dialog).toContainText('needs masked values');
  await panel.dialog.getByLabel('PASSWORD').fill('hunter2-tea');
  await panel.button('Run the replay').click();
  await expect(panel.headline).toHaveText('Every step gave the same result.');
});

test('an action’s evidence is shown, order can be ignored, and an exported file keeps that', async ({ page, open }) => {
  await open(`${SCRIPT}<button>Pour</button><p id="cup"></p><${TAG}></${TAG}><script>
    let [teas, poured] = [[{ id: 1 }, { id: 2 }], '2 cups are poured'];
    if (window.isBroken) [teas, poured] = [teas.reverse(), '0 cups are poured'];
    navigator.modelContext.registerTool({ name: 'teas', execute: () => teas });
    document.querySelector('button').onclick = () => (cup.textContent = poured);
  </script>`);
  await page.getByRole('button', { name: 'Pour' }).click();
  await call(page, ['teas']);
  await page.addInitScript('window.isBroken = true');

  const panel = await drawnPanel(page);
  await panel.button('Replay these').click();
  await panel.button('Play').click();
  await expect(panel.dialog).toContainText('1 recorded action');
  await panel.button('Run the replay').click();
  await expect(panel.headline).toContainText('The text "2 cups are poured" did not appear.', { timeout: 15_000 });
  await expect(panel.locator('.step-report')).toContainText('Now: 0 cups are poured');
  await steps(panel).last().click();
  await panel.button('Ignore order').click();
  await expect(steps(panel)).toHaveText([/Click the button "Pour".*different/, /teas.*same/]);

  await panel.tab('Calls').click();
  await panel.button('Report these').click();
  expect((await downloadBy(panel.button('Download'))).text).toContain('teas:@order');
});
