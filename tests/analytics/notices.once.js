import { expect, SCRIPT, test } from '../support/fixtures.js';
import { call, chooseFile, downloadBy, drawnPanel, entries, openPanel, received, recording, TAG } from './panel.js';

test('with storage blocked, calls still show and the panel says so', async ({ page, site }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException('Denied', 'SecurityError');
    };
  });
  const panel = await openPanel({ page, site });
  await call(page, ['fail']);
  await expect(panel.rows).toHaveCount(1);
  await expect(panel.locator('.notices')).toContainText('storage is blocked');
});

test('with storage full, the panel says so until saving resumes', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await page.evaluate(() => {
    const { put, add } = IDBObjectStore.prototype;
    const refuse = () => {
      throw new DOMException('Full', 'QuotaExceededError');
    };
    Object.assign(IDBObjectStore.prototype, { put: refuse, add: refuse });
    window.makeRoom = () => void Object.assign(IDBObjectStore.prototype, { put, add });
  });
  await call(page, ['fail']);
  await expect(panel.locator('.notices')).toContainText('storage is full');
  await page.evaluate(() => window.makeRoom());
  await page.evaluate(() => window.machvive.callLog.flush());
  await expect(panel.locator('.notices')).toHaveText('');
});

test('the panel says how many calls went at the limit, and can raise it', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await page.evaluate(() => {
    window.machvive.callLog.limit = 2;
  });
  await call(page, ...Array(5).fill(['fail']));
  // Until they are saved, a higher limit brings the dropped calls back, and the notice rightly goes by itself.
  await page.evaluate(() => window.machvive.callLog.flush());
  await expect(panel.locator('.notices')).toContainText('3 calls dropped, oldest first. The log keeps at most 2.');
  await panel.button('Raise the limit').click();
  await expect(panel.locator('.notices')).toContainText('at most 10.');
  await panel.button('Dismiss notice').click();
  await expect(panel.getByText('dropped')).toBeHidden();
});

test('a tool that was registered before our script gets advice', async ({ page, open }) => {
  const early = `document.modelContext.registerTool({ name: 'early', description: 'Came first.', execute: () => 'hi' })`;
  await open(`<script>${early}</script>${SCRIPT}<${TAG}></${TAG}>`);
  const panel = await drawnPanel(page);
  await page.evaluate(async () => document.modelContext.executeTool((await document.modelContext.getTools())[0], {}));
  await expect(panel.locator('.notices')).toContainText(/Seen but not captured: early\..*load machvive-webmcp before/);
  await expect(panel.rows).toHaveText([/early.*seen/]);
});

test('every tab, an import, a report and a replay work where all storage throws', async ({ page, site, errors }) => {
  await page.addInitScript(() => {
    for (const name of ['localStorage', 'sessionStorage', 'indexedDB']) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException('The document is sandboxed', 'SecurityError');
        },
      });
    }
  });
  const panel = await openPanel({ page, site });
  await call(page, ['search', { query: 'sencha' }]);
  await panel.rows.click();
  await panel.getByLabel('Note on this call').fill('Kept in memory');
  await panel.button('Replay').click();
  await expect(panel.headline).toHaveText('Every step gave the same result.');
  expect(await received(page)).toHaveLength(2);
  await chooseFile(panel, recording(entries(1), { note: 'From a colleague' }));
  await panel.button('Dismiss note').click();
  await panel.tab('Tools').click();
  await expect(panel).toContainText('Nothing found');
  await panel.tab('Flows').click();
  await panel.tab('Calls').click();
  await panel.button('Report these').click();
  expect((await downloadBy(panel.button('Download'))).text).toContain('Kept in memory');
  expect(errors).toEqual([]);
});
