import { accessibilityFaults } from '../support/accessibility.js';
import { expect, test } from '../support/fixtures.js';
import { CHECKOUT, CHECKOUT_CALLS } from './checkout.js';
import { call, fill, openPanel, TAG } from './panel.js';

for (const [theme, width] of [
  ['light', 1000],
  ['dark', 360],
]) {
  test(`every view passes axe-core and fits, ${theme} at ${width} px`, async ({ page, site, errors }) => {
    test.slow();
    await page.setViewportSize({ width, height: 700 });
    const panel = await openPanel({ page, site }, `theme=${theme}`);
    const check = async (sign) => {
      await expect(sign).toBeVisible();
      expect(await accessibilityFaults(page, TAG)).toEqual([]);
      const tooWide = (parts) =>
        parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.className);
      expect(
        await panel.locator('.analytics, .top, .sections, .list-foot, .flow-head, .sheet-body').evaluateAll(tooWide),
      ).toEqual([]);
    };
    await check(panel.getByText('No calls yet'));
    await call(
      page,
      ['search', { query: 'tea' }],
      ['fail'],
      ['echo', { value: [] }],
      ['sign_in', { user: 7, password: 'p' }],
    );
    await panel.rows.nth(3).locator('.tick').click();
    await check(panel.button('Select none'));
    await panel.button('Select none').click();

    await panel.tab('Timeline').click();
    await check(panel.locator('.lanes'));
    await panel.tab('Tools').click();
    await check(panel.locator('.finding-place'));
    await panel.tab('Calls').click();
    await panel.rows.first().click();
    await check(panel.locator('.violations'));
    await panel.button('Report').click();
    await check(panel.getByText('exportedAt'));
    await page.keyboard.press('Escape');

    await page.addInitScript(() => Object.defineProperty(window, 'stock', { get: () => 0, set() {} }));
    await panel.tab('Replay').click();
    await panel.getByRole('button', { name: 'This visit' }).click();
    await panel.button('Play').click();
    await check(panel.dialog);
    await panel.button('Run the replay').click();
    await check(panel.dialog.getByLabel('PASSWORD'));
    await panel.button('Run the replay').click();
    await expect(panel.headline).toContainText('differs');
    await check(panel.locator('.diff'));

    await fill(page, CHECKOUT_CALLS, { ...CHECKOUT, note: 'The order never arrives' });
    await panel.tab('Flows').click();
    await panel.menu('Flow').selectOption('checkout');
    await check(panel.button('3 problems'));
    await panel.steps.nth(3).click();
    await check(panel.getByRole('group', { name: 'Action detail' }));
    expect(errors).toEqual([]);
  });
}
