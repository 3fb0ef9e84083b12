import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/fixtures.js';
import { expect, openapi, SETTINGS, TRIPS, test } from './support.js';

const EXAMPLES = join(root, 'node_modules/@readme/oas-examples');

test('every example document, and every registrar, passes a strict tsc', ({ repo }) => {
  test.slow();
  const documents = readdirSync(EXAMPLES, { recursive: true }).filter((path) => /^\d.*\.(json|yaml)$/.test(path));
  expect(documents.length).toBeGreaterThan(100);
  const generate = (spec, out) => {
    rmSync(repo.path(SETTINGS), { force: true });
    const { status, errors, findings } = repo.generate('--force', '--spec', spec, '--out', out);
    expect(status, spec).toBe(0);
    expect(
      findings.filter(({ rule }) => rule === 'invalid-schema' || rule === 'instructs-agent'),
      `${spec}: ${errors}`,
    ).toEqual([]);
  };
  for (const [index, document] of documents.entries()) generate(join(EXAMPLES, document), `examples/${index}`);

  const awkward = ['delete', 'request', 'route', 'tools', 'index', '2fa', 'a-1', 'a1', 'con', '列表'];
  repo.write({
    'trips.yaml': TRIPS,
    'names.json': openapi(Object.fromEntries(awkward.map((operationId, n) => [`/${n}`, { get: { operationId } }]))),
    'next/package.json': { dependencies: { next: '16', typescript: '5' } },
    'vite/package.json': { dependencies: { react: '19', vite: '7', typescript: '5' } },
  });
  generate('trips.yaml', 'next/webmcp');
  generate('trips.yaml', 'vite/webmcp');
  generate('names.json', 'names');

  const strictest = [
    'strict',
    'noUncheckedIndexedAccess',
    'exactOptionalPropertyTypes',
    'noUnusedLocals',
    'noUnusedParameters',
    'verbatimModuleSyntax',
    'erasableSyntaxOnly',
    'noPropertyAccessFromIndexSignature',
    'noEmit',
    'skipLibCheck',
  ];
  const compilerOptions = {
    ...Object.fromEntries(strictest.map((option) => [option, true])),
    target: 'es2020',
    module: 'preserve',
    types: [],
    paths: { 'machvive-webmcp/sdk': [join(root, 'js/sdk.ts')], react: [join(root, 'node_modules/@types/react')] },
  };
  repo.write({ 'tsconfig.json': { compilerOptions } });
  const tsc = spawnSync(join(root, 'node_modules/.bin/tsc'), { cwd: repo.folder, encoding: 'utf8' });
  expect(tsc.stdout + tsc.stderr).toBe('');
  expect(tsc.status).toBe(0);
});
