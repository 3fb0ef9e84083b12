import { startApps } from '../apps/serve.js';

/** Long enough for the recorder to close the last step. */
const QUIET_MS = 700;

export async function record(browser, scenario) {
  const [apps, page] = [await startApps(), await browser.newPage()];
  await scenario(page, apps.origin);
  await page.waitForTimeout(QUIET_MS);
  const recording = await page.evaluate(() => machvive.callLog.exportAsync());
  await Promise.all([page.close(), apps.close()]);
  return recording;
}

/** Replays in a profile of its own from `url`, and gives the report from whichever page it ends on. */
export async function replay(browser, url, recording, options = {}) {
  const page = await browser.newPage();
  let exposed;
  const finished = new Promise((resolve) => (exposed = page.exposeFunction('reported', resolve)));
  await exposed;
  await page.addInitScript((options) => {
    addEventListener('machvive-webmcp-replay', ({ detail }) => reported(detail));
    // Secrets are not stored, so each page gives them again.
    if (window === top && sessionStorage.getItem('machvive-webmcp-replay')) {
      addEventListener('DOMContentLoaded', () => machvive.callLog.replayAll({ ...options, resume: true }));
    }
  }, options);
  await page.goto(url);
  await page.evaluate((recording) => machvive.callLog.importAsync(recording), recording);
  await page.evaluate((options) => void machvive.callLog.replayAll(options), options);
  const report = await finished;
  await page.close();
  return report;
}

/** Why each step that is not the same is not. */
export const faults = ({ steps }) =>
  steps
    .filter(({ outcome }) => outcome !== 'same')
    .flatMap(({ differences, notes }) =>
      differences.length ? differences.map((it) => it.message ?? it.pointer) : notes,
    );
