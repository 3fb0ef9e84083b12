import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/fixtures.js';
import { expect, openapi, SETTINGS, TRIPS, test } from './support.js';

const get = (operationId, rest = {}) => ({ get: { operationId, summary: `Shows ${operationId}`, ...rest } });
const TWO = openapi({ '/a': get('alpha'), '/b': get('beta'), '/c': { post: { operationId: 'gamma', summary: 'C' } } });
const enabled = (report) => report.tools.filter((tool) => tool.enabled).map((tool) => tool.name);
const set = (repo, fields) => repo.write({ [SETTINGS]: { ...repo.settings(), ...fields } });
const edit = (repo, file, from, to) => repo.write({ [file]: repo.read(file).replaceAll(from, to) });

test('remembers --spec, --out and --language, so that a bare run writes no second copy', ({ repo }) => {
  repo.write({ 'one.json': TWO, 'openapi.yaml': TRIPS });
  repo.generate('--spec', repo.path('one.json'), '--out', './lib/../agent/', '--language', 'js');
  expect(repo.settings()).toMatchObject({ spec: 'one.json', out: 'agent', language: 'javascript' });
  set(repo, { overrides: { alpha: { enabled: false } } });
  expect(repo.generate()).toMatchObject({ status: 0, spec: 'one.json', out: 'agent' });
  expect(repo.read('agent/index.js')).not.toContain('alpha');
  expect(existsSync(repo.path('src'))).toBe(false);

  rmSync(repo.path('agent'), { recursive: true });
  expect(repo.generate()).toMatchObject({ status: 0, out: 'agent', language: 'javascript' });
  expect(repo.generate('--spec', 'typo.json', '--out', 'typo').status).toBe(2);
  expect(repo.generate('--out', 'moved').notes).toEqual([expect.stringMatching(/^agent holds generated tools too/)]);
  expect(repo.settings()).toMatchObject({ spec: 'one.json', out: 'moved' });
});

test('finds an earlier output that the settings do not name, and asks if there are two', ({ repo }) => {
  repo.write({ 'openapi.json': TWO });
  repo.generate('--out', 'agent', '--language', 'js');
  set(repo, { out: undefined, language: undefined });
  expect(repo.generate()).toMatchObject({ out: 'agent', language: 'javascript' });
  repo.generate('--out', 'src/webmcp');
  set(repo, { out: undefined });
  expect(repo.generate()).toMatchObject({ status: 2, error: expect.stringMatching(/agent\n.*src.webmcp/) });
});

test('"*" switches every tool off, and a switch that has no effect fails', ({ repo }) => {
  repo.write({ 'openapi.json': TWO, [SETTINGS]: { overrides: { '*': { enabled: false }, beta: { enabled: true } } } });
  expect(enabled(repo.generate())).toEqual(['beta']);
  const idle = [
    { '*': { enabled: true } },
    { '*': { risk: 'read' } },
    { '*': { acknowledged: true } },
    { '*': { description: 'All' } },
    { alfa: { enabled: false } },
    { 'al*': { risk: 'write' } },
  ];
  for (const overrides of idle) {
    set(repo, { overrides });
    const report = repo.generate();
    expect(report).toMatchObject({ status: 1, unmet: [expect.stringContaining(`"${Object.keys(overrides)}"`)] });
    expect(enabled(report)).toEqual(['alpha', 'beta']);
  }
});

test('an override sets the risk, and with it the annotations, the question and the default', ({ repo }) => {
  const paths = { '/a': get('alpha'), '/b': { post: { operationId: 'deleteCheck', summary: 'Deletes nothing' } } };
  const overrides = { alpha: { risk: 'destructive' }, 'delete-check': { risk: 'read' } };
  repo.write({ 'openapi.json': openapi(paths), [SETTINGS]: { overrides } });
  expect(repo.generate()).toMatchObject({
    status: 0,
    tools: [
      { risk: 'destructive', enabled: false },
      { risk: 'read', enabled: true },
    ],
  });
  expect(repo.read('src/webmcp/tools/alpha.ts')).toMatch(/confirm: "Shows alpha".*consequentialHint: true/s);
  expect(repo.read('src/webmcp/tools/delete-check.ts')).toContain('readOnlyHint: true');
  expect(repo.read('src/webmcp/tools/delete-check.ts')).not.toMatch(/confirm|consequential/);

  repo.write({
    'openapi.json': openapi({ '/c': { delete: paths['/b'].post } }),
    [SETTINGS]: { overrides: { 'delete-check': { risk: 'read' } } },
  });
  expect(repo.generate().tools).toMatchObject([
    { enabled: false, blocked: expect.stringContaining('DELETE /c deletes') },
  ]);
});

