import { expect, json, openapi, posting, ref, test } from './tools.js';

const answering = (operationId, response, rest) => ({ get: { operationId, responses: { 200: response }, ...rest } });

test('an answer has its status, the headers that matter, and its text in any charset', async ({ load, call, api }) => {
  const headers = { 'X-Total-Count': {}, 'X-Api-Key': {} };
  await load(openapi({ '/a': answering('a', { headers }) }));
  const answer = async (status, headers, body) => {
    api.answer = (response) => response.writeHead(status, headers).end(body);
    const { isError, text } = await call('a');
    expect(isError).toBe(status >= 300);
    return JSON.parse(text);
  };
  const typed = (type) => ({ 'content-type': type });
  const latin = (text) => Buffer.from(text, 'latin1');
  const paging = { link: '</a?page=2>; rel="next"', 'x-total-count': '7' };

  expect(await answer(201, { location: '/a/1' })).toEqual({ status: 201, headers: { location: '/a/1' } });
  expect(await answer(200, { ...paging, 'x-api-key': 'k' }, '[]')).toEqual({ status: 200, headers: paging, body: [] });
  expect(await answer(429, { 'retry-after': '9' })).toMatchObject({ status: 429, headers: { 'retry-after': '9' } });
  expect((await answer(422, typed('application/problem+json'), '{"detail":"No"}')).body).toEqual({ detail: 'No' });
  expect((await answer(200, typed('text/plain; charset=ISO-8859-1'), latin('café'))).body).toBe('café');
  expect((await answer(400, typed('application/json;charset="latin1"'), latin('["café"]'))).body).toEqual(['café']);
  expect((await answer(200, typed('text/plain; charset=utf8mb4'), 'café')).body).toBe('café');
  expect((await answer(200, typed('application/json'), '1},"status":{')).body).toBe('1},"status":{');
  expect((await answer(500, typed('text/html'), 'x'.repeat(9000))).body).toHaveLength(2001);
  expect(await answer(200, typed('image/png'), 'ab')).toEqual({ status: 200, contentType: 'image/png', bytes: 2 });

  api.answer = (response) => {
    api.answer = (next) => next.end();
    response.writeHead(303, { location: '/orders/7' }).end();
  };
  expect(JSON.parse((await call('a')).text)).toEqual({ status: 200, redirectedTo: `${api.origin}/orders/7` });
});

test('outputSchema describes the answer, and stays small', async ({ load, call, takes, page, api }) => {
  const fields = (count, field) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`f${n}`, field]));
  const schemas = {
    User: {
      required: ['id', 'pin'],
      properties: {
        id: { type: 'integer', readOnly: true },
        pin: { writeOnly: true },
        nick: { type: 'string', nullable: true },
        boss: ref('User'),
      },
    },
    Wide: { properties: fields(30, { type: 'object', properties: fields(30, { type: 'string' }) }) },
  };
  const paths = {
    '/users': answering('users', { content: json({ type: 'array', items: ref('User') }) }),
    '/wide': answering('wide', { content: json(ref('Wide')) }),
    '/text': answering('text', { content: { 'text/csv': { schema: { type: 'string' } } } }),
    '/broken': answering('broken', { content: json(ref('Gone')) }),
  };
  await load(openapi(paths, { components: { schemas } }));
  api.answer = (response) => response.end('[{"id":1,"nick":null,"boss":{"id":2}}]');
  expect(await takes('users', JSON.parse((await call('users')).text), 'outputSchema')).toBe(true);
  expect(await takes('users', { status: 200, body: [{ nick: 'x' }] }, 'outputSchema')).toBe(false);
  const bodies = await page.evaluate(() =>
    ['wide', 'text', 'broken'].map((name) => tools[name].outputSchema?.properties.body),
  );
  expect(bodies).toEqual([{ properties: fields(30, { type: 'object' }) }, undefined, undefined]);
});

