// Records `site/flows/purchase.json` again, from the playground that `cargo xtask serve` shows.
import { writeFileSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { launchOptions } from '../../tests/support/browser.js';
import { purchase } from '../../tests/playground/purchase.js';

const browser = await chromium.launch(launchOptions(true));
const page = await browser.newPage({ locale: 'en-GB', timezoneId: 'UTC' });
await page.goto('http://localhost:8080/');
await purchase(page);
const recording = await page.evaluate(() => machvive.callLog.exportAsync());
writeFileSync(new URL('site/flows/purchase.json', import.meta.url), `${recording.trimEnd()}\n`);
await browser.close();
