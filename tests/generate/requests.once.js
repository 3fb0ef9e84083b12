import { snippets } from '../support/docs.js';
import { expect, formOf, json, openapi, posting, ref, TRIPS, test } from './tools.js';

test('params follow the style table of the specification', async ({ load, sent }) => {
  const values = ['blue', ['blue', 'black'], { R: 100, G: 200 }];
  const table = [
    ['path', 'simple', false, 'blue', 'blue,black', 'R,100,G,200'],
    ['path', 'simple', true, 'blue', 'blue,black', 'R=100,G=200'],
    ['path', 'label', false, '.blue', '.blue,black', '.R,100,G,200'],
    ['path', 'label', true, '.blue', '.blue.black', '.R=100.G=200'],
    ['path', 'matrix', false, ';color=blue', ';color=blue,black', ';color=R,100,G,200'],
    ['path', 'matrix', true, ';color=blue', ';color=blue;color=black', ';R=100;G=200'],
    ['query', 'form', false, '?color=blue', '?color=blue,black', '?color=R,100,G,200'],
    ['query', undefined, undefined, '?color=blue', '?color=blue&color=black', '?R=100&G=200'],
    ['query', 'spaceDelimited', false, '?color=blue', '?color=blue%20black', '?color=R%20100%20G%20200'],
    ['query', 'pipeDelimited', undefined, '?color=blue', '?color=blue%7Cblack', '?color=R%7C100%7CG%7C200'],
    ['query', 'deepObject', true, '?color=blue', '?color=blue&color=black', '?color%5BR%5D=100&color%5BG%5D=200'],
    ['header', undefined, undefined, 'blue', 'blue,black', 'R,100,G,200'],
    ['header', 'simple', true, 'blue', 'blue,black', 'R=100,G=200'],
  ];
  const paths = table.map(([place, style, explode], row) => [
    `/${row}/${place === 'path' ? '{color}' : ''}`,
    { get: { operationId: `row${row}`, parameters: [{ name: 'color', in: place, style, explode, schema: {} }] } },
  ]);
  await load(openapi(Object.fromEntries(paths)));
  for (const [row, [place, style, , ...expected]] of table.entries()) {
    const found = [];
    for (const color of values) {
      const { url, headers } = await sent(`row${row}`, { color });
      found.push(place === 'header' ? headers.color : url.slice(`/api/${row}/`.length));
    }
    expect(found, `${place} ${style}`).toEqual(expected);
  }
});

test('values are escaped, and never lead to another route', async ({ load, sent, refusal, api }) => {
  const parameters = [
    { name: 'id', in: 'query', explode: false, schema: {} },
    { name: 'raw', in: 'query', allowReserved: true, schema: {} },
    { name: 'where', in: 'query', content: { 'application/json': { schema: {} } } },
    { name: 'constructor', in: 'query', schema: {} },
  ];
  await load(openapi({ '/files/{id}/meta': { get: { operationId: 'meta', parameters } } }));
  const url = async (input) => (await sent('meta', input)).url;
  expect(await url({ id: 'a/b?c#d é$&' })).toBe('/api/files/a%2Fb%3Fc%23d%20%C3%A9%24%26/meta');
  expect(await url({ id: 0, query_id: ['a,b', 'c&d=+'] })).toBe('/api/files/0/meta?id=a%2Cb,c%26d%3D%2B');
  expect(await url({ id: 1, query_id: false, raw: null })).toBe('/api/files/1/meta?id=false');
  expect(await url({ id: 1, raw: 'a/b:c&d#e%2F%' })).toBe('/api/files/1/meta?raw=a/b:c%26d%23e%2F%25');
  expect(await url({ id: 1, where: { a: 1 } })).toBe('/api/files/1/meta?where=%7B%22a%22%3A1%7D');
  for (const id of ['..', '.', '', undefined]) expect(await refusal('meta', { id })).toContain('cannot be');
  expect(api.requests).toHaveLength(5);
});

