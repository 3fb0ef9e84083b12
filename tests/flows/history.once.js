// Playwright turns the back/forward cache off. With it, as in a person's browser, a page may start before the last has left.

import { call } from '../apps/scenarios.js';
import { launchOptions } from '../support/browser.js';
import { expect, html, SCRIPT, test } from '../support/fixtures.js';
import { outlineOf, stepsOf } from './support.js';

test.use({ launchOptions: { ...launchOptions(true), ignoreDefaultArgs: ['--disable-back-forward-cache'] } });

const pageNamed = (name, more = '') =>
  html(`${SCRIPT}<h1>${name}</h1><a href="/two">Next</a><button onclick="history.back()">Return</button><script>
    document.modelContext.registerTool({ name: 'work', description: 'Works.', execute: () => 'done' });
    onpageshow = () => (window.shown = '${name}');
    onpagehide = () => (window.shown = undefined);
    ${more}
  </script>`);

/** Playwright does not follow a page that is restored, so this goes through DevTools. */
async function follow(page) {
  const devtools = await page.context().newCDPSession(page);
  const evaluate = async (expression) =>
    (await devtools.send('Runtime.evaluate', { expression, awaitPromise: true }).catch(() => ({}))).result?.value;
  const arrive = (name) => expect.poll(() => evaluate('window.shown')).toBe(name);
  const traverse = async (by, name) => {
    const { entries, currentIndex } = await devtools.send('Page.getNavigationHistory');
    await devtools.send('Page.navigateToHistoryEntry', { entryId: entries[currentIndex + by].id });
    await arrive(name);
  };
  const steps = async () => {
    const recording = JSON.parse(await evaluate('machvive.callLog.exportAsync()'));
    const landings = stepsOf(recording).map(({ effects }) => effects?.landed?.url.slice(-3));
    return outlineOf(recording).map((step, at) => [step, landings[at]].join(' ').trim());
  };
  return { arrive, traverse, steps };
}

for (const [how, more] of [
  ['may be cached', ''],
  ['are loaded again', `navigator.locks.request('keeps the page out of the cache', () => new Promise(() => {}))`],
]) {
  test(`one flow carries on through Back and Forward, with pages that ${how}`, async ({ page, site }) => {
    site.add('/two', pageNamed('Two', more));
    await page.goto(site.add('/one', pageNamed('One', more)));
    await call(page, 'work');
    const { arrive, traverse, steps } = await follow(page);
    const button = await page.getByText('Return').boundingBox();
    await page.getByText('Next').click();
    await arrive('Two');
    await traverse(-1, 'One');
    await traverse(1, 'Two');
    await page.mouse.click(button.x + 5, button.y + 5);
    await arrive('One');

    await expect.poll(steps).toEqual(['work', 'click Next two', 'back one', 'forward two', 'click Return one']);
  });
}

test('a cached page that never started its recorder carries on the flow of a later page', async ({ page, site }) => {
  await page.goto(site.add('/one', pageNamed('One')));
  await page.goto(site.add('/two', pageNamed('Two')));
  await call(page, 'work');
  const { traverse, steps } = await follow(page);
  await traverse(-1, 'One');
  await traverse(1, 'Two');
  await expect.poll(steps).toEqual(['work', 'back one', 'forward two']);
});

test('a page whose tools keep changing can be left without crashing the browser', async ({ page, site }) => {
  const changing = `let count = 0;
    setInterval(() => document.modelContext.registerTool({ name: 't' + count++, description: 'D', execute() {} }), 1);`;
  for (let visit = 0; visit < 8; visit++) await page.goto(site.add(`/${visit}`, pageNamed(visit, changing)));
  await expect(page.getByRole('heading')).toHaveText('7');
});
