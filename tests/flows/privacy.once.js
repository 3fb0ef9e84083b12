import { dumpStorage } from '../log/support.js';
import { expect, html, SCRIPT, test } from '../support/fixtures.js';
import { recordingOf } from './support.js';

const TOOLS = `${SCRIPT}<script>
  const register = (name, execute) => navigator.modelContext.registerTool({ name, execute });
  const call = (name, params) => navigator.modelContext.callTool(name, params);
  register('show', () => { document.querySelector('main').innerHTML = window.markup ?? ''; });
</script><main></main>`;

const show = (page, markup) => page.evaluate((markup) => Object.assign(window, { markup }) && call('show', {}), markup);
const exported = (page, options) => page.evaluate((options) => machvive.callLog.exportAsync(options), options);

async function kept(page) {
  await page.evaluate(() => machvive.callLog.entries && machvive.callLog.flush());
  return JSON.stringify([await recordingOf(page), await dumpStorage(page)]);
}

test("a secret is found where its clue is in another element, and a form's labels stay", async ({ page, open }) => {
  await open(TOOLS);
  const secrets = {
    Tulpe4Regen9x: '<p>Your temporary password is <b>$</b></p>',
    marmalade: '<p>Your new password is <b>$</b></p>',
    k7Qw2zP9xL: '<b>API key</b>: <code>$</code>',
    Birke7Wolke: '<dl><dt>Password</dt><dd>$</dd></dl>',
    771904: '<p>Your verification code is <b>$</b></p>',
    560318: '<p><b>$</b> is your verification code</p>',
    Ahorn2Nebel: '<table><tr><th>Password<th>User<tr><td>$<td>ada</table>',
  };
  for (const [secret, markup] of Object.entries(secrets)) await show(page, markup.replace('$', secret));
  const labels = ['Password:', 'Remember me', 'Order', 'ORD-20331', 'Welcome back', 'Sign In', 'Last name:', 'Submit'];
  await show(page, labels.map((label) => `<p>${label}</p>`).join(''));
  const stored = await kept(page);
  expect(Object.keys(secrets).filter((secret) => stored.includes(secret))).toEqual([]);
  expect(JSON.parse(await exported(page)).entries.at(-1).effects.text).toEqual(labels);
});

test('so is personal data', async ({ page, open }) => {
  await open(TOOLS);
  const people = '<dt>Name<dd>Marit Sandvik<dt>Date of birth<dd>1971-06-02';
  await show(page, `<p>Dear <b>Fenja Oltmanns</b></p><dl>${people}</dl>`);
  expect(await kept(page)).toMatch(/Oltmanns.*Sandvik.*1971-06-02/);
  expect(await exported(page)).not.toMatch(/Oltmanns|Sandvik|1971-06-02/);
});

test('a weak password stays masked on the pages that its form leads to', async ({ page, open, site }) => {
  site.add('/done', html(`${TOOLS}<p>Could not sign in with sunshine</p><button>Again</button>`));
  await open(`${TOOLS}<form action="/done"><input type="password" name="p"></form>`);
  await show(page, '');
  await page.locator('input').pressSequentially('sunshine');
  await page.keyboard.press('Enter');
  await page.getByText('Again').click();
  await page.reload();
  await page.evaluate(() => call('show', {}));
  expect(await kept(page)).toContain('/done?p=[masked:');
  expect(await kept(page)).not.toContain('sunshine');
});

test("and so does a form tool's", async ({ page, open, site }) => {
  site.add('/done', html(`${TOOLS}<p>Could not sign in with sunshine</p>`));
  await open(`${TOOLS}<form action="/done" toolname="enter" tooldescription="Signs in." toolautosubmit>
    <input type="password" name="p"><button>Go</button></form>`);
  await page.evaluate(() => void call('enter', { p: 'sunshine' }));
  await page.getByText('Could not').waitFor();
  await expect.poll(() => kept(page)).toContain('Could not sign in with [masked:');
  expect(await kept(page)).not.toContain('sunshine');
});

test('a code in a row of boxes, and a secret in an editor, are not kept', async ({ page, open }) => {
  await open(`${TOOLS}<div>${'<input maxlength="1">'.repeat(4)}</div><input aria-label="Seats" maxlength="1">
    <div contenteditable aria-label="Recovery phrase"></div>`);
  await show(page, '');
  for (const [at, digit] of [...'73612'].entries()) await page.locator('input').nth(at).pressSequentially(digit);
  await page.locator('[contenteditable]').pressSequentially('walnut river candle orbit', { delay: 5 });
  await show(page, '');
  const { actions } = (await recordingOf(page)).flows[0];
  expect(actions.map(({ value }) => value).filter((value) => !value.startsWith('[masked:'))).toEqual(['2']);
  expect(await kept(page)).not.toContain('walnut');
});

test('a name that one call gives is replaced where another leaves alone', async ({ page, open }) => {
  await open(TOOLS);
  const [event, id] = await page.evaluate(async () => {
    register('who', () => ({ customer: { name: 'Marit Sandvik' } }));
    register('orders', () => Promise.reject(new Error('No orders for Marit Sandvik')));
    await call('who', {});
    let latest;
    addEventListener(machvive.CALL_EVENT, ({ detail }) => (latest = detail.entry));
    await call('orders', {});
    return [latest.error, latest.id];
  });
  for (const text of [event, await exported(page, { ids: [id] })]) {
    expect(text).toContain('No orders for');
    expect(text).not.toContain('Sandvik');
  }
});
