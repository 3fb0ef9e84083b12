// Events and dataLayer go by what is known at that moment.
import { expect, test } from '../support/fixtures.js';
import { dumpStorage, logPage } from './support.js';

const TOOLS = `<script>
  tool('who', () => ({ customer: { name: 'Marit Sandvik', passport: 'X1234567Z' } }));
  tool('orders', () => Promise.reject(new Error('No orders for Sandvik or X1234567Z')));
  const listen = () => addEventListener(machvive.CALL_EVENT, ({ detail }) => (window.heard = detail.entry ?? window.heard));
  /** What an event and dataLayer say of a call that mentions the customer. */
  const mention = async () => {
    listen();
    callLog.autoPushToDataLayer();
    await call('orders', {});
    return [heard.error, dataLayer.at(-1).webmcp_error];
  };
</script>`;

const REPLACED = Array(2).fill(expect.stringMatching(/^No orders for \w+nym or \w\w555\d{4}$/));

test('a secret that became known after the first event is masked in the next', async ({ page, site }) => {
  await page.goto(logPage(site, TOOLS));
  const note = await page.evaluate(async () => {
    listen();
    const { id } = callLog.add({ tool: 'old', params: { note: 'Got hush42hush42' } });
    let earlier;
    addEventListener(machvive.CALL_EVENT, (event) => (earlier ??= event), { once: true });
    // Too far back for the log itself to be searched again.
    await callLog.importAsync(
      Array.from({ length: 9 }, () => ({
        tool: 'big',
        startedAt: '2099-01-01T00:00:00Z',
        result: 'a '.repeat(490_000),
      })),
    );
    await call('echo', { token: 'hush42hush42' });
    callLog.pushToDataLayer(id);
    return [dataLayer[0].webmcp_params.note, earlier.detail.entries.find((entry) => entry.id === id).params.note];
  });
  expect(note).toEqual(Array(2).fill(expect.stringMatching(/^Got \[masked:/)));
});

test('so is a field that was named later', async ({ page, site }) => {
  await page.goto(logPage(site, TOOLS));
  const pushed = await page.evaluate(async () => {
    listen();
    await call('echo', { memberNumber: 'M-1' });
    callLog.configureMasking({ names: ['member number'] });
    callLog.pushToDataLayer(last().id);
    return dataLayer[0].webmcp_params.memberNumber;
  });
  expect(pushed).toMatch(/^\[masked:/);
});

test('a person is known from a call that ended after a later one', async ({ page, site }) => {
  await page.goto(logPage(site, TOOLS));
  const said = await page.evaluate(async () => {
    const slow = call('hang', {});
    callLog.pushToDataLayer(await call('echo', {}).then(() => last().id));
    finish({ lastName: 'Sandvik', passport: 'X1234567Z' });
    await slow;
    return mention();
  });
  expect(said).toEqual(REPLACED);
});

test('a person is known from an import of older calls', async ({ page, site }) => {
  await page.goto(logPage(site, TOOLS));
  const said = await page.evaluate(async () => {
    await mention();
    const params = { lastName: 'Sandvik', passport: 'X1234567Z' };
    await callLog.importAsync([{ tool: 'old', startedAt: '2020-01-01T00:00:00Z', params }]);
    return mention();
  });
  expect(said).toEqual(REPLACED);
});

test('a person is known after a reload, with the log unread, until it is cleared', async ({ page, site }) => {
  await page.goto(logPage(site, TOOLS));
  await page.evaluate(() => call('who', {}).then(() => callLog.flush()));
  await page.reload();
  await page.evaluate(() => call('echo', {}));
  await page.reload();
  expect(await page.evaluate(() => mention())).toEqual(REPLACED);

  await page.evaluate(() => callLog.flush());
  expect((await dumpStorage(page)).local['machvive-webmcp-people']).toMatch(/^[0-9a-z ]+$/);
  await page.evaluate(() => callLog.clear());
  await page.reload();
  expect((await dumpStorage(page)).local).not.toHaveProperty('machvive-webmcp-people');
});

test('a person whom someone typed into a form is known to all that leaves, also in a later flow', async ({
  page,
  site,
}) => {
  await page.goto(logPage(site, `${TOOLS}<label>Full name <input></label><label>Passport <input></label>`));
  await page.getByLabel('Full name').pressSequentially('Marit Sandvik');
  await page.getByLabel('Passport').pressSequentially('X1234567Z');
  await page.evaluate(() => call('echo', {}).then(() => callLog.startFlow()));
  expect(await page.evaluate(() => mention())).toEqual(REPLACED);
  const left = await page.evaluate(async () => [
    JSON.parse(await callLog.exportAsync({ flows: [callLog.currentFlow] })).entries[0].error,
    JSON.parse(callLog.clearJson(JSON.stringify(last().error))),
  ]);
  expect(left).toEqual(REPLACED);
  await page.reload();
  expect(await page.evaluate(() => mention())).toEqual(REPLACED);
});
