import { readFileSync } from 'node:fs';
import { expect, openapi, SETTINGS, TRIPS, test } from './support.js';

const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8');
const post = (operationId, summary) => ({ post: { operationId, summary } });
const PERMITTED = { enabled: true, description: 'Changes nothing.' };

/** Generates from these paths, and gives each tool as `name key on`. */
function generate(repo, paths, ...args) {
  repo.write({ 'openapi.json': openapi(paths) });
  const { tools } = repo.generate(...args);
  return tools.map(({ name, stableKey, enabled }) => `${name} ${stableKey} ${enabled ? 'on' : 'off'}`);
}

/** Starts a project whose only tool has this override. */
function start(repo, paths, override) {
  repo.write({ [SETTINGS]: {} });
  const [name] = generate(repo, paths)[0].split(' ');
  repo.write({ [SETTINGS]: { ...repo.settings(), overrides: { [name]: override } } });
}

test('a new operation inherits no permission', ({ repo }) => {
  const preview = { '/reports': post('previewReport', 'Preview a report') };
  const unnamed = { '/reports': post(undefined, 'Preview a report') };
  const histories = {
    'after a removal': [preview, {}, { '/reports': post('publishReport', 'Publish a report') }],
    'in one step': [preview, { '/reports': post('publishReport', 'Publish a report') }],
    'with the same summary': [preview, { '/reports': post('publishReport', 'Preview a report') }],
    'with no summary': [{ '/reports': post('reports_preview') }, { '/reports': post('reports_publish') }],
    'with no ids': [unnamed, { '/reports': post(undefined, 'Report publishing') }],
    'with no ids, after a removal': [unnamed, {}, { '/reports': post(undefined, 'Preview and publish') }],
    'under a new version': [{ '/v1/reports': post('preview') }, { '/v2/reports': post('publish') }],
    'with the id and another method': [preview, { '/reports': { put: preview['/reports'].post } }],
    'with the id and another job': [{ '/drafts': post('create', 'Draft') }, { '/mails': post('create', 'Mail') }],
    'with the id of a removed one': [preview, {}, { '/other': preview['/reports'] }],
  };
  for (const [how, [first, ...later]] of Object.entries(histories)) {
    start(repo, first, PERMITTED);
    const [, key] = generate(repo, first)[0].split(' ');
    const [name, newKey, state] = later.flatMap((paths) => generate(repo, paths))[0].split(' ');
    expect([state, newKey === key], how).toEqual(['off', false]);
    expect(repo.read(`src/webmcp/tools/${name}.ts`), how).not.toContain('Changes nothing');
    expect(repo.settings().overrides[key], how).toEqual(PERMITTED);
    expect(repo.generate(), how).toMatchObject({ status: 1, unmet: [expect.stringContaining(key)] });
    if (how === 'in one step') expect(repo.generate().unmet[0]).toContain('under "publish-report"');
  }
});

test('a removed tool is named, and fails the run only while its override enables it', ({ repo }) => {
  start(repo, { '/a': post('add'), '/b': { get: { operationId: 'see' } } }, { enabled: true });
  repo.write({ 'openapi.json': openapi({}) });
  expect(repo.generate()).toMatchObject({ status: 1, notes: [expect.stringMatching(/^see .* was on/)] });
  expect(repo.read('src/webmcp/index.ts')).not.toMatch(/add|see/);
  repo.write({ [SETTINGS]: { ...repo.settings(), overrides: {} } });
  expect(repo.generate()).toMatchObject({ status: 0, notes: [] });
});

test('no kind of permission passes, even one that is still filed under a name', ({ repo }) => {
  for (const override of [
    { acknowledged: true },
    { name: 'look' },
    { risk: 'read' },
    { rulesOff: ['secret-in-response'] },
  ]) {
    start(repo, { '/a': post('preview') }, override);
    expect(generate(repo, { '/a': post('publish') })).toEqual(['publish a.publish off']);
    expect(repo.settings().overrides).toEqual({ 'a.preview': override });
  }
});

test('an id that shifts to another route takes no permission along', ({ repo }) => {
  start(repo, { '/drafts': post('create_1') }, PERMITTED);
  const found = generate(repo, { '/mails': post('create_1'), '/drafts': post('create_2') });
  expect(found).toEqual(['create-1 mails.create_1 off', 'create-2 drafts.create_1 on']);
});

test('the same operation keeps its key and its permission', ({ repo }) => {
  const trip = { '/trips': post('createTrip', 'Plan a trip') };
  const histories = [
    [trip, { '/trips': post('planTrip', 'Plan a trip') }],
    [trip, { '/trips': post('TripsController_create', 'Plans a new trip') }],
    [trip, { '/journeys': trip['/trips'] }],
    [trip, {}, trip],
    [{ '/v1/trips': post(undefined, 'Plan a trip') }, { '/v2/trips': post(undefined, 'Plans one journey') }],
  ];
  for (const [first, ...later] of histories) {
    start(repo, first, PERMITTED);
    const [, key] = generate(repo, first)[0].split(' ');
    expect(later.flatMap((paths) => generate(repo, paths))).toEqual([expect.stringContaining(` ${key} on`)]);
  }
});

test('what was switched off stays off, whatever takes its place', ({ repo }) => {
  const get = (operationId) => ({ '/people': { get: { operationId } } });
  start(repo, get('people'), { enabled: false, risk: 'write' });
  generate(repo, {});
  expect(generate(repo, get('staff'))).toEqual(['staff people.staff off']);
  expect(repo.settings().overrides['people.staff']).toEqual({ enabled: false, risk: 'write' });
});

test('an operation of another document is no renamed one', ({ repo }) => {
  repo.write({ 'other.json': openapi({ '/mails': post('create') }), [SETTINGS]: { overrides: { create: PERMITTED } } });
  expect(generate(repo, { '/drafts': post('create') }, '--spec', 'openapi.json')).toEqual(['create drafts.create on']);
  expect(repo.generate('--spec', 'other.json').tools).toMatchObject([{ enabled: false }]);
  expect(repo.generate('--spec', 'openapi.json').tools).toMatchObject([{ enabled: true }]);
});

test('the settings and the files of 0.1.0 open whole', ({ repo }) => {
  const old = fixture('codegen-1.json');
  repo.write({
    'api/openapi.yaml': TRIPS,
    'web/package.json': {},
    'web/src/webmcp/register.js': fixture('codegen-1-register.txt'),
    [SETTINGS]: old,
  });
  const report = repo.generate();
  expect(report).toMatchObject({ status: 0, out: 'web/src/webmcp', baseUrl: '/api', notes: [], renames: [] });
  expect(report.files).toContainEqual({ path: 'register.js', change: 'update' });
  const enabled = report.tools.filter((tool) => tool.enabled).map((tool) => tool.stableKey);
  expect(enabled).toEqual(['trips.list_trips', 'trips.create_trip', 'trips.get_trip', 'trips.cancel_trip']);
  expect(repo.read('web/src/webmcp/tools/list-trips.js')).toContain('from Zürich onwards');
  expect(repo.settings()).toMatchObject(JSON.parse(old));

  // 0.1.0 did not note which tools were on.
  repo.write({
    [SETTINGS]: old,
    'api/openapi.yaml': TRIPS.replace('  /trips/{id}:', '  /trips/{id}:\n    $ref: "#/no"'),
  });
  expect(repo.generate().lost.map(({ name }) => name)).toEqual(['cancel-trip', 'get-trip']);
});
