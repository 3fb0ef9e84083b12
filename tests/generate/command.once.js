import { appendFileSync, copyFileSync, existsSync, truncateSync, writeFileSync } from 'node:fs';
import { snippets } from '../support/docs.js';
import { expect, openapi, SETTINGS, TRIPS, test } from './support.js';

const get = (operationId, rest = {}) => ({ get: { operationId, summary: `Shows ${operationId}`, ...rest } });
const column = (report, key) => report.tools.map((tool) => tool[key]);
const NEXT = { dependencies: { next: '16', react: '19' } };
const VITE = { dependencies: { react: '19' }, devDependencies: { vite: '7' } };

test('finds the document and the app, and says so', ({ repo }) => {
  repo.write({
    'api/wayfarer.yml': TRIPS,
    'node_modules/other/openapi.yaml': TRIPS,
    'apps/web/package.json': NEXT,
    'apps/web/tsconfig.json': {},
    'apps/web/app/layout.tsx': '',
    'packages/ui/package.json': { ...VITE, peerDependencies: { react: '19' } },
  });
  const { status, stdout } = repo.run('generate');
  expect(status).toBe(0);
  expect(stdout).toContain('api/wayfarer.yml  (the only one found)');
  expect(stdout).toContain('import { WebMcpTools } from "../src/webmcp/register";');
  expect(repo.read('apps/web/src/webmcp/register.ts')).toContain('\n"use client";');
  expect(JSON.stringify(Object.entries(repo.snapshot()).filter(([path]) => path.includes('webmcp/')))).not.toContain(
    '//localhost',
  );
});

test('writes JavaScript and a provider for a plain React app', ({ repo }) => {
  repo.write({ 'openapi.yaml': TRIPS, 'package.json': VITE });
  expect(repo.generate().mount).toContain('import { WebMcpProvider } from "./webmcp/register.js";');
  expect(repo.read('src/webmcp/tools/get-trip.js')).toContain('from "../request.js"');
});

test('lists several candidates and exits 2, unless the settings choose', ({ repo }) => {
  repo.write({
    'api/openapi.yaml': TRIPS,
    'old/swagger.json': {},
    'apps/web/package.json': NEXT,
    'apps/b/package.json': VITE,
  });
  expect(repo.generate()).toMatchObject({ status: 2, error: expect.stringMatching(/api.openapi.yaml\n.*old.swagger/) });
  expect(repo.generate('--spec', 'api/openapi.yaml').error).toMatch(/apps.b\n.*apps.web/);

  repo.write({ [SETTINGS]: snippets('docs/generate.md', 'json')[0] });
  const report = repo.generate();
  expect(report).toMatchObject({ status: 0, out: 'apps/web/src/webmcp', baseUrl: '/api', notes: [] });
  expect(report.excluded).toEqual(['PUT /trips/{id}', 'POST /billing/payments', 'GET /admin/stats']);
  expect(repo.read('apps/web/src/webmcp/index.js')).toContain('cancelTrip,');
  expect(Object.keys(repo.settings().overrides)).toEqual(['trips.list_trips', 'trips.cancel_trip']);
});

test('enables only the reads outside auth and admin routes', ({ repo }) => {
  const cases = [
    ['get /authors', 'read on'],
    ['get /orders/{id}/refund', 'read on'],
    ['get /oauth/authorize', 'read off'],
    ['get /v2/api-keys', 'read off'],
    ['get /admin/users', 'read off'],
    ['get /apps/{id}/keys', 'read off'],
    ['get /firmware/private-keys', 'read off'],
    ['get /swarm/unlockkey', 'read off'],
    ['get /me/recovery-code.json', 'read off'],
    ['get /apps/{id}/env', 'read off'],
    ['get /projects/{id}/variables', 'read off'],
    ['get /weather/variables', 'read on'],
    ['get /translation-keys', 'read on'],
    ['get /monkeys', 'read on'],
    ['get /pins', 'read on'],
    ['get /cache/reset', 'write off'],
    ['post /search', 'write off'],
    ['get /posts/delete/{id}', 'destructive off'],
    ['post /orders/{id}/cancel', 'destructive off'],
    ['post /payments', 'destructive off'],
    ['delete /notes/{id}', 'destructive off'],
  ];
  const paths = cases.map(([route]) => route.split(' ')).map(([method, path]) => [path, { [method]: {} }]);
  repo.write({ 'openapi.json': openapi(Object.fromEntries(paths)) });
  const found = repo.generate().tools.map(({ risk, enabled }) => `${risk} ${enabled ? 'on' : 'off'}`);
  expect(found).toEqual(cases.map(([, expected]) => expected));
});

