import { expect, test } from '../support/fixtures.js';
import { call, downloadBy, entries, fill, openPanel, received } from './panel.js';

const EMAIL = 'ada.king@gmail.com';
const BASKET = 'Zq8xK2mWv9Lp4TnB7cRd';

async function openReport({ page, site }) {
  const panel = await openPanel({ page, site });
  await call(page, ['sign_in', { user: EMAIL, password: 'hunter2-tea' }], ['search', { query: BASKET }]);
  await expect(panel.rows).toHaveCount(2);
  await panel.button('Report these').click();
  return Object.assign(panel, {
    items: (name) => panel.getByRole('group', { name }).getByRole('listitem'),
    saved: async () => (await downloadBy(panel.button('Download'))).text,
  });
}

test('the review lists what was masked, replaced and kept, and one click changes it', async ({
  page,
  site,
  errors,
}) => {
  const panel = await openReport({ page, site });
  await expect(panel.items('Secrets, masked')).toHaveText([/^\[masked:.*named "password".*sign_in/]);
  await expect(panel.items('Personal data, replaced')).toHaveText([new RegExp(`^${EMAIL} → .+@`)]);
  await expect(panel.items('Kept, but may be secret')).toHaveText([new RegExp(`^${BASKET}.*looks random`)]);
  expect(await panel.saved()).toContain(BASKET);
  expect(await panel.saved()).not.toContain(EMAIL);

  await panel.button('Mask').click();
  await expect(panel.items('Secrets, masked').last()).toContainText('You chose to mask it');
  await panel.getByLabel('Keep personal data').check();
  await panel.getByLabel('Another value to mask').fill('Welcome');
  await page.keyboard.press('Enter');
  expect(await panel.saved()).toContain(EMAIL);
  expect(await panel.saved()).not.toMatch(new RegExp(`${BASKET}|Welcome|hunter2-tea`));
  await panel.button('Unmask').first().click();
  expect(await panel.saved()).toContain(BASKET);
  expect(errors).toEqual([]);
});

test('a report replaces a name that only an earlier flow showed to be one', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['search', { query: 'tea', lastName: 'Sandvik' }]);
  await page.evaluate(() => machvive.callLog.startFlow());
  await call(page, ['search', { query: 'for Sandvik' }]);
  await panel
    .getByRole('button', { name: /^Report/ })
    .first()
    .click();
  const { entries } = JSON.parse((await downloadBy(panel.button('Download'))).text);
  expect(entries.map(({ params }) => params.query)).toEqual([expect.stringMatching(/^for \w+nym$/)]);
});

test('the note passes the gate in every format, and so do Copy and Export', async ({ page, site, context }) => {
  const panel = await openReport({ page, site });
  const leak = /hunter2-tea|ada\.king|grace\.h/;
  await panel.dialog.getByLabel('Note').fill(`I typed hunter2-tea as ${EMAIL}. Ask grace.h@outlook.com`);
  for (const format of ['Recording', 'HTML', 'Markdown', 'CSV', 'Playwright', 'Evals']) {
    await panel.tab(format).click();
    expect(await panel.saved()).not.toMatch(leak);
  }
  await panel.tab('Markdown').click();
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await panel.dialog.getByRole('button', { name: 'Copy' }).click();
  await expect(panel.button('Copied')).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toContain('I typed');
  expect(copied).not.toMatch(leak);
  await page.keyboard.press('Escape');
  expect((await downloadBy(panel.button('Export'))).text).not.toMatch(leak);
});

test('the review covers the calls that the preview leaves out', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await fill(
    page,
    entries(210, (n) => (n === 205 ? { result: BASKET } : {})),
  );
  await panel.button('Report these').click();
  await expect(panel.getByText('The first 200 calls')).toBeVisible();
  await expect(panel.getByRole('group', { name: 'Review', exact: true })).toContainText(BASKET);
});

test('a very long report is reviewed whole on request', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await fill(
    page,
    Array.from({ length: 5001 }, (_, n) => ({
      id: `${n}`,
      tool: 'a',
      startedAt: n + 1,
      params: n < 5000 ? 0 : BASKET,
    })),
  );
  await expect(panel.tally).toHaveText('5,001 calls');
  await panel.button('Report these').click();
  const review = panel.getByRole('group', { name: 'Review', exact: true });
  await expect(review).toContainText('This covers the first 200 calls.');
  await panel.button('Review all calls').click();
  await expect(review).toContainText(BASKET);
});

test('a replay in the page sends the real personal data', async ({ page, site }) => {
  const panel = await openPanel({ page, site });
  await call(page, ['search', { query: EMAIL }]);
  await panel.rows.click();
  await panel.button('Replay').click();
  await expect(panel.headline).toHaveText('Every step gave the same result.');
  expect((await received(page))[1]).toEqual(['search', { query: EMAIL }]);
});