test('an override renames a tool, which keeps its key and its file', ({ repo }) => {
  const alpha = 'src/webmcp/tools/alpha.ts';
  const overrides = { alpha: { name: 'show.first' }, 'show.first': { description: 'Shows the first.' } };
  repo.write({ 'openapi.json': TWO, [SETTINGS]: { overrides } });
  for (const _ of ['filed under names', 'filed under the key']) {
    const report = repo.generate();
    expect(report).toMatchObject({ status: 0, notes: [], renames: [] });
    expect(report.tools[0]).toMatchObject({ name: 'show.first', stableKey: 'a.alpha', enabled: true });
    expect(repo.read(alpha)).toMatch(/name: "show.first".*Shows the first/s);
  }
  for (const name of ['beta', 'no spaces', '']) {
    set(repo, { overrides: { alpha: { name } } });
    const report = repo.generate();
    expect(report).toMatchObject({ status: 1, unmet: [expect.stringContaining(`cannot be named "${name}"`)] });
    expect(enabled(report)).toEqual(['alpha', 'beta']);
  }
  appendFileSync(repo.path(alpha), '// mine\n');
  set(repo, { overrides: { alpha: { name: 'first' } } });
  expect(repo.generate()).toMatchObject({ status: 1, unmet: [expect.stringContaining('not have the name "first"')] });
});

test('the report on a large document groups what repeats', ({ repo }) => {
  const responses = { 200: { content: { 'application/json': { schema: { properties: { password: {} } } } } } };
  const paths = Array.from({ length: 100 }, (_, n) => [`/v1/${n}`, { get: n % 2 ? { responses } : {}, trace: {} }]);
  repo.write({ 'openapi.json': openapi(Object.fromEntries(paths)) });
  const { stdout } = repo.run('generate');
  expect(stdout).toContain('secret-in-response  50 errors in get-1, get-3, get-5 and 47 more');
  expect(stdout).toContain('TRACE /v1/0, TRACE /v1/1, TRACE /v1/2 and 97 more: ');
  expect(stdout.split('\n').length).toBeLessThan(60);
  expect(repo.run('generate', '--verbose').stdout).toContain('TRACE /v1/99: ');
});

test('a read that takes a secret is off, and a name that only sounds secret changes nothing', ({ repo }) => {
  const taking = (name, required) => ({ parameters: [{ name, in: 'query', required, schema: { type: 'string' } }] });
  const properties = { cookie_lifetime: { type: 'integer' }, passwordLastUpdated: { type: 'string' } };
  const responses = { 200: { content: { 'application/json': { schema: { properties } } } } };
  const paths = {
    '/a': get('a', taking('password', false)),
    '/b': get('b', { ...taking('pageToken', true), responses }),
  };
  repo.write({ 'openapi.json': openapi(paths) });
  expect(repo.generate()).toMatchObject({
    errors: 0,
    tools: [{ enabled: false, caution: 'takes a secret' }, { enabled: true }],
  });
});

test("a secret that only an example or its object's name shows switches its tool off", ({ repo }) => {
  const json = (media) => ({ content: { 'application/json': media } });
  const text = { type: 'string' };
  const answers = [
    json({ example: { apps: [{ client_secret: 'x' }] } }),
    json({ examples: { one: { value: '[{"password": "x"}]' } } }),
    json({ schema: { example: { apiKey: 'x' } } }),
    { examples: { 'application/json': { access_token: 'x' } } },
    json({ schema: { properties: { apiKey: { properties: { name: text, value: text } } } } }),
    json({ schema: { properties: { token: { properties: { expiresAt: text } } } } }),
    json({ example: { password: '', has_password: true, nextPageToken: 'x' } }),
  ];
  const paths = answers.map((answer, n) => [`/${n}`, get(`tool${n}`, { responses: { 200: answer } })]);
  repo.write({ 'openapi.json': openapi(Object.fromEntries(paths)) });
  const fields = repo.generate().tools.map(({ blocked }) => blocked?.split(': ')[1]);
  expect(fields).toEqual([
    'apps[].client_secret.',
    '[].password.',
    'apiKey.',
    'access_token.',
    'apiKey.value.',
    undefined,
    undefined,
  ]);
});

test('a reference that breaks in a response switches no tool on, and none off', ({ repo }) => {
  const gone = { $ref: '#/gone' };
  const generate = (secretive, plain) => {
    const paths = { '/a': get('a', { responses: { 200: secretive } }), '/b': get('b', { responses: { 200: plain } }) };
    repo.write({ 'openapi.json': openapi(paths) });
    return enabled(repo.generate());
  };
  const json = (schema) => ({ content: { 'application/json': { schema } } });
  expect(generate(json({ properties: { password: {} } }), {})).toEqual(['b']);
  for (const broken of [gone, json(gone), json({ items: gone })]) expect(generate(broken, broken)).toEqual(['b']);
});

test("a blank description is the document's, and a faulty one fails", ({ repo }) => {
  const overrides = { alpha: { description: ' ' }, beta: { description: 'Shows\u202Ebeta' } };
  repo.write({ 'openapi.json': TWO, [SETTINGS]: { overrides } });
  expect(repo.generate()).toMatchObject({ status: 1, unmet: [expect.stringMatching(/^beta .*U\+202E/)] });
  expect(repo.read('src/webmcp/tools/alpha.ts')).toContain('description: "Shows alpha"');
});