test('names tools by id, else by route, and reports each rename', ({ repo }) => {
  const names = (paths) => {
    repo.write({ 'openapi.json': openapi(paths) });
    return repo.generate('--dry-run');
  };
  const bare = { get: {} };
  expect(column(names({ '/v1/trips/{id}': bare, '/health': bare }), 'name')).toEqual(['get-v1-trips-id', 'get-health']);
  expect(names({ '/v1/trips/{id}': bare }).renames).toMatchObject([{ from: 'get-v1-trips-id', to: 'get-trips-id' }]);

  const report = names({
    '/a': { ...get('pets'), post: { operationId: 'Pets' } },
    '/b': get('getIt'),
    '/c': get('get_it'),
  });
  expect(column(report, 'name')).toEqual(['pets', 'pets-post', 'get-it', 'get-it-2']);
  expect(report.renames.map(({ to }) => to)).toEqual(['pets-post', 'get-it-2']);
});

test('a stableKey and its override follow the operation, and no newcomer takes them', ({ repo }) => {
  const step = (paths) => {
    repo.write({ 'openapi.json': openapi(paths) });
    return repo.generate().tools.map(({ name, stableKey, enabled }) => `${name} ${stableKey} ${enabled}`);
  };
  repo.write({ [SETTINGS]: { overrides: { one: { enabled: false } } } });
  expect(step({ '/a/{id}': get('one') })).toEqual(['one a.one false']);
  expect(step({ '/a/{key}': get('two') })).toEqual(['two a.one false']);
  expect(step({ '/b': get('two') })).toEqual(['two a.one false']);
  expect(step({ '/new': get('two'), '/b': get('two') })).toEqual(['two-get new.two_get true', 'two a.one false']);
  expect(step({ '/a': get('one') })).toEqual(['one a.one_2 true']);
});

test('gives the same bytes again, and keeps what someone edited', ({ repo }) => {
  repo.write({ 'openapi.json': openapi({ '/a': get('a'), '/b': get('b'), '/c': get('c'), '/d': get('d') }) });
  repo.generate('--out', 'x');
  const first = repo.snapshot();
  expect(new Set(repo.generate('--out', 'x').files.map(({ change }) => change))).toEqual(new Set(['unchanged']));
  expect(repo.snapshot()).toEqual(first);

  appendFileSync(repo.path('x/tools/a.ts'), '// mine\n');
  appendFileSync(repo.path('x/tools/b.ts'), '// mine\n');
  copyFileSync(repo.path('x/tools/c.ts'), repo.path('x/tools/copy.ts'));
  repo.write({ 'x/tools/d.ts': first['x/tools/d.ts'].replaceAll('\n', '\r\n'), 'x/tools/e.ts': '// by hand' });
  repo.write({
    'openapi.json': openapi({
      '/a': get('a', { summary: 'New' }),
      '/d': get('d', { summary: 'Newer' }),
      '/e': get('e'),
    }),
  });
  const changes = repo.generate('--out', 'x', '--force').files.filter(({ path }) => path.startsWith('tools/'));
  expect(changes.map(({ path, change }) => `${path} ${change}`)).toEqual([
    'tools/a.ts outdated',
    'tools/d.ts update',
    'tools/e.ts outdated',
    'tools/b.ts orphaned',
    'tools/c.ts delete',
    'tools/copy.ts orphaned',
  ]);
  expect(repo.read('x/tools/a.ts')).toBe(`${first['x/tools/a.ts']}// mine\n`);
  expect(repo.read('x/tools/e.ts')).toBe('// by hand');
  expect(existsSync(repo.path('x/tools/c.ts'))).toBe(false);
});