test('bodies go as JSON, forms, multipart, text and bytes', async ({ load, sent }) => {
  const fields = { properties: { id: {}, tags: {}, meta: {} } };
  const upload = { properties: { ...fields.properties, photo: { type: 'string', format: 'binary' } } };
  await load(
    openapi({
      '/json': posting('json', { 'application/xml': { schema: fields }, 'application/json': { schema: fields } }),
      '/shared/{id}': posting('shared', { 'application/merge-patch+json': { schema: fields } }),
      '/form': posting('form', { 'application/x-www-form-urlencoded': { schema: fields } }),
      '/deep': posting('deep', {
        'application/x-www-form-urlencoded': {
          schema: fields,
          encoding: { meta: { style: 'deepObject' }, tags: { explode: false } },
        },
      }),
      '/parts': posting('parts', {
        'multipart/form-data': { schema: upload, encoding: { photo: { contentType: 'image/png' } } },
      }),
      '/text': posting('text', { 'text/csv': {} }),
      '/bytes': posting('bytes', { 'application/octet-stream': {} }),
    }),
  );
  const input = { id: 'a b', tags: [1, 2], meta: { k: true } };
  const typed = async (name, input) => {
    const { url, headers, body } = await sent(name, input);
    return [url, headers['content-type'], body];
  };
  expect(await typed('json', { id: null })).toEqual(['/api/json', 'application/json', '{"id":null}']);
  expect(await typed('shared', { id: 1, body: { id: 2 } })).toEqual([
    '/api/shared/1',
    'application/merge-patch+json',
    '{"id":2}',
  ]);
  expect(await typed('form', input)).toEqual([
    '/api/form',
    'application/x-www-form-urlencoded',
    'id=a%20b&tags=1&tags=2&meta=%7B%22k%22%3Atrue%7D',
  ]);
  expect((await sent('deep', input)).body).toBe('id=a%20b&tags=1,2&meta%5Bk%5D=true');
  expect(await typed('text', { body: 'a,b' })).toEqual(['/api/text', 'text/csv', 'a,b']);
  expect((await sent('bytes', { body: 'AP8=' })).body).toBe('\x00\xff');

  const [, type, body] = await typed('parts', { ...input, photo: 'AP8=' });
  const form = await formOf({ body, headers: { 'content-type': type } });
  expect([form.get('id'), form.getAll('tags'), form.get('meta')]).toEqual(['a b', ['1', '2'], '{"k":true}']);
  expect([form.get('photo').type, ...new Uint8Array(await form.get('photo').arrayBuffer())]).toEqual([
    'image/png',
    0,
    255,
  ]);
  expect(body).toContain('name="meta"\r\nContent-Type: application/json\r\n');
});

test('Swagger 2 collections, forms and base paths', async ({ load, sent, api }) => {
  const list = (name, place, collectionFormat) => ({ name, in: place, type: 'array', items: {}, collectionFormat });
  const parameters = [
    list('a', 'query'),
    list('b', 'query', 'multi'),
    list('c', 'query', 'tsv'),
    list('d', 'formData', 'pipes'),
  ];
  await load({ swagger: '2.0', paths: { '/x': { post: { operationId: 'x', parameters } } } }, { baseUrl: api.origin });
  const two = [1, 2];
  expect(await sent('x', { a: two, b: two, c: two, d: two })).toMatchObject({
    url: '/x?a=1,2&b=1&b=2&c=1%092',
    body: 'd=1%7C2',
  });
});

test("a localhost server becomes the page's origin, and the manual's options apply", async ({ load, call, page }) => {
  const site = await load(TRIPS, {});
  site.add('/api/trips', '{"content":[12345678901234567890]}', { 'content-type': 'application/json' });
  expect((await call('list-trips')).text).toBe('{"status":200,"body":{"content":[12345678901234567890]}}');

  await page.evaluate(() => sessionStorage.setItem('token', 'mine'));
  site.add('/configure.js', snippets('docs/requests.md', 'js')[0]);
  await page.evaluate(() => import('/configure.js').then(() => {}));
  const [request] = await Promise.all([page.waitForRequest('**/api/trips'), call('list-trips')]);
  expect(request.headers().authorization).toBe('Bearer mine');
});

