// What recording a flow costs a page of 5,000 elements, beside rrweb with its console and network plug-ins.
// Both record from the page's start, and turn what they record into JSON. Ours also masks and stores it.
import { setTimeout as sleep } from 'node:timers/promises';
import { bundle, mainThreadTime, SCRIPT, untilIdle, withBrowser } from './support/browser.js';
import { median, reportLimit, reportRatio } from './support/results.js';

const ROUNDS = 5;
const TURNS = 15;
const ACTIONS = 100_000;

const RRWEB = `
  import { record } from '@rrweb/record';
  import { getRecordConsolePlugin } from '@rrweb/rrweb-plugin-console-record';
  import { getRecordNetworkPlugin } from '@rrweb/rrweb-plugin-network-record';
  window.events = [];
  const plugins = [getRecordConsolePlugin({ level: ['error', 'warn'] }), getRecordNetworkPlugin({ recordBody: true })];
  record({ emit: (event) => events.push(JSON.stringify(event)), plugins });
`;

const products = Array.from({ length: 1000 }, (_, id) => ({ id, name: `Tea ${id}`, price: 3 + (id % 17) }));
const rowOf = ({ name, price }) =>
  `<li><b>${name}</b> <span>$${price}</span> <i>In stock</i> <button>Add</button></li>`;

/**
 * Each search asks the server, and draws a hundred rows again. The style keeps the browser from painting every row in
 * every frame, which takes longer than either recorder and varies by more.
 */
const SHOP = `<style>ul { isolation: isolate } input { caret-color: transparent }</style>
<input aria-label="Search"><button id="go">Search</button><p role="status"></p>
<ul id="found">${products.slice(0, 100).map(rowOf).join('')}</ul><ul id="all">${products.slice(100).map(rowOf).join('')}</ul>
<script>
  window.longTasks = 0;
  const rowOf = ${rowOf};
  const say = (text) => (document.querySelector('p').textContent = text);
  async function search(query) {
    const products = await (await fetch('/products.json?q=' + query)).json();
    found.innerHTML = products.map((product) => rowOf({ ...product, name: product.name + query })).join('');
    console.warn('Prices may be stale for', query);
    return say(products.length + ' teas for ' + query);
  }
  go.onclick = () => search(document.querySelector('input').value);
  all.onclick = ({ target }) => say('Added ' + target.parentNode.firstChild.textContent);
  document.modelContext.registerTool({ name: 'search', description: 'Searches.', execute: ({ query }) => search(query) });
  window.call = async (query) => document.modelContext.executeTool((await document.modelContext.getTools())[0], { query });
</script>`;

async function runFlow(page) {
  const centreOf = (selector) =>
    page.evaluate((selector) => {
      const { x, y } = document.querySelector(selector).getBoundingClientRect();
      return [x + 4, y + 4];
    }, selector);
  for (let turn = 0; turn < TURNS; turn++) {
    await page.evaluate(() => scrollTo(0, 0));
    await page.mouse.click(...(await centreOf('input')));
    await page.keyboard.type('green');
    await page.mouse.click(...(await centreOf('#go')));
    await sleep(100);
    await page.evaluate((turn) => call(`black${turn}`), turn);
    await sleep(100);
    await page.evaluate(() => all.scrollIntoView());
    await page.mouse.click(...(await centreOf(`#all li:nth-child(${turn + 1}) button`)));
    await sleep(100);
  }
  await untilIdle(page);
  await page.evaluate(() => window.machvive?.callLog.flush());
}

/** The main thread's time for the page's start and for the flow, and the flow's long tasks. */
async function measure(open, head, files, isRecorded) {
  const page = await open('', {
    ...files,
    '/products.json': JSON.stringify(products.slice(0, 100)),
    '/shop.html': `<!doctype html>${head}${SHOP}`,
  });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  await page.goto(new URL('/shop.html', page.url()).href);
  await sleep(500);
  const start =
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
  await page.evaluate(() =>
    new PerformanceObserver((list) => (window.longTasks += list.getEntries().length)).observe({ type: 'longtask' }),
  );
  const flow = await mainThreadTime(page, () => runFlow(page));
  const longTasks = await page.evaluate(() => window.longTasks);
  if (!(await page.evaluate(isRecorded))) throw new Error('The flow was not recorded.');
  await page.close();
  return { whole: start + flow, flow, longTasks };
}

async function compareWithRrweb(open) {
  const sides = {
    bare: ['', {}, 'true'],
    ours: [SCRIPT, {}, `machvive.callLog.flows[0].actions === ${3 * TURNS}`],
    rrweb: [
      '<script src="/rrweb.js"></script>',
      { '/rrweb.js': await bundle(RRWEB) },
      `events.some((event) => event.includes('responseBody'))`,
    ],
  };
  const samples = { bare: [], ours: [], rrweb: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, side] of Object.entries(sides)) samples[name].push(await measure(open, ...side));
  }
  const figure = (name, key) => median(samples[name].map((sample) => sample[key]));
  const added = (key) => ({
    peer: 'rrweb',
    ours: figure('ours', key) - figure('bare', key),
    theirs: figure('rrweb', key) - figure('bare', key),
  });
  reportRatio({
    work: `Main-thread time added to a flow of ${4 * TURNS} steps, start-up included`,
    ...added('whole'),
    target: 4,
  });
  reportRatio({ work: 'The same, for the steps alone', ...added('flow') });
  const longTasks = Math.max(0, figure('ours', 'longTasks') - figure('bare', 'longTasks'));
  reportLimit({ work: 'Long tasks added to those steps', value: longTasks, limit: 0, unit: 'tasks' });
}

// Wasm memory is not part of the JavaScript heap, so each instance is noted as it is made.
const COUNTER = `<script>
  window.memories = [];
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, args) {
      const instance = new Instance(...args);
      memories.push(instance.exports.memory);
      return instance;
    },
  });
</script>${SCRIPT}<input aria-label="Key" autofocus><p></p><script>
  let count = 0;
  onkeydown = () => (document.querySelector('p').innerHTML = '<b>Pressed ' + ++count + '</b>');
  navigator.modelContext.registerTool({ name: 'count', execute: () => count });
</script>`;

/** A tab that has called a tool fills the log to its limit during the warm-up. */
async function soak(open, what, prepare) {
  const page = await open(COUNTER);
  await page.evaluate(prepare);
  await page.focus('input');
  const devtools = await page.context().newCDPSession(page);
  const pressEscape = () => devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Escape' });
  const kilobytesAfter = async (actions) => {
    for (let done = 0; done < actions; done += 100) await Promise.all(Array.from({ length: 100 }, pressEscape));
    await page.evaluate(() => machvive.callLog.flush());
    for (let round = 0; round < 3; round++) await devtools.send('HeapProfiler.collectGarbage');
    const { usedSize, embedderHeapUsedSize } = await devtools.send('Runtime.getHeapUsage');
    const wasm = await page.evaluate(() => memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0));
    return (usedSize + embedderHeapUsedSize + wasm) / 1000;
  };
  const before = await kilobytesAfter(ACTIONS / 4);
  const value = (await kilobytesAfter(ACTIONS)) - before;
  reportLimit({ work: `Growth of memory over 100,000 actions, ${what}`, value, limit: 1000, unit: 'KB' });
  await page.close();
}

export default function () {
  return withBrowser({ native: true }, async ({ open }) => {
    await compareWithRrweb(open);
    await soak(open, 'with no call', 'undefined');
    await soak(open, 'after a call', `navigator.modelContext.callTool('count')`);
  });
}
