// The ways in which a call could be lost, or come back unasked.
import { expect, test } from '../support/fixtures.js';
import { logPage, stored } from './support.js';

const tools = (entries) => entries.map(({ tool }) => tool);
const TWENTY = 'for (let value = 0; value < 20; value++) await call("echo", { value });';
const FILL = `for (let size = 1 << 22, turn = 0; size >= 1; turn++) {
  try { localStorage.setItem(turn, 'x'.repeat(size)); } catch { size >>= 1; }
}`;

const NOTE_OPENING = `<script>
  const { transaction } = IDBDatabase.prototype;
  IDBDatabase.prototype.transaction = function (...args) {
    window.isDatabaseOpen = true;
    return transaction.apply(this, args);
  };
</script>`;

async function openTab(context, url) {
  const tab = await context.newPage();
  await tab.goto(url);
  return tab;
}

for (const [storage, prepare] of [
  ['', ''],
  [', with localStorage full', FILL],
]) {
  test(`a call that freezes the tab is logged, with those just before it${storage}`, async ({
    page,
    site,
    context,
  }) => {
    const tab = await openTab(context, logPage(site));
    await tab.evaluate(`(async () => { await call('echo'); await callLog.flush(); ${prepare} })()`);
    const frozen = tab.waitForEvent('console');
    await tab.evaluate(() =>
      tool('freeze', () => {
        console.log('frozen');
        for (;;);
      }),
    );
    // In one task, since a tab that freezes in the middle of a save holds the database until it closes.
    await tab.evaluate(
      () => void setTimeout(() => call('echo').then(() => call('freeze', { password: 'hunter2-frozen' }))),
    );
    await frozen;
    const url = logPage(site);
    await expect
      .poll(() => page.goto(url).then(async () => tools(await stored(page))))
      .toEqual(['echo', 'echo', 'freeze']);
    await tab.close();
    await expect
      .poll(() => page.reload().then(async () => (await stored(page))[2]))
      .toMatchObject({ status: 'interrupted', params: { password: expect.stringContaining('masked') } });
  });
}

for (const [when, warmUp] of [
  ['right after the first calls', ''],
  ['with the database open', 'await call("echo"); await callLog.flush(); callLog.clear();'],
]) {
  for (const [way, leave] of [
    ['a navigation', 'location.assign("/next")'],
    ['a closed tab', 'window.close()'],
  ]) {
    test(`with localStorage full, every call survives ${way} ${when}`, async ({ page, site }) => {
      logPage(site, '', '/next');
      const url = logPage(site, NOTE_OPENING);
      await page.goto(site.add('/opener', `<script>${FILL}</script>`));
      const [tab] = await Promise.all([page.waitForEvent('popup'), page.evaluate((url) => void window.open(url), url)]);
      await tab.waitForLoadState();
      // Such a page opens the database as it loads. Until it has, nothing outlives a closed tab.
      if (way === 'a closed tab') await tab.waitForFunction('window.isDatabaseOpen');
      const gone = tab.waitForEvent(way === 'a closed tab' ? 'close' : 'load');
      await tab.evaluate(`void setTimeout(async () => { ${warmUp} ${TWENTY} ${leave} })`);
      await gone;
      const reader = tab.isClosed() ? page : tab;
      const values = async () => (await reader.goto(url).then(() => stored(reader))).map(({ params }) => params.value);
      await expect.poll(values).toEqual([...Array(20).keys()]);
      expect(await reader.evaluate(() => callLog.evicted)).toBe(0);
    });
  }
}

test("ready has a closed page's calls while another tab takes them over", async ({ page, site, context }) => {
  const url = logPage(site);
  await page.goto(url);
  await stored(page);
  const leaving = logPage(
    site,
    `<script>IDBFactory.prototype.open = () => ({ readyState: 'pending' })</script>`,
    '/leaving',
  );
  for (let round = 1; round <= 6; round++) {
    const [reader, tab] = [await openTab(context, url), await openTab(context, leaving)];
    await reader.evaluate(
      (delay) => {
        window.count = new Promise((counted) => {
          const read = () => callLog.ready.then(() => counted(callLog.size));
          addEventListener('storage', ({ key }) => key.includes('journal:') && setTimeout(read, delay));
        });
      },
      (round - 1) * 5,
    );
    await tab.evaluate(`(async () => { ${TWENTY} })()`);
    await tab.close();
    expect(await reader.evaluate(() => count)).toBe(round * 20);
    await reader.close();
  }
});

test('calls that another tab has not saved yet do not survive a clear', async ({ page, site, context }) => {
  await page.goto(logPage(site));
  const blocked = `<script>const { open } = IDBFactory.prototype; IDBFactory.prototype.open = () => JSON.parse('no')</script>`;
  const other = await openTab(context, logPage(site, blocked, '/other'));
  await other.evaluate(() =>
    call('echo', { value: 'before' }).then(() => new Promise((later) => setTimeout(later, 5))),
  );
  await page.evaluate(() => callLog.clear() ?? callLog.flush());
  await other.evaluate(async () => {
    IDBFactory.prototype.open = open;
    await call('echo', { value: 'after' });
    await callLog.flush();
  });
  for (const tab of [page, other]) await expect.poll(() => stored(tab)).toMatchObject([{ params: { value: 'after' } }]);
});

for (const [how, remove] of [
  ['removed', 'callLog.remove(last().id)'],
  ['cleared', 'callLog.clear()'],
]) {
  for (const where of ['this tab', 'another tab']) {
    test(`a running call that is ${how} in ${where} does not return when it ends`, async ({ page, site, context }) => {
      await page.goto(logPage(site));
      await page.evaluate(() => {
        window.running = call('hang');
        return callLog.flush();
      });
      const remover = where === 'this tab' ? page : await openTab(context, logPage(site));
      await remover.evaluate(`callLog.ready.then(() => { ${remove}; return callLog.flush(); })`);
      await page.evaluate(() => finish('done') ?? running.then(() => callLog.flush()));
      expect(await stored(page)).toEqual([]);
      await page.reload();
      expect(await stored(page)).toEqual([]);
    });
  }
}