test("requests carry the page's cookies, fail with their status and can be aborted", async ({
  load,
  sent,
  refusal,
  page,
  api,
}) => {
  await load(TRIPS);
  await page.context().addCookies([{ name: 'session', value: 'ours', url: api.origin }]);
  expect((await sent('get-trip', { id: 7 })).headers).toMatchObject({
    cookie: 'session=ours',
    accept: 'application/json',
  });

  api.answer = (response) => response.writeHead(404).end('No such trip');
  expect(JSON.parse(await refusal('get-trip', { id: 8 }))).toEqual({
    status: 404,
    error: 'GET /trips/{id} failed with status 404.',
    body: 'No such trip',
  });

  const waiting = new Promise((resolve) => {
    api.answer = resolve;
  });
  await page.evaluate(() => {
    window.controller = new AbortController();
    call('get-trip', { id: 9 }, controller.signal).catch(() => {});
  });
  const response = await waiting;
  await Promise.all([new Promise((closed) => response.on('close', closed)), page.evaluate(() => controller.abort())]);
});

test('a destructive tool sends nothing until the person agrees', async ({ load, sent, refusal, page, api }) => {
  await load(TRIPS);
  page.once('dialog', (dialog) => dialog.dismiss());
  expect(await refusal('cancel-trip', { id: 7, confirm: true })).toContain('no param "confirm"');
  expect(await refusal('cancel-trip', { id: 7 })).toContain('did not confirm');
  expect(api.requests).toEqual([]);

  const dialog = page.waitForEvent('dialog');
  const request = sent('cancel-trip', { id: 7 });
  expect((await dialog).message()).toContain(`Cancel a trip\nDELETE ${api.origin}/api/trips/7`);
  await (await dialog).accept();
  expect(await request).toMatchObject({ method: 'DELETE', url: '/api/trips/7' });
});

test("the document's text stays text", async ({ load, sent, page }) => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it must stay text
  const text = '*/ `${window.ran = 1}` "; \\ </script> «a» ‹NAME› \u2028 \u202e\nend';
  const properties = JSON.parse(`{"__proto__": {}, ${JSON.stringify(text)}: {}}`);
  await load(
    openapi({
      '/a': posting('a', { 'application/json': { schema: { properties } } }, { summary: text, tags: [text] }),
    }),
  );
  expect(
    await page.evaluate(() => [tools.a.description, Object.keys(tools.a.inputSchema.properties), window.ran]),
  ).toEqual([text, ['__proto__', text], undefined]);
  expect((await sent('a', JSON.parse('{"__proto__": 1}'))).body).toBe('{"__proto__":1}');
});

