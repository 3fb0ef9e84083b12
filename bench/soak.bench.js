// Memory over a million calls at the default limit, and over a thousand mounts and removals of each panel.
import { SCRIPT, withBrowser } from './support/browser.js';
import { reportLimit } from './support/results.js';

/** What is soaked, and the page's code that warms it up and then soaks it. */
const SOAKS = [
  ['a million calls', 'calls(200_000, 5)', 'calls(1_000_000, 100)'],
  ...['machvive-webmcp-inspect', 'machvive-webmcp-analytics'].map((tag) => [
    `1,000 mounts of \`${tag}\``,
    `cycle('${tag}', 100)`,
    `cycle('${tag}', 1000)`,
  ]),
];

// Wasm memory is not part of the JavaScript heap, so each instance is noted as it is made.
const PAGE = `<script>
  window.memories = [];
  const { instantiate, Instance } = WebAssembly;
  const note = (instance) => (memories.push(instance.exports.memory), instance);
  WebAssembly.instantiate = (...args) => instantiate(...args).then((made) => (note(made.instance ?? made), made));
  WebAssembly.Instance = new Proxy(Instance, { construct: (_, args) => note(new Instance(...args)) });
</script>${SCRIPT}<script>
  const properties = { query: { type: 'string' }, limit: { type: 'integer' }, tags: { type: 'array' } };
  for (let index = 0; index < 5; index++) {
    navigator.modelContext.registerTool({ name: 'tool' + index, inputSchema: { type: 'object', properties }, execute: (input) => input });
    navigator.modelContext.callTool('tool' + index, { query: 'fern' });
  }
  window.calls = async (count, callsPerSecret) => {
    for (let index = 0; index < count; index++) {
      const secret = index % callsPerSecret === 0 && { token: crypto.randomUUID() };
      await navigator.modelContext.callTool('tool' + (index % 5), { query: 'fern ' + (index % 1000), ...secret });
      if (index % 1000 === 0) await new Promise((later) => setTimeout(later));
    }
    await machvive.callLog.flush();
  };
  window.cycle = async (tag, times) => {
    for (let index = 0; index < times; index++) {
      const panel = document.body.appendChild(document.createElement(tag));
      await panel.ready;
      await new Promise(requestAnimationFrame);
      panel.remove();
    }
  };
</script>`;

export default async function () {
  await withBrowser({}, async ({ open, context }) => {
    for (const [what, warmUp, soak] of SOAKS) {
      const page = await open(PAGE);
      const devtools = await context.newCDPSession(page);
      const kilobytesAfter = async (code) => {
        await page.evaluate(code);
        for (let round = 0; round < 3; round++) await devtools.send('HeapProfiler.collectGarbage');
        const { usedSize, embedderHeapUsedSize } = await devtools.send('Runtime.getHeapUsage');
        const wasm = await page.evaluate(() => memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0));
        return { 'JavaScript and DOM': (usedSize + embedderHeapUsedSize) / 1000, wasm: wasm / 1000 };
      };
      const before = await kilobytesAfter(warmUp);
      const after = await kilobytesAfter(soak);
      for (const kind of Object.keys(before)) {
        const work = `Growth of ${kind} memory over ${what}`;
        reportLimit({ work, value: after[kind] - before[kind], unit: 'KB' });
      }
      await page.close();
    }
  });
}
