// The polyfill beside the browser's own WebMCP and another polyfill, and what watching for forms costs a busy page.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../tests/support/paths.js';
import { withBrowser } from './support/browser.js';
import { compare, median, reportRatio } from './support/results.js';

const OURS = '<script src="/pkg/machvive-polyfill.js"></script>';
const MCP_B = readFileSync(join(root, 'node_modules/@mcp-b/webmcp-polyfill/dist/index.iife.js'), 'utf8');
const PAYLOADS = [
  { size: '100 B', orders: 1, calls: 1000, target: 2 },
  { size: '10 KB', orders: 100, calls: 200, target: 2 },
  { size: '1 MB', orders: 10_000, calls: 5, target: 2 },
];

/** Microseconds for a call that takes and returns `orders` records of about 100 bytes. */
async function roundTrip({ orders, calls }) {
  const context = document.modelContext;
  const lifetime = new AbortController();
  const execute = (input) => ({ accepted: input.orders });
  await context.registerTool({ name: 'import_orders', description: 'Imports.', execute }, { signal: lifetime.signal });
  const [tool] = await context.getTools();
  const order = (_, n) => ({ id: `ord-${n}`, customer: `Zoë ${n * 7919}`, total: n * 1.25, tags: ['gift', 'express'] });
  const input = { orders: Array.from({ length: orders }, order), dryRun: false };
  const start = performance.now();
  for (let call = 0; call < calls; call++) await context.executeTool(tool, input);
  const spent = performance.now() - start;
  lifetime.abort();
  return (spent * 1000) / calls;
}

async function registrations(count) {
  const property = (n) => [`field${n}`, { type: n % 2 ? 'string' : 'integer', description: `Field number ${n}.` }];
  const tools = Array.from({ length: count }, (_, n) => ({
    name: `tool_${n}`,
    description: `Does job number ${n}.`,
    inputSchema: { type: 'object', properties: Object.fromEntries([0, 1, 2, 3].slice(n % 4).map(property)) },
    execute: () => n,
  }));
  const start = performance.now();
  for (const tool of tools) await document.modelContext.registerTool(tool);
  return performance.now() - start;
}

/** Milliseconds for 100 frames' worth of redrawing a list of 500 rows. */
async function churn() {
  const list = document.body.appendChild(document.createElement('ul'));
  const { port1, port2 } = new MessageChannel();
  const start = performance.now();
  for (let frame = 0; frame < 100; frame++) {
    list.replaceChildren();
    for (let row = 0; row < 500; row++) list.appendChild(document.createElement('li')).textContent = row;
    list.hidden = true;
    await new Promise((next) => {
      port1.onmessage = next;
      port2.postMessage(0);
    });
  }
  list.remove();
  return performance.now() - start;
}

async function compareRegistrations(pages, count) {
  const samples = { ours: [], native: [], other: [] };
  for (let round = 0; round < 3; round++) {
    for (const [side, page] of Object.entries(pages)) {
      await page.reload();
      await page.bringToFront();
      // The browser's own work on a new page would take one of the cores.
      await page.waitForTimeout(300);
      samples[side].push(await page.evaluate(registrations, count));
    }
  }
  const work = `${count.toLocaleString('en')} awaited registrations`;
  const ours = median(samples.ours);
  const target = count === 1000 ? 2 : undefined;
  reportRatio({ work, peer: 'native', ours, theirs: median(samples.native), target });
  reportRatio({ work, peer: '@mcp-b/webmcp-polyfill', ours, theirs: median(samples.other), target });
}

export default async function () {
  await withBrowser({ native: true }, (withWebmcp) =>
    withBrowser({ native: false }, async ({ open }) => {
      const [ours, native] = [await open(OURS), await withWebmcp.open('')];
      for (const { size, target, ...load } of PAYLOADS) {
        const work = `executeTool round trip, ${size}`;
        const [our, their] = [ours, native].map((page) => () => page.evaluate(roundTrip, load));
        await compare({ work, peer: 'native', ours: our, theirs: their, target, unit: 'µs' });
      }

      const other = await open('<script src="/other.js"></script>', { '/other.js': MCP_B });
      for (const count of [10, 1000]) await compareRegistrations({ ours, native, other }, count);

      const [watched, unwatched] = [await open(OURS), await open('')].map((page) => () => page.evaluate(churn));
      await compare({ work: 'A busy page without tool forms', peer: 'no polyfill', ours: watched, theirs: unwatched });
    }),
  );
}