test('a 64-bit integer arrives whole, or is refused', async ({ load, sent, refusal, takes, api }) => {
  const [big, long] = ['812345678901234567', { type: 'integer', format: 'int64' }];
  const node = {
    properties: { id: long, code: { type: 'string' }, weight: { type: 'number' }, count: { type: 'integer' } },
  };
  Object.assign(node.properties, { children: { items: ref('Node') }, byName: { additionalProperties: long } });
  const kind = (name, id) => ({ properties: { kind: { const: name }, id } });
  const parameters = [
    { name: 'id', in: 'path', schema: long },
    { name: 'limit', in: 'query', schema: { ...long, maximum: 50 } },
    { name: 'where', in: 'query', content: json({ items: long }) },
  ];
  await load(
    openapi(
      {
        '/a/{id}': { get: { operationId: 'get', parameters } },
        '/tree': posting('tree', json(ref('Node'))),
        '/either': posting('either', json({ oneOf: [kind('n', long), kind('s', { type: 'string' })] })),
      },
      { components: { schemas: { Node: node } } },
    ),
  );
  expect([await takes('get', { id: big }), await takes('get', { id: 7 })]).toEqual([true, true]);
  expect([await takes('get', { id: 'x' }), await takes('get', { id: 7, limit: '7' })]).toEqual([false, false]);
  expect(await refusal('get', { id: Number(big) })).toContain('"id" is too large');
  expect(await refusal('tree', { children: [{ count: Number(big) }] })).toContain('"children/0/count" is too large');
  expect(api.requests).toEqual([]);

  expect((await sent('get', { id: big, where: [big] })).url).toBe(`/api/a/${big}?where=%5B${big}%5D`);
  const tree = {
    code: big,
    weight: 1e21,
    children: [{ children: [{ id: big, count: big }] }],
    byName: { a: `-${big}` },
  };
  expect((await sent('tree', tree)).body).toBe(
    `{"code":"${big}","weight":1e+21,"children":[{"children":[{"id":${big},"count":${big}}]}],"byName":{"a":-${big}}}`,
  );
  expect((await sent('either', { body: { kind: 'n', id: big } })).body).toBe(`{"kind":"n","id":${big}}`);
  expect((await sent('either', { body: { kind: 's', id: big } })).body).toBe(`{"kind":"s","id":"${big}"}`);
});

test('a discriminator gives each kind its value and its fields', async ({ load, takes }) => {
  const field = (name, type) => ({ properties: { [name]: { type } } });
  const child = (parent, own) => ({ allOf: [ref(parent), own] });
  const by = (mapping) => ({ ...field('type', 'string'), discriminator: { propertyName: 'type', mapping } });
  const schemas = {
    Pet: { ...by({ cat: '#/components/schemas/Cat', puss: 'Cat' }), required: ['type'] },
    Cat: child('Pet', { properties: { lives: { type: 'integer' }, friend: ref('Pet') } }),
    Dog: child('Pet', field('barks', 'boolean')),
    Husky: child('Dog', field('pulls', 'boolean')),
    NewPet: { allOf: [ref('Pet')] },
    Card: field('number', 'string'),
    Bank: field('iban', 'string'),
    Shape: { ...by(), oneOf: [ref('Disc'), ref('Box')] },
    Disc: child('Shape', field('radius', 'number')),
    Box: child('Shape', field('side', 'number')),
  };
  const bodies = {
    pet: ref('Pet'),
    wrapped: ref('NewPet'),
    cat: ref('Cat'),
    shape: ref('Shape'),
    method: { oneOf: [ref('Card'), ref('Bank')], discriminator: by({ card: 'Card' }).discriminator },
    listed: { oneOf: [ref('Dog'), ref('Husky')] },
  };
  const paths = Object.entries(bodies).map(([name, body]) => [
    `/${name}`,
    posting(name, json({ properties: { it: body } })),
  ]);
  await load(openapi(Object.fromEntries(paths), { components: { schemas } }));
  for (const [name, it, expected] of [
    ['pet', { type: 'puss', lives: 9, friend: { type: 'Husky', barks: true, pulls: true } }, true],
    ['pet', { type: 'cat', friend: { type: 'Husky', barks: 'no' } }, false],
    ['pet', { type: 'Cat' }, false],
    ['pet', { type: 'Pet' }, false],
    ['wrapped', { type: 'Dog', barks: true }, true],
    ['wrapped', { type: 'Dog', barks: 1 }, false],
    ['cat', { type: 'cat', lives: 9 }, true],
    ['cat', { type: 'Dog' }, false],
    ['shape', { type: 'Disc', radius: 1 }, true],
    ['shape', { type: 'Box', side: 'long' }, false],
    ['shape', { radius: 1 }, false],
    ['method', { type: 'card', number: '1' }, true],
    ['method', { type: 'Bank', iban: '1' }, true],
    ['method', { type: 'Card' }, false],
    ['listed', { type: 'Husky', pulls: true }, true],
  ]) {
    expect(await takes(name, { it }), `${name} ${JSON.stringify(it)}`).toBe(expected);
  }
});

