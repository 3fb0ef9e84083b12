// Memory over a thousand mounts and removals of each panel.
import { SCRIPT, withBrowser } from './support/browser.js';
import { reportLimit } from './support/results.js';

const WARM_UP = 100;
const MOUNTS = 1000;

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
  window.cycle = async (tag, times) => {
    for (let index = 0; index < times; index++) {
      const panel = document.body.appendChild(document.createElement(tag));
      await panel.ready;
      panel.remove();
    }
  };
</script>`;

export default async function () {
  await withBrowser({}, async ({ open, context }) => {
    for (const tag of ['machvive-webmcp-inspect', 'machvive-webmcp-analytics']) {
      const page = await open(PAGE);
      const devtools = await context.newCDPSession(page);
      const kilobytesAfter = async (times) => {
        await page.evaluate(([tag, times]) => cycle(tag, times), [tag, times]);
        for (let round = 0; round < 3; round++) await devtools.send('HeapProfiler.collectGarbage');
        const { usedSize, embedderHeapUsedSize } = await devtools.send('Runtime.getHeapUsage');
        const wasm = await page.evaluate(() => memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0));
        return { 'JavaScript and DOM': (usedSize + embedderHeapUsedSize) / 1000, wasm: wasm / 1000 };
      };
      const before = await kilobytesAfter(WARM_UP);
      const after = await kilobytesAfter(MOUNTS);
      for (const kind of Object.keys(before)) {
        const work = `Growth of ${kind} memory over 1,000 mounts of \`${tag}\``;
        reportLimit({ work, value: after[kind] - before[kind], unit: 'KB' });
      }
      await page.close();
    }
  });
}