test("keys and tokens are reported, come from the page, and stay out of the agent's sight", async ({
  load,
  call,
  sent,
  repo,
  page,
  api,
}) => {
  const securitySchemes = {
    key: { type: 'apiKey', in: 'header', name: 'X-Key' },
    inQuery: { type: 'apiKey', in: 'query', name: 'api_key' },
    user: { type: 'http', scheme: 'basic' },
    oauth: { type: 'oauth2', flows: {} },
  };
  const get = (operationId, security, ...parameters) => ({ get: { operationId, security, parameters } });
  const paths = {
    '/a': get('a', undefined, { name: 'x-key', in: 'header', required: true, schema: {} }),
    '/b': get('b', [{ inQuery: [] }], { name: 'filter', in: 'query', schema: {} }),
    '/c': get('c', [{ user: [] }]),
    '/d': get('d', [{ user: [] }, { oauth: [] }]),
    '/e': get('e', [], { name: 'Authorization', in: 'header', required: true }),
    '/open': get('open', []),
  };
  const { report } = await load(openapi(paths, { security: [{ key: [] }], components: { securitySchemes } }));
  expect(report.credentials.map(({ scheme, tools }) => `${scheme} ${tools}`)).toEqual([
    'key a',
    'inQuery b',
    'user c,d,e',
    'oauth d,e',
  ]);
  expect(repo.run('generate').stdout).toContain('key  (header X-Key): 1 tool, 1 enabled');
  expect(await page.evaluate(() => tools.a.inputSchema.properties)).toEqual({});

  const usual = api.answer;
  api.answer = (response) => response.writeHead(401).end();
  expect((await call('a')).text).toContain('no auth for key');
  api.answer = usual;

  await page.evaluate(() => configure({ auth: { key: async () => 'k', inQuery: 'long secret', oauth: 't' } }));
  expect((await sent('a')).headers['x-key']).toBe('k');
  expect((await sent('b', { filter: { api_key: 'mine' } })).url).toBe('/api/b?api_key=long%20secret');
  expect((await sent('d')).headers.authorization).toBe('Bearer t');
  expect((await sent('e')).headers.authorization).toBe('Bearer t');
  expect(Object.keys((await sent('open')).headers).filter((name) => /key|auth/.test(name))).toEqual([]);

  api.answer = (response) => response.writeHead(200, { link: `<${api.requests.at(-1).url}>` }).end('Hi, long secret');
  expect(JSON.parse((await call('b')).text)).toMatchObject({
    headers: { link: '</api/b?api_key=[hidden]>' },
    body: 'Hi, [hidden]',
  });

  await page.evaluate(() => configure({ auth: { user: 'zoë:pw' } }));
  expect((await sent('c')).headers.authorization).toBe(`Basic ${Buffer.from('zoë:pw').toString('base64')}`);
});

test('an API that allows any origin can be read and written, and no write goes twice', async ({
  load,
  call,
  refusal,
  page,
  api,
}) => {
  const components = { securitySchemes: { key: { type: 'apiKey', in: 'query', name: 'key' } } };
  const paths = {
    '/read': { get: { operationId: 'read' } },
    '/write': { post: { operationId: 'write' } },
    '/keyed': posting('keyed', json({}), { security: [{ key: [] }] }),
  };
  await load(openapi(paths, { components }));
  api.answer = (response) => response.setHeader('access-control-allow-origin', '*').end('Open');
  const open = { status: 200, note: expect.stringContaining('without cookies'), body: 'Open' };
  const writes = () => api.requests.filter(({ url }) => url === '/api/write').map(({ method }) => method);
  for (const name of ['read', 'write']) expect(JSON.parse((await call(name)).text)).toEqual(open);
  expect(writes()).toEqual(['POST']);
  await page.evaluate(() => configure({ auth: { key: 'k' } }));
  expect(await call('keyed', { body: 1 })).toMatchObject({ isError: false });

  api.answer = (response) => response.setHeader('access-control-allow-origin', 'null').end();
  expect(await refusal('write')).toContain('may or may not have taken effect');
  expect(writes()).toEqual(['POST', 'POST']);
});