test("a Swagger 2 parent sends its children's fields", async ({ load, sent, takes }) => {
  const pet = { $ref: '#/definitions/Pet' };
  const definitions = {
    Pet: { discriminator: 'type', properties: { type: { type: 'string' } } },
    Cat: { 'x-ms-discriminator-value': 'cat', allOf: [pet], properties: { lives: { type: 'integer' } } },
  };
  const post = { operationId: 'add', parameters: [{ name: 'pet', in: 'body', required: true, schema: pet }] };
  await load({ swagger: '2.0', paths: { '/pets': { post } }, definitions });
  expect((await sent('add', { body: { type: 'cat', lives: 9 } })).body).toBe('{"type":"cat","lives":9}');
  const kinds = await Promise.all(['cat', 'Pet', 'Cat'].map((type) => takes('add', { body: { type } })));
  expect(kinds).toEqual([true, true, false]);
});

test('a file has its bytes, its name and its type', async ({ load, sent, refusal, takes }) => {
  const binary = { type: 'string', format: 'binary' };
  const properties = {
    scans: { type: 'array', items: {} },
    file: {},
    cover: { type: 'string' },
    face: binary,
    source: { anyOf: [binary, { type: 'string' }] },
    encoded: { type: 'string', contentEncoding: 'base64', contentMediaType: 'image/png' },
  };
  const encoding = { cover: { contentType: 'image/png' }, face: { contentType: 'image/png, image/jpeg' } };
  await load(
    openapi({
      '/parts': posting('parts', {
        ...json({ properties }),
        'multipart/form-data': { schema: { properties }, encoding },
      }),
      '/image': posting('image', { 'image/*': { schema: { type: 'string' } } }),
      '/latin': posting('latin', { 'text/plain; charset=iso-8859-1': {} }),
    }),
  );
  const [base64, filename] = ['AP8=', 'é "1".jpg'];
  const input = {
    scans: [base64, { base64, filename }],
    file: base64,
    cover: base64,
    face: { base64, filename, contentType: 'image/jpeg' },
    source: 'a-url',
    encoded: base64,
  };
  expect([await takes('parts', input), await takes('parts', { face: base64 })]).toEqual([true, false]);
  const shown = async ([name, part]) =>
    [
      name,
      ...(part.name ? [part.name, part.type, Buffer.from(await part.arrayBuffer()).toString('hex')] : [part]),
    ].join();
  expect(await Promise.all([...(await formOf(await sent('parts', input)))].map(shown))).toEqual([
    'scans,scans,application/octet-stream,00ff',
    `scans,${filename},application/octet-stream,00ff`,
    'file,file,application/octet-stream,00ff',
    'cover,cover.png,image/png,00ff',
    `face,${filename},image/jpeg,00ff`,
    'source,a-url',
    'encoded,AP8=',
  ]);
  expect((await formOf(await sent('parts', { source: { base64, filename } }))).get('source').size).toBe(2);
  for (const file of ['no base64!', 'hello world', 'hello'])
    expect(await refusal('parts', { file })).toContain('as base64');
  expect(await refusal('parts', { flie: base64 })).toContain('There is no param "flie"');
  expect(await sent('image', { body: { base64, contentType: 'image/gif' } })).toMatchObject({
    headers: { 'content-type': 'image/gif' },
    body: '\x00\xff',
  });
  expect((await sent('latin', { body: 'é' })).headers['content-type']).toBe('text/plain; charset=utf-8');
});