test('an audit error switches its tool off, and a dry run writes nothing', ({ repo }) => {
  const user = {
    properties: {
      password: {},
      nextPageToken: {},
      pin: { writeOnly: true },
      boss: { $ref: '#/components/schemas/User' },
    },
  };
  const schema = { properties: { users: { items: { $ref: '#/components/schemas/User' } } } };
  const paths = {
    '/users': {
      ...get('users', { responses: { 200: { content: { 'application/json': { schema } } } } }),
      delete: { summary: 'Drops all' },
    },
    '/health': get('health'),
  };
  repo.write({
    'openapi.json': openapi(paths, { components: { schemas: { User: user } } }),
    [SETTINGS]: { overrides: { 'delete-users': { enabled: true } } },
  });
  const before = repo.snapshot();
  expect(repo.generate('--dry-run').status).toBe(1);
  expect(repo.generate('--dry-run', '--force', '--out', 'x').status).toBe(0);
  expect(repo.snapshot()).toEqual(before);

  // The settings ask for a tool that stays off, so the run fails.
  const report = repo.generate();
  expect(report).toMatchObject({ status: 1, written: true, unmet: [expect.stringContaining('delete-users')] });
  expect(report.findings).toMatchObject([
    { rule: 'secret-in-response', message: 'The response hands the agent secrets: users[].password.' },
    { rule: 'unacknowledged-destructive', tool: 'delete-users' },
  ]);
  expect(column(report, 'enabled')).toEqual([false, false, true]);
  expect(report.tools[0].blocked).toContain('users[].password');
  expect(repo.read('src/webmcp/index.ts')).toContain('tools = [\n  health,\n]');
  const forced = repo.generate('--force');
  expect([forced.status, ...column(forced, 'enabled')]).toEqual([0, true, true, true]);

  repo.write({ [SETTINGS]: {} });
  expect(repo.run('generate')).toMatchObject({ status: 0, stdout: expect.stringContaining('switched 1 tool off') });

  repo.write({ [SETTINGS]: { overrides: { users: { rulesOff: ['secret-in-response'] } } } });
  expect(repo.generate()).toMatchObject({ status: 0, findings: [] });
});

test('corrupt settings are an error, and stay as they are', ({ repo }) => {
  for (const text of [
    '',
    '[]',
    '{"overrides": {',
    '{"safety": {"exlude": []}}',
    '{"version": 2}',
    '{"overrides": {"a": {"enabled": "no"}}}',
  ]) {
    repo.write({ 'openapi.yaml': TRIPS, [SETTINGS]: text });
    expect(repo.generate('--force'), text).toMatchObject({ status: 2, error: expect.stringContaining(SETTINGS) });
    expect(repo.snapshot()).toEqual({ 'openapi.yaml': TRIPS, [SETTINGS]: text });
  }
});

test('follows local and circular references, and lists what it cannot express', ({ repo, api }) => {
  const post = (schema, type = 'application/json') => ({
    post: { requestBody: { required: true, content: { [type]: { schema } } } },
  });
  repo.write({
    'openapi.json': openapi(
      {
        '/tree': { $ref: 'paths/tree.json', get: {} },
        '/remote': post({ $ref: `${api.origin}/schema.json` }),
        '/gone': post({ $ref: '#/components/schemas/Gone' }),
        '/loop': post({ $ref: '#/x-loop' }),
        '/xml': post({ type: 'object' }, 'application/xml'),
        '/trace': { trace: {} },
      },
      { 'x-loop': { $ref: '#/x-loop' } },
    ),
    'paths/tree.json': post({ $ref: '../the node.yaml' }),
    'the node.yaml': 'properties:\n  children: {items: {$ref: "#"}}\n  open: {type: string, enum: [yes, no, 1]}\n',
  });
  const { tools, skipped } = repo.generate();
  expect(tools.map(({ route }) => route)).toEqual(['POST /tree', 'GET /tree']);
  expect(skipped.map(({ route }) => route)).toEqual([
    'POST /remote',
    'POST /gone',
    'POST /loop',
    'POST /xml',
    'TRACE /trace',
  ]);
  expect(skipped[0].reason).toContain('only local');
  expect(repo.read('src/webmcp/tools/post-tree.ts')).toContain('$ref: "#/$defs/the_node"');
  expect(repo.read('src/webmcp/tools/post-tree.ts')).toContain('enum: ["yes", "no", "1"]');
});

