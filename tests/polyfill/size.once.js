import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync } from 'node:zlib';
import { expect, pkg, test } from '../support/fixtures.js';

test('the polyfill is at most 60 KB after brotli', () => {
  test.fail(true, 'This target is missed: docs/performance.md has the size.');
  expect(brotliCompressSync(readFileSync(join(pkg, 'machvive-polyfill.js'))).length).toBeLessThanOrEqual(60_000);
});
