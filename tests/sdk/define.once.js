import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { brotliCompressSync } from 'node:zlib';
import { expect, pkg, test } from '../support/fixtures.js';

const file = join(pkg, 'sdk.js');
const sdk = () => import(pathToFileURL(file).href);
const good = { stableKey: 'cart.add', name: 'add_to_cart', description: 'Adds.', execute() {} };

test('it is one file of at most 2 KB after brotli', () => {
  const source = readFileSync(file, 'utf8');
  expect(source).not.toMatch(/\bimport\b|WebAssembly|fetch\(/);
  expect(brotliCompressSync(source).length).toBeLessThanOrEqual(2000);
});

test('a definition comes back frozen, on a server too', async () => {
  const { defineTool } = await sdk();
  const tool = defineTool(good);
  expect(tool).toEqual(good);
  expect([Object.isFrozen(tool), Object.isFrozen(good)]).toEqual([true, false]);
});

test('a bad definition throws a TypeError that names the field', async () => {
  const { defineTool } = await sdk();
  const bad = {
    stableKey: [undefined, 'cart', 'Cart.add', 'cart..add', 'cart.add\n', ['cart.add']],
    name: [undefined, '', 'a b', 'é', 'a'.repeat(129), 7],
    title: [7],
    description: [undefined, '', '  '],
    inputSchema: ['{}', null, []],
    outputSchema: ['{}', null, []],
    annotations: [true],
    execute: [undefined, 'run'],
  };
  for (const [field, values] of Object.entries(bad)) {
    for (const value of values) {
      const define = () => defineTool({ ...good, [field]: value });
      expect(define).toThrow(TypeError);
      expect(define).toThrow(`${field} must be`);
    }
  }
  expect(() => defineTool(null)).toThrow('the definition must be an object');
});

test('a duplicate in a batch throws, and without WebMCP nothing else happens', async () => {
  const { registerTools } = await sdk();
  expect(() => registerTools([good, { ...good, stableKey: 'cart.other' }])).toThrow('the name "add_to_cart"');
  expect(() => registerTools([good, { ...good, name: 'other' }])).toThrow('the stableKey "cart.add"');
  expect(await registerTools([good]).ready).toEqual([
    { stableKey: 'cart.add', name: 'add_to_cart', state: 'unsupported' },
  ]);
});
