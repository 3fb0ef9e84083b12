// Reading, showing, searching, exporting and importing a stored log.
import { mainThreadTime, withBrowser } from './support/browser.js';
import { fillLog, recorders, timed } from './support/calls.js';
import { compare, median, reportLimit } from './support/results.js';

const MOUNT = `document.body.appendChild(document.createElement('machvive-webmcp-analytics'))`;
const PAINT = 'new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))';

const FIRST_ROWS = `(async () => {
  const { shadowRoot } = ${MOUNT};
  while (!shadowRoot.querySelector('[part~=call]')) await new Promise(requestAnimationFrame);
})()`;

/** Gives the longest task in `longest`. */
const watched = (expression) => `(async () => {
  let last = performance.now();
  window.longest = 0;
  const tick = () => { longest = Math.max(longest, performance.now() - last); last = performance.now(); };
  const timer = setInterval(tick, 4);
  await ${expression};
  tick();
  clearInterval(timer);
})()`;

async function loading(count, our, their) {
  const afterReload = (page, expression) => () => page.reload().then(() => timed(page, expression));
  const calls = count.toLocaleString('en');
  await compare({
    work: `${calls} stored calls as objects`,
    peer: 'Dexie',
    ours: afterReload(our, 'log.load()'),
    theirs: afterReload(their, 'log.load()'),
    target: count === 10_000 ? 3 : undefined,
  });
  if (count < 100_000) return;
  const times = [];
  for (let round = 0; round < 5; round++) times.push(await afterReload(our, FIRST_ROWS)());
  const work = `The newest of ${calls} calls painted, the panel's own loading included`;
  reportLimit({ work, value: median(times), unit: 'ms' });
}

async function transfers(page, openEmpty) {
  await page.reload();
  await page.evaluate(`callLog.exportAsync().then((text) => {
    Object.assign(window, { text, plain: JSON.parse(text), turn: 0 });
    window.texts = plain.entries.map((entry) => JSON.stringify(entry));
  })`);
  const beside = (work, ours, peer, theirs) =>
    compare({ work: `${work} 100,000 calls`, peer, ours, theirs: () => timed(page, theirs), target: 1 / 3 });

  const search = () => timed(page, `callLog.query({ text: 'Kettle gift' + ' '.repeat(turn++ % 2) }).free()`);
  await beside(
    'Search in',
    search,
    '`filter` on their JSON texts',
    `texts.filter((text) => text.toLowerCase().includes('kettle gift'))`,
  );

  const longest = [];
  const responsive = async (page, expression) => {
    const took = await timed(page, watched(expression));
    longest.push(await page.evaluate('longest'));
    return took;
  };
  await beside(
    'Export of',
    () => responsive(page, 'callLog.exportAsync()'),
    '`JSON.stringify`',
    'JSON.stringify(plain, null, 2).length',
  );

  const text = await page.evaluate('text');
  const importInto = async () => {
    const empty = await openEmpty();
    await empty.evaluate(
      (text) => Object.assign(window, { text }) && Object.assign(callLog, { limit: 250_000 }).ready,
      text,
    );
    return responsive(empty, 'callLog.importAsync(text)').finally(() => empty.close());
  };
  await beside('Import of', importInto, '`JSON.parse`', 'JSON.parse(text).version');
  reportLimit({
    work: 'The longest pause of the page during those exports and imports',
    value: Math.max(...longest),
    unit: 'ms',
  });
}

async function withPanel(count, page) {
  await page.reload();
  await page.evaluate(`callLog.ready.then(() => { callLog.limit = ${count}; window.calls = makeCalls(5000, 100); })`);
  // Fifty calls a frame, so that the panel has time to draw.
  const calling = `(async () => { for (let at = 0; at < 5000; at += 50) await makeEach(calls.slice(at, at + 50)).then(() => ${PAINT}); await log.flush(); })()`;
  const perCall = async () => ((await mainThreadTime(page, () => page.evaluate(calling))) / 5000) * 1000;
  const panelOpen = async () => {
    await page.evaluate(`(window.panel = ${MOUNT}).ready`);
    return perCall().finally(() => page.evaluate('panel.remove()'));
  };
  const work = `A call with the panel open, on a log of ${count.toLocaleString('en')}`;
  await compare({ work, peer: 'no panel', ours: panelOpen, theirs: perCall, target: 1 / 2, unit: 'µs', rounds: 3 });
}

export default function () {
  return withBrowser({}, async ({ open }) => {
    const { ours, dexie } = await recorders(open);
    for (const count of [10_000, 100_000]) {
      const [our, their] = [await ours(), await dexie()];
      for (const page of [our, their]) await fillLog(page, count);
      await loading(count, our, their);
      await their.close();
      if (count === 100_000) await transfers(our, ours);
      await withPanel(count, our);
      await our.close();
    }
  });
}
