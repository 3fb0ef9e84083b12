import { BROKEN_TOTAL, recordPurchase, shopUrl } from '../replay/shop.js';
import { expect, test } from '../support/fixtures.js';
import { chooseFile, drawnPanel } from './panel.js';

async function replayFile(page, url, recording) {
  await page.goto(url);
  const panel = await drawnPanel(page);
  await chooseFile(panel, recording);
  await panel.button('Replay file').click();
  await expect(panel.headline).toHaveText('5 steps ready. Nothing has run yet.');
  await panel.button('Play').click();
  await panel.button('Run the replay').click();
  await page.waitForURL('**/checkout.html*');
  return panel;
}

test('a purchase replays across a navigation, and a broken total is named', async ({ browser, page, site, errors }) => {
  const recording = await recordPurchase(browser, site);
  const panel = await replayFile(page, shopUrl(site), recording);
  await expect(panel.headline).toHaveText('Every step gave the same result.');
  await expect(panel.locator('[data-outcome=same]')).toHaveCount(5);

  await page.evaluate(() => sessionStorage.clear());
  await replayFile(page, shopUrl(site, '?broken'), recording);
  await expect(panel.headline).toHaveText(`Step 4, prepare_order, differs at ${BROKEN_TOTAL.pointer}`);
  await expect(panel.locator('[data-kind=different] td')).toHaveText([/"total": 24/, /"total": 12/]);
  expect(errors).toEqual([]);
});
