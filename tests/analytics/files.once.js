import { expect, test } from '../support/fixtures.js';
import {
  call,
  chooseFile,
  downloadBy,
  drawnPanel,
  entries,
  entry,
  fill,
  logSize,
  openPanel,
  received,
  recording,
} from './panel.js';

test('a file is imported by button, drop or paste, and adds nothing when repeated', async ({ page, site, context }) => {
  const panel = await openPanel({ page, site });
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), panel.button('Import').click()]);
  await chooser.setFiles({ name: 'a.json', mimeType: 'application/json', buffer: Buffer.from(recording(entries(2))) });
  await expect(panel.toast).toContainText('Imported 2 calls.');

  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const data = new DataTransfer();
      data.items.add(new File([text], 'b.json'));
      return data;
    },
    recording(entries(3)),
  );
  await panel.list.dispatchEvent('dragover', { dataTransfer });
  await expect(panel.getByText('Drop a recording')).toBeVisible();
  await panel.list.dispatchEvent('drop', { dataTransfer });
  await expect(panel.toast).toContainText('Imported 1 call. The log already had 2 more.');

  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate((text) => navigator.clipboard.writeText(text), recording([entry(4)]));
  await panel.list.press('Control+v');
  await expect(panel.rows).toHaveCount(4);
  await panel.list.press('Control+v');
  await expect(panel.toast).toContainText('Nothing new');
  expect(await received(page)).toEqual([]);
});

test('a file that is no recording gets an error, and changes nothing', async ({ page, site, errors }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['fail']);
  const files = {
    'package.json': '{"name": "shop"}',
    'half.json': recording(entries(9)).slice(0, 900),
    'empty.json': '',
  };
  for (const [name, text] of Object.entries(files)) {
    await chooseFile(panel, text, name);
    await expect(panel.getByRole('alert')).toContainText(new RegExp(`${name} was not imported\\. \\S`));
  }
  expect(await logSize(page)).toBe(1);
  expect(errors).toEqual([]);
});

test('every field of an imported file stays text, in every view', async ({ page, site, errors }) => {
  const panel = await openPanel({ page, site });
  const markup = '"><img src=x onerror=alert(1)>';
  const fields = ['id', 'tool', 'error', 'errorName', 'stack', 'url', 'visit', 'note', 'result'];
  const hostile = { ...Object.fromEntries(fields.map((field) => [field, markup])), params: { [markup]: markup } };
  await chooseFile(panel, recording([entry(1, { ...hostile, status: 'error' })]));
  await panel.rows.click();
  await expect(panel.detail.getByRole('heading', { level: 2 })).toHaveText(markup);
  for (const tab of ['Timeline', 'Tools']) {
    await panel.tab(tab).click();
    await expect(panel.getByRole('button', { name: markup })).toBeVisible();
    await expect(panel.locator('img')).toHaveCount(0);
  }
  expect(errors).toEqual([]);
});

test('an import that would push calls out says so first', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await fill(page, entries(3));
  await page.evaluate(() => {
    window.machvive.callLog.limit = 4;
  });
  await chooseFile(panel, recording(entries(6)));
  await expect(panel.dialog).toContainText('adds 3 calls. The log keeps at most 4, so the oldest 2 calls');
  await page.keyboard.press('Escape');
  await expect(panel.toast).toContainText('calls.json was not imported.');
  expect(await logSize(page)).toBe(3);

  await chooseFile(panel, recording(entries(6)));
  await panel.button('Import anyway').click();
  await expect(panel.rows).toHaveText([/tea 6/, /tea 5/, /tea 4/, /tea 3/]);
  await expect(panel.locator('.notices')).toContainText('2 calls dropped');

  await chooseFile(panel, recording(entries(8)));
  await panel.button('Raise the limit and import').click();
  await expect(panel.rows).toHaveCount(8);
});