test('a YAML text that looks like a number keeps its spelling', async ({ load, page, api }) => {
  const { report } = await load(
    `openapi: 3.0.3
info: {title: Zürich}
servers:
  - url: https://api.test/v{version}
    variables: {version: {default: 1.10}}
x-versions: &versions [1.1, 1.10, 2.50]
paths:
  /a:
    get:
      operationId: a
      parameters:
        - {name: text, in: query, schema: {type: string, enum: [1.10, 2.50, 1e3, 0x1F, True, +1], default: 1.10}}
        - {name: alias, in: query, schema: {type: string, enum: *versions}}
        - {name: number, in: query, schema: {type: number, enum: [1.10], default: 2.50}}
        - {name: inherited, in: query, schema: {allOf: [{type: string}], enum: [1.10]}}
        - {name: counted, in: query, schema: {allOf: [{type: number}], enum: [1.10]}}
        - {name: nested, in: query, schema: {properties: {default: {type: string, example: 1.10}}}}
`,
    {},
  );
  expect(report.baseUrl).toBe('https://api.test/v1.10');
  expect(await page.evaluate(() => tools.a.inputSchema.properties)).toMatchObject({
    text: { enum: ['1.10', '2.50', '1e3', '0x1F', 'True', '+1'], default: '1.10' },
    alias: { enum: ['1.1', '1.10', '2.50'] },
    number: { enum: [1.1], default: 2.5 },
    inherited: { enum: ['1.10'] },
    counted: { enum: [1.1] },
    nested: { properties: { default: { examples: ['1.10'] } } },
  });
  expect(api.requests).toEqual([]);
});

test('OpenAPI 3.2, and references by anchor and id', async ({ load, sent, takes, page }) => {
  const filter = { $ref: '#/components/mediaTypes/Filter' };
  const content = { 'application/json': filter };
  const whole = { name: 'all', in: 'querystring', content: { 'application/x-www-form-urlencoded': filter } };
  const components = {
    mediaTypes: { Filter: { schema: { properties: { size: { $ref: '#size' }, tag: { $ref: 'urn:tag' } } } } },
    schemas: { Size: { $anchor: 'size', type: 'integer' }, Tag: { $id: 'urn:tag', type: 'string' } },
  };
  const item = {
    query: posting('find', content, { responses: { 200: { content } } }).post,
    get: { operationId: 'list', parameters: [whole] },
    additionalOperations: { COPY: { operationId: 'copy', parameters: [{ name: 'q', in: 'query', content }] } },
  };
  await load(openapi({ '/a': item }, { openapi: '3.2.0', components }));
  expect(await sent('find', { size: 1 })).toMatchObject({ method: 'QUERY', body: '{"size":1}' });
  expect((await sent('list', { all: { size: 1, tag: 'a b' } })).url).toBe('/api/a?size=1&tag=a%20b');
  expect((await sent('copy', {})).method).toBe('COPY');
  expect([await takes('find', { tag: 1 }), await takes('copy', { q: { size: 'x' } })]).toEqual([false, false]);
  expect(await page.evaluate(() => tools.find.outputSchema.properties.body.properties.size.type)).toBe('integer');
});

test("paths in a router's spelling, lists in a deepObject, and required params", async ({ load, sent, refusal }) => {
  const param = (name, place, rest) => ({ name, in: place, schema: {}, ...rest });
  const get = (operationId, ...parameters) => ({ get: { operationId, parameters } });
  await load(
    openapi({
      '/colon/:id': get('colon', param('id', 'path')),
      '/typed/{id:int}': get('typed', param('id', 'path')),
      '/files/{path+}': get('files', param('path', 'path')),
      '/tree/{path}': get('tree', param('path', 'path', { 'x-multi-segment': true })),
      '/find?kind=a&q={q}': get('find', param('q', 'query', { required: true })),
      '/deep': get(
        'deep',
        param('a', 'query', { style: 'deepObject', schema: { type: 'array' } }),
        param('b', 'query', { style: 'deepObject' }),
      ),
    }),
  );
  const url = async (name, input) => decodeURI((await sent(name, input)).url);
  expect([await url('colon', { id: 1 }), await url('typed', { id: 1 })]).toEqual(['/api/colon/1', '/api/typed/1']);
  expect(await url('files', { path: 'a/b?c' })).toBe('/api/files/a/b%3Fc');
  expect(await url('tree', { path: 'a/b' })).toBe('/api/tree/a/b');
  expect(await refusal('files', { path: 'a/%2E%2e/b' })).toContain('cannot be');
  expect(await url('find', { q: 'x' })).toBe('/api/find?kind=a&q=x');
  expect(await refusal('find', { q: null })).toContain('"q" is required');
  expect(await url('deep', { a: ['x'], b: { c: ['y', 'z'] } })).toBe('/api/deep?a[0]=x&b[c][0]=y&b[c][1]=z');
});

