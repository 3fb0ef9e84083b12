import { accessibilityFaults } from '../support/accessibility.js';
import { STRICT_CSP } from '../support/fixtures.js';
import { pageListeners } from '../support/listeners.js';
import { expect, register, TAG, test } from './panel.js';
import { showcase } from './showcase.js';

for (const [colorScheme, width] of [
  ['light', 360],
  ['dark', 900],
]) {
  test(`axe finds nothing in ${colorScheme} at ${width} px, and nothing overflows`, async ({ panel, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await panel.open();
    await expect(page.getByText('No tools yet')).toBeVisible();
    expect(await accessibilityFaults(page, TAG)).toEqual([]);

    await register(page, showcase);
    await panel.button('Fill example').click();
    await panel.send();
    await panel.field('/nights').fill('99');
    await page.locator('.audit-toggle').click();
    expect(await accessibilityFaults(page, TAG)).toEqual([]);
    const overflowing = (elements) =>
      elements.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.className);
    expect(await page.locator('.inspector, .scroll, .run-bar, .result-head').evaluateAll(overflowing)).toEqual([]);
    for (const tab of ['JSON', 'History']) {
      await panel.tab(tab);
      expect(await accessibilityFaults(page, TAG)).toEqual([]);
    }
  });
}

test('a tool is found, filled and run with the keyboard alone', async ({ panel, page }) => {
  await panel.open();
  await register(page, [
    { name: 'a' },
    { name: 'b', inputSchema: { properties: { size: { type: 'integer', description: 'Its size.' } } } },
  ]);
  await expect(panel.tools).toHaveCount(2);
  const tabTo = async (locator) => {
    for (let presses = 0; presses < 8 && !(await locator.evaluate((element) => element.matches(':focus'))); presses++) {
      await page.keyboard.press('Tab');
    }
  };
  await tabTo(panel.tools.first());
  await page.keyboard.press('ArrowDown');
  await tabTo(panel.field('/size'));
  await page.keyboard.type('3');
  await tabTo(panel.run);
  expect(await panel.send(() => page.keyboard.press('Enter'))).toEqual({ size: 3 });
});

test('every view works, styled, under a strict policy with Trusted Types', async ({ panel, page, errors }) => {
  await panel.open('', STRICT_CSP);
  await expect(page.getByText('No tools yet')).toBeVisible();
  await register(page, showcase);
  await panel.button('Fill example').click();
  await panel.send();
  await page.locator('.audit-toggle').click();
  for (const tab of ['JSON', 'Schema', 'History', 'Agent text']) await panel.tab(tab);
  await expect(page.locator('.run-bar')).toHaveCSS('display', 'flex');
  expect(errors).toEqual([]);
});

test('removing the element leaves no listener, and putting it back works', async ({ panel, page }) => {
  await panel.withProperties({ a: { type: 'string' } });
  await panel.send();
  const element = await panel.element.elementHandle();
  await element.evaluate((element) => element.remove());
  await page.evaluate(() => machvive.callLog.flush());
  const before = await pageListeners(page);

  await element.evaluate((element) => document.body.append(element));
  await panel.field('/a').fill('kept');
  await element.evaluate((element) => element.remove());
  expect(await pageListeners(page)).toEqual(before);
  await register(page, [{ name: 'later' }]);

  await element.evaluate((element) => document.body.append(element));
  await expect(panel.tools).toHaveCount(2);
  expect(await panel.send()).toEqual({ a: 'kept' });
});

test("the audit's findings show beside a tool, and a rule can be switched off for it", async ({ panel, page }) => {
  const lying = ['delete_booking', 'cancel_order'].map((name) => ({ ...showcase[1], name }));
  const flagged = page.getByRole('img', { name: 'Audit: 1 error' });
  await panel.open();
  await register(page, lying);
  await expect(flagged).toHaveCount(2);
  await page.getByRole('button', { name: /^1 error/ }).click();
  await page.getByRole('listitem').filter({ hasText: 'readOnlyHint' }).getByRole('button').first().click();
  await expect(flagged).toHaveCount(1);

  await page.reload();
  await register(page, lying);
  await expect(flagged).toHaveCount(1);
  await page.locator('.audit-toggle').click();
  await page.getByRole('button', { name: /^Switch on/ }).click();
  await expect(flagged).toHaveCount(2);
});
