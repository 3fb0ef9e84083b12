import { chromium } from '@playwright/test';
import { scenarios } from '../../tests/apps/scenarios.js';
import { startApps } from '../../tests/apps/serve.js';
import { launchOptions } from '../../tests/support/browser.js';

/** Plays each app's scenario with our script on the page, and gives the recordings. */
export async function recordApps() {
  const [apps, browser] = await Promise.all([startApps(), chromium.launch(launchOptions(true))]);
  const recordings = [];
  for (const play of Object.values(scenarios)) {
    const page = await browser.newPage();
    await play(page, apps.origin);
    // The last step is over once the page has been quiet.
    await page.waitForTimeout(700);
    recordings.push(await page.evaluate(() => window.machvive.callLog.exportAsync()));
    await page.close();
  }
  await Promise.all([apps.close(), browser.close()]);
  return recordings;
}