test("an operation's own server gets its request", async ({ load, call, page }) => {
  const servers = (url) => ({ servers: [{ url }] });
  const paths = {
    '/a': { get: { operationId: 'a' } },
    '/b': { ...servers('https://files.test'), get: { operationId: 'b' } },
    '/c': { get: { operationId: 'c', ...servers('/v2') } },
  };
  await load(openapi(paths, servers('https://api.test/v1')), {});
  await page.evaluate(() => configure({ fetch: async (url) => new Response(url) }));
  const urls = await Promise.all(['a', 'b', 'c'].map(async (name) => JSON.parse((await call(name)).text).body));
  expect(urls).toEqual(['https://api.test/v1/a', 'https://files.test/b', 'https://api.test/v2/c']);
});

test('what cannot be sent as documented is left out, with its cause', ({ repo }) => {
  const get = (param, rest) => ({
    get: { parameters: param ? [{ name: 'p', required: true, ...param }] : [], ...rest },
  });
  const object = { properties: { a: {} } };
  const parts = (encoding) =>
    posting('p', { 'multipart/form-data': { schema: { properties: { p: object } }, encoding } });
  const cases = [
    ['/date', get({ name: 'Date', in: 'header' }), 'a tool cannot set'],
    ['/xml', get({ in: 'query', content: { 'application/xml': { schema: object } } }), 'structured application/xml'],
    ['/whole', get({ in: 'querystring', content: json(object) }), 'whole query'],
    ['/server', get(undefined, { servers: [{ url: 'https://{region}.test' }] }), 'without a default'],
    ['/template{?a,b}', get(), 'more than a name'],
    ['/part', parts({ p: { contentType: 'application/xml' } }), 'structured application/xml'],
    ['/header', parts({ p: { headers: { 'X-Sum': { required: true } } } }), '"X-Sum"'],
    ['/media', posting('m', { 'application/json': { $ref: '#/components/mediaTypes/Gone' } }), 'Gone'],
  ];
  repo.write({ 'openapi.json': openapi(Object.fromEntries(cases)) });
  const { tools, skipped } = repo.generate('--dry-run');
  expect(tools).toEqual([]);
  expect(skipped.map(({ reason }) => reason)).toEqual(cases.map(([, , cause]) => expect.stringContaining(cause)));
});

test('a large document keeps its order, and each tool its own request', ({ repo }) => {
  const paths = Array.from({ length: 450 }, (_, n) => `/p${n}`);
  const item = (n) => ({ [n % 50 ? 'post' : 'trace']: { operationId: `op${n}` } });
  repo.write({ 'openapi.json': openapi(Object.fromEntries(paths.map((path, n) => [path, item(n)]))) });
  const { tools, skipped } = repo.generate('--out', 'x', '--language', 'js');
  const pathOf = ({ route }) => route.split(' ')[1];
  expect(tools.map(pathOf)).toEqual(paths.filter((_, n) => n % 50));
  expect(skipped.map(pathOf)).toEqual(paths.filter((_, n) => n % 50 === 0));
  for (const tool of tools) expect(repo.read(`x/tools/${tool.name}.js`)).toContain(`"${pathOf(tool)}"`);
});

test("an edited request module that is too old for today's tools fails the run", ({ repo }) => {
  repo.write({ 'openapi.yaml': TRIPS, 'x/request.js': 'export async function request(route, input, signal) {}\n' });
  expect(repo.generate('--out', 'x', '--language', 'js')).toMatchObject({
    status: 1,
    unmet: [expect.stringContaining('request.js is edited, and is from an earlier release')],
  });
});