test('a first write needs no cookies if `headers` gives its documented key', async ({ load, call, page, api }) => {
  const components = { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } };
  await load(openapi({ '/write': { post: { operationId: 'write', security: [{ token: [] }] } } }, { components }));
  await page.evaluate(() => configure({ headers: () => ({ authorization: 'Bearer ours' }) }));
  api.answer = (response) => response.setHeader('access-control-allow-origin', '*').end('Open');
  expect(JSON.parse((await call('write')).text)).toMatchObject({ status: 200, body: 'Open' });
  expect(api.requests.map(({ method }) => method)).toEqual(['POST']);
});

test('a write keeps its cookies where the API takes them', async ({ load, sent, page, api }) => {
  await load(openapi({ '/write': { post: { operationId: 'write' } } }));
  await page.context().addCookies([{ name: 'session', value: 'ours', url: api.origin }]);
  for (const _ of [1, 2]) expect((await sent('write')).headers.cookie).toBe('session=ours');
  expect(api.requests.map(({ method }) => method)).toEqual(['POST', 'POST']);
});

test("a local page asks before it writes to the document's server", async ({ load, call, refusal, page }) => {
  const paths = { '/trips': { get: { operationId: 'read' }, post: { operationId: 'write' } } };
  const start = async (settings) => {
    await load(openapi(paths, { servers: [{ url: 'https://api.example.com' }] }), settings);
    await page.evaluate(() => {
      Object.assign(window, { asked: [], methods: [], agrees: false });
      const fetch = async (_, { method }) => methods.push(method) && new Response('Done');
      configure({ fetch, credentials: 'omit', confirm: (question) => asked.push(question) && agrees });
    });
  };
  const history = () => page.evaluate(() => [asked.length, ...methods]);
  await start({});
  await call('read');
  expect(await refusal('write')).toMatch(/nothing was sent.*changes data at api.example.com.*baseUrl/);
  expect(await history()).toEqual([1, 'GET']);
  await page.evaluate(() => Object.assign(window, { agrees: true }) && call('write', {}));
  await page.evaluate(() => configure({ baseUrl: (documented) => documented }));
  await call('write');
  expect(await history()).toEqual([2, 'GET', 'POST', 'POST']);

  await start({ baseUrl: 'https://api.example.com' });
  await call('write');
  expect(await history()).toEqual([0, 'POST']);
});

test('a short key is hidden where a link repeats it', async ({ load, call, page, api }) => {
  const components = { securitySchemes: { key: { type: 'apiKey', in: 'query', name: 'key' } } };
  await load(openapi({ '/a': { get: { operationId: 'a', security: [{ key: [] }] } } }, { components }));
  await page.evaluate(() => configure({ auth: { key: 'tea' } }));
  api.answer = (response) => response.setHeader('link', '</a?page=2&key=tea>').end('tea at /a?key=tea&b ?key=teas');
  expect(JSON.parse((await call('a')).text)).toMatchObject({
    headers: { link: '</a?page=2&key=[hidden]>' },
    body: 'tea at /a?key=[hidden]&b ?key=teas',
  });
});

test("a token from the page's own headers is hidden where an answer repeats it", async ({ load, call, page, api }) => {
  await load(openapi({ '/a': { get: { operationId: 'a' } } }));
  await page.evaluate(() =>
    configure({ headers: () => ({ Authorization: 'Bearer lemon-Ao7-tree', 'X-Tenant': 'greenhouse' }) }),
  );
  api.answer = (response) => response.writeHead(401).end('lemon-Ao7-tree has expired at greenhouse');
  expect(JSON.parse((await call('a')).text).body).toBe('[hidden] has expired at greenhouse');
});

test('an Authorization param without a scheme is configured too', async ({ load, sent, page }) => {
  await load(openapi({ '/a': { get: { operationId: 'a', parameters: [{ name: 'Authorization', in: 'header' }] } } }));
  await page.evaluate(() => configure({ auth: { Authorization: 'Token x' } }));
  expect((await sent('a')).headers.authorization).toBe('Token x');
});
