// A 1,000-step replay by the CLI, beside the Playwright test exported from the same recording. Both start a browser.

import { mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../tests/support/paths.js';
import { html, startSite } from '../tests/support/site.js';
import { cli } from './support/browser.js';
import { commandsIn } from './support/commands.js';
import { compare } from './support/results.js';

const STEPS = 1000;

/** The page's tools. They run here too, to make the recording. */
function makeTools() {
  const words = ['green', 'black', 'white', 'smoked', 'jasmine', 'oolong', 'mint'];
  const teas = Array.from({ length: 40 }, (_, n) => ({
    sku: `tea-${n}`,
    name: `${words[n % 7]} tea ${n}`,
    price: 5 + n,
  }));
  const orders = new Map();
  const text = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });
  return {
    search: ({ query }) => ({ teas: teas.filter(({ name }) => name.includes(query)) }),
    prepare_order({ sku, quantity }) {
      const order = { orderId: crypto.randomUUID(), total: teas.find((tea) => tea.sku === sku).price * quantity };
      orders.set(order.orderId, order);
      return text({ ...order, at: new Date().toISOString() });
    },
    confirm_order: ({ orderId }) => text({ ...orders.get(orderId), status: 'confirmed' }),
    describe_order: ({ orderId }) => `Order ${orderId} costs ${orders.get(orderId).total}.`,
  };
}

function record(url) {
  const tools = makeTools();
  const entries = [];
  const call = (tool, params) => {
    const result = tools[tool](params);
    entries.push({ id: `call-${entries.length}`, tool, params, result, url });
    return result;
  };
  for (let round = 0; entries.length < STEPS; round++) {
    const { teas } = call('search', { query: ['green', 'black', 'mint', 'oolong'][round % 4] });
    const prepared = call('prepare_order', { sku: teas[round % teas.length].sku, quantity: 1 + (round % 5) });
    const { orderId } = JSON.parse(prepared.content[0].text);
    call('confirm_order', { orderId });
    call('describe_order', { orderId });
  }
  return JSON.stringify({ version: 1, entries });
}

export default async function () {
  const site = await startSite();
  const cwd = await mkdtemp(join(tmpdir(), 'machvive-bench-'));
  const { run, timed } = commandsIn(cwd);
  try {
    const register = 'document.modelContext.registerTool({ name, description: name, execute })';
    const url = site.add(
      '/',
      html(`<script>for (const [name, execute] of Object.entries((${makeTools})())) ${register}</script>`),
    );
    await writeFile(join(cwd, 'calls.json'), record(url));
    await writeFile(
      join(cwd, 'calls.spec.js'),
      (await run(cli, 'export', 'calls.json', '--format', 'playwright')).stdout,
    );
    await symlink(join(root, 'node_modules'), join(cwd, 'node_modules'));
    await compare({
      work: 'CLI replay of 1,000 steps, start to exit',
      peer: 'the exported Playwright test',
      ours: timed(cli, 'replay', 'calls.json', '--url', url, '--yes'),
      theirs: timed(join(root, 'node_modules/.bin/playwright'), 'test'),
      target: 2,
      rounds: 3,
    });
  } finally {
    await site.close();
    await rm(cwd, { recursive: true, force: true });
  }
}