test('fails while an edited index keeps a switch from taking effect', ({ repo }) => {
  const index = 'src/webmcp/index.ts';
  repo.write({ 'openapi.json': TWO });
  repo.generate();
  appendFileSync(repo.path(index), '// import { gamma } from "./tools/gamma"; gamma\n');
  expect(repo.generate().status).toBe(0);

  set(repo, { overrides: { alpha: { enabled: false }, gamma: { enabled: true } }, safety: { exclude: ['/b'] } });
  expect(repo.generate('--force')).toMatchObject({
    status: 1,
    unmet: ['still lists alpha', 'still lists beta', 'does not list gamma'].map((text) =>
      expect.stringContaining(text),
    ),
  });
  const { status, stdout } = repo.run('generate');
  expect([status, stdout.includes('Done')]).toEqual([1, false]);

  edit(repo, index, '  alpha,\n', '');
  edit(repo, index, 'beta', 'gamma');
  expect(repo.generate()).toMatchObject({ status: 0, unmet: [] });
});

test('fails while an edited file keeps a description, a risk or the base URL from taking effect', ({ repo }) => {
  const alpha = 'src/webmcp/tools/alpha.ts';
  repo.write({ 'openapi.json': TWO });
  repo.generate();
  edit(repo, alpha, 'description: "Shows alpha"', 'description: "Shows alpha, and more"');
  for (const file of ['tools/gamma.ts', 'request.ts']) appendFileSync(repo.path(`src/webmcp/${file}`), '// mine\n');
  set(repo, { overrides: { gamma: { description: 'It is off.' } } });
  expect(repo.generate().status).toBe(0);

  const overrides = { alpha: { description: "It's new", risk: 'destructive', enabled: true, acknowledged: true } };
  set(repo, { overrides, baseUrl: '/new-base' });
  const unmet = [/^request.*new-base/, /^tools.alpha.*It's new/, /^tools.alpha.*destructive/];
  expect(repo.generate()).toMatchObject({ status: 1, unmet: unmet.map((text) => expect.stringMatching(text)) });

  edit(repo, alpha, '"Shows alpha, and more"', "'It\\'s new'");
  expect(repo.generate().unmet).toHaveLength(2);
  for (const file of [alpha, 'src/webmcp/request.ts']) rmSync(repo.path(file));
  expect(repo.generate().status).toBe(0);
});

test('fails and writes nothing while a broken reference takes an enabled tool away', ({ repo }) => {
  const gone = { $ref: '#/components/gone' };
  repo.write({ 'openapi.json': TWO });
  repo.generate();
  for (const broken of [gone, { get: gone }, get('alpha', { parameters: [gone] })]) {
    repo.write({ 'openapi.json': openapi({ ...TWO.paths, '/a': broken }) });
    const before = repo.snapshot();
    const lost = [{ name: 'alpha', reason: expect.stringContaining('gone') }];
    expect(repo.generate()).toMatchObject({ status: 1, written: false, lost });
    expect(repo.snapshot()).toEqual(before);
  }
  for (const way of [{ overrides: { alpha: { enabled: false } } }, { safety: { exclude: ['/a'] } }]) {
    set(repo, { overrides: {}, safety: {}, ...way });
    expect(repo.generate('--dry-run').status).toBe(0);
  }
  set(repo, { safety: {} });
  expect([repo.generate('--force').status, repo.generate().status]).toEqual([0, 0]);

  // A tool that is off is only reported as skipped.
  repo.write({ 'openapi.json': openapi({ ...TWO.paths, '/c': gone }) });
  const report = repo.generate();
  expect([report.status, report.tools[0].stableKey, report.skipped.length]).toEqual([0, 'a.alpha', 1]);
});

test("a formatter's changes are no edits, and a comma in a description is one", ({ repo }) => {
  const formatter = {
    quoteStyle: 'single',
    semicolons: 'asNeeded',
    arrowParentheses: 'asNeeded',
    trailingCommas: 'none',
  };
  repo.write({ 'openapi.yaml': TRIPS, 'biome.json': { formatter: { lineWidth: 60 }, javascript: { formatter } } });
  repo.generate();
  const format = spawnSync(join(root, 'node_modules/.bin/biome'), ['format', '--write', 'src'], { cwd: repo.folder });
  expect(format.status).toBe(0);
  expect(repo.read('src/webmcp/index.ts')).toContain("'./tools/");
  const changed = () => repo.generate().files.filter(({ change }) => change !== 'unchanged');
  expect(changed()).toEqual([]);

  edit(repo, 'src/webmcp/tools/get-trip.ts', 'one trip with', 'one trip, with');
  set(repo, { overrides: { 'list-trips': { enabled: false } } });
  expect(changed()).toEqual([
    { path: 'tools/get-trip.ts', change: 'edited' },
    { path: 'index.ts', change: 'update' },
  ]);
});
