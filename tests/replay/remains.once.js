// What must go away or change back. The page's replay, the CLI and the exported test must agree on each.

import { call } from '../apps/scenarios.js';
import { test } from '../apps/serve.js';
import { file, machvive } from '../cli/run.js';
import { exportTest } from '../report/exported-test.js';
import { expect } from '../support/fixtures.js';
import { faults, record, replay } from './flows.js';

const PAGE = '/todos/index.html';

async function todos(page, origin) {
  await page.goto(`${origin}/todos/`);
  await page.getByText('Buy tea').waitFor();
  await call(page, 'add', { title: 'Call home' });
  await page.getByText('Call home').waitFor();
  await call(page, 'remove', { title: 'Buy tea' });
  await page.getByText('Call home').waitFor();
  await page.getByRole('button', { name: 'Help' }).click();
  await page.getByRole('button', { name: 'Close' }).click();
}

let recording;
test.beforeAll(async ({ browser }) => {
  recording = await record(browser, todos);
});

const byCli = async (apps, ...more) =>
  JSON.parse(
    (await machvive(['replay', file('todos.json', recording), '--url', apps.origin, '--yes', '--json', ...more]))
      .stdout,
  );

test('a list that is drawn again, a spinner and a note on a timer raise no alarm', async ({ browser, apps }) => {
  expect(faults(await replay(browser, `${apps.origin}/todos/`, recording))).toEqual([]);
  expect(faults(await byCli(apps))).toEqual([]);
  const playwright = await exportTest(file('todos.json', recording));
  expect(await playwright({ MACHVIVE_URL: apps.origin })).toMatchObject({ status: 0 });
});

test('a form that is not reset, a row that stays and a sheet that stays open are named', async ({ browser, apps }) => {
  apps.edit(PAGE, 'form.reset()', '0');
  apps.edit(PAGE, 'other !== title', 'true');
  apps.edit(PAGE, "remove('up')", "add('up')");
  const named = [
    'The page did not empty the field "Title".',
    'The text "Buy tea" did not go away.',
    'The text "Type a title. Close" did not go away.',
  ];
  expect(faults(await replay(browser, `${apps.origin}/todos/`, recording, { waitMs: 1000 }))).toEqual(named);
  expect(faults(await byCli(apps, '--wait', '1'))).toEqual(named);
});

test('the exported test names them too', async ({ apps }) => {
  test.slow();
  const playwright = await exportTest(file('todos.json', recording));
  apps.edit(PAGE, 'other !== title', 'true');
  expect((await playwright({ MACHVIVE_URL: apps.origin })).stdout).toMatch(/The text \S+Buy tea\S+ did not go away/);
  apps.edit(PAGE, 'form.reset()', '0');
  expect((await playwright({ MACHVIVE_URL: apps.origin })).stdout).toContain('did not empty the field "Title"');
});

async function saveAndLoad(page, origin) {
  await page.goto(`${origin}/account/`);
  await page.getByText('Please sign in').waitFor({ state: 'hidden' });
  await call(page, 'save');
  await page.getByRole('link', { name: 'Again' }).click();
  await page.getByText('Please sign in').waitFor({ state: 'hidden' });
}

test('a write that is not sent, and a notice that a loaded page does not hide, are named', async ({
  browser,
  apps,
}) => {
  test.slow();
  const account = await record(browser, saveAndLoad);
  const path = file('account.json', account);
  const playwright = await exportTest(path);
  const expectFaults = async (named) => {
    expect(faults(await replay(browser, `${apps.origin}/account/`, account, { waitMs: 1000 }))).toEqual(named);
    const run = await machvive(['replay', path, '--url', apps.origin, '--yes', '--json', '--wait', '1']);
    expect(faults(JSON.parse(run.stdout))).toEqual(named);
    return playwright({ MACHVIVE_URL: apps.origin });
  };
  expect(await expectFaults([])).toMatchObject({ status: 0 });

  apps.edit('/account/index.html', 'await fetch', 'void Array');
  const unsent = 'The page did not send POST /api/orders.';
  expect((await expectFaults([unsent])).stdout).toContain(unsent);
  apps.edit('/account/index.html', 'hidden = true', 'hidden = false');
  const { stdout } = await expectFaults([unsent, 'The text "Please sign in" did not go away.']);
  expect(stdout).toMatch(/Please sign in\S+ did not go away/);
});
