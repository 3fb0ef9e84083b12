// What logging a call costs, beside a recorder on Dexie's bulkAdd that masks nothing.
import { mainThreadTime, untilIdle, withBrowser } from './support/browser.js';
import { recorders, timed } from './support/calls.js';
import { compare } from './support/results.js';

const SIZES = [
  ['100 B', 100, 10_000, 2],
  ['10 KB', 10_000, 1000, 1 / 1.5],
  ['1 MB', 1_000_000, 20, 1 / 1.5],
];

export default function () {
  return withBrowser({}, async ({ open }) => {
    const { ours, dexie } = await recorders(open);
    const onNewPage = (openPage, count, bytes, measure) => async () => {
      const page = await openPage();
      await page.evaluate(`void (window.calls = makeCalls(${count}, ${bytes}))`);
      const figure = await measure(page);
      await page.close();
      return figure;
    };
    const besideDexie = (...args) => ({
      peer: 'Dexie',
      ours: onNewPage(ours, ...args),
      theirs: onNewPage(dexie, ...args),
    });
    const SAVE = 'makeEach(calls).then(log.flush)';

    for (const [size, bytes, count, target] of SIZES) {
      const save = (page) => page.evaluate(SAVE).then(() => untilIdle(page));
      const perCall = async (page) => ((await mainThreadTime(page, () => save(page))) / count) * 1000;
      const work = `Main-thread time for a captured ${size} call, saving included`;
      await compare({ work, ...besideDexie(count, bytes, perCall), target, unit: 'µs' });
    }
    const durable = [10_000, 100, (page) => timed(page, SAVE)];
    await compare({ work: '10,000 calls durable', ...besideDexie(...durable), target: 3 });
  });
}