test('references that double at each level stay small', ({ repo }) => {
  const level = (n) => ({ $ref: `#/components/schemas/L${n}` });
  const schemas = Object.fromEntries(
    Array.from({ length: 40 }, (_, n) => [`L${n}`, { properties: { a: level(n + 1), b: level(n + 1) } }]),
  );
  const requestBody = { content: { 'application/json': { schema: level(0) } } };
  repo.write({
    'openapi.json': openapi({ '/a': { post: { requestBody } } }, { components: { schemas: { ...schemas, L40: {} } } }),
  });
  expect(repo.generate().skipped).toEqual([]);
  expect(repo.read('src/webmcp/tools/post-a.ts').length).toBeLessThan(64 * 1024);
});

test('refuses what is too large, expands too far or is no document', ({ repo }) => {
  const aliases = Array.from({ length: 12 }, (_, n) => `x-${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join(
    '\n',
  );
  repo.write({
    'laughs.yaml': `${TRIPS}x-0: &a0 ${'ha'.repeat(50_000)}\n${aliases}`,
    'deep.json': '['.repeat(10_000),
    'other.json': { name: 'x' },
    'future.json': { openapi: '4.0.0' },
  });
  writeFileSync(repo.path('large.json'), '');
  truncateSync(repo.path('large.json'), 129 * 2 ** 20);
  const causes = {
    'laughs.yaml': 'within the limits',
    'deep.json': 'recursion',
    'other.json': '"openapi"',
    'future.json': '4.0.0',
    'large.json': '128 MB',
  };
  for (const [file, cause] of Object.entries(causes)) {
    expect(repo.generate('--spec', file)).toMatchObject({ status: 2, error: expect.stringContaining(cause) });
  }
});

test('a keyword in another case means the same, and an unknown one is reported', ({ repo }) => {
  const taking = (param) => ({ parameters: [{ name: 'q', schema: {}, ...param }] });
  const paths = {
    '/a': get('a', taking({ in: ' Query', style: 'pipe-delimited', required: 'true' })),
    '/b': get('b', taking({ in: 'query', style: 'zigzag' })),
  };
  repo.write({ 'openapi.json': `\uFEFF${JSON.stringify(openapi(paths))}` });
  expect(repo.generate().skipped).toEqual([{ route: 'GET /b', reason: expect.stringContaining('"zigzag"') }]);
  expect(repo.read('src/webmcp/tools/a.ts')).toMatch(/in: "query", style: "pipeDelimited".*required: \["q"\]/s);
});

test('a number that is written as text is still that number, and other text is kept', ({ repo }) => {
  const schema = {
    type: 'integer',
    minimum: '1',
    exclusiveMinimum: true,
    maximum: '50',
    multipleOf: 'n/a',
    default: '20',
    enum: ['20', '50'],
  };
  repo.write({ 'openapi.json': openapi({ '/a': get('a', { parameters: [{ name: 'q', in: 'query', schema }] }) }) });
  repo.generate();
  const source = repo.read('src/webmcp/tools/a.ts');
  for (const part of ['exclusiveMinimum: 1', 'maximum: 50', 'default: 20', 'enum: [20, 50]', '"x-multipleOf": "n/a"'])
    expect(source).toContain(part);
});