test('Export saves the whole log, masked, whatever the filter', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['sign_in', { user: 'kim', password: 'hunter2-tea' }], ['fail']);
  await panel.menu('Status').selectOption('error');
  const { name, text } = await downloadBy(panel.button('Export'));
  expect(name).toMatch(/^webmcp-calls-.*\.json$/);
  expect(JSON.parse(text).entries.map(({ tool }) => tool)).toEqual(['sign_in', 'fail']);
  expect(text).not.toContain('hunter2-tea');
});

test('a bug report of the chosen calls is saved in each format, as previewed', async ({ page, site, errors }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['sign_in', { user: 'kim', password: 'hunter2-tea' }], ['fail'], ['search', { query: 'sencha' }]);
  await expect(panel.rows).toHaveCount(3);
  for (const row of [0, 2]) await panel.rows.nth(row).click({ modifiers: ['Control'] });
  await panel.button('Report these').click();
  await expect(panel.dialog.getByLabel('Note')).toBeFocused();
  await page.keyboard.type('The price is wrong');
  const preview = panel.getByRole('group', { name: 'Preview' });
  await expect(preview).toContainText('The price is wrong');

  const formats = { Recording: 'json', HTML: 'html', Markdown: 'md', CSV: 'csv', Playwright: 'js', Evals: 'json' };
  const saved = {};
  for (const [format, extension] of Object.entries(formats)) {
    await panel.tab(format).click();
    const { name, text } = await downloadBy(panel.button('Download'));
    expect(name.split('.').at(-1)).toBe(extension);
    expect(text).toContain('sencha');
    expect(text).not.toMatch(/hunter2-tea|Out of stock/);
    const more = preview.getByRole('button', { name: /^Show more/ });
    while (await more.isVisible()) await more.click();
    expect(text.trim()).toBe((await preview.innerText()).trim());
    saved[format] = text;
  }
  await page.keyboard.press('Escape');
  await expect(panel.button('Report these')).toBeFocused();

  await panel.button('Clear').click();
  await chooseFile(panel, saved.HTML, 'report.html');
  await expect(panel.rows).toHaveText([/search/, /sign_in/]);
  expect(errors).toEqual([]);
});

test('an older report keeps its calls when it is imported into a full log', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await page.evaluate(() => {
    window.machvive.callLog.limit = 5;
  });
  await call(page, ...Array(5).fill(['fail']));
  await chooseFile(panel, recording(entries(4)));
  await panel.button('Import anyway').click();
  await expect(panel.toast).toContainText('Imported 4 calls.');
  await page.evaluate(() => window.machvive.callLog.flush());
  await expect(panel.rows).toHaveText([/fail/, /tea 4/, /tea 3/, /tea 2/, /tea 1/]);
});

test('an imported report’s note and browser show, and stay in a later report', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  const userAgent = 'Mozilla/5.0 (X11; Linux x86_64; rv:150.0) Gecko/20100101 Firefox/150.0';
  await chooseFile(panel, recording(entries(2), { note: 'The total is wrong', environment: { userAgent } }));
  const heading = /The total is wrong.*Firefox 150 on Linux/;
  await expect(panel.locator('.notices')).toContainText(heading);
  await panel.button('Dismiss note').click();
  await page.evaluate(() => window.machvive.callLog.flush());
  await page.reload();
  await (await drawnPanel(page)).rows.first().click();
  await expect(panel.detail).toContainText(heading);
  await expect(panel.locator('.notices')).toHaveText('');

  await panel.button('Report these').click();
  await page.keyboard.type('Still wrong');
  const later = JSON.parse((await downloadBy(panel.button('Download'))).text);
  expect(later).toMatchObject({
    note: 'Still wrong',
    imports: [{ note: 'The total is wrong', environment: { userAgent } }],
  });
});

test('a recording in a Markdown fence is imported', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await chooseFile(panel, `It breaks like this:\n\n\`\`\`json\n${recording(entries(2))}\n\`\`\`\n`, 'issue.md');
  await expect(panel.rows).toHaveCount(2);
});
