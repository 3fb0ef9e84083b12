import { readdirSync } from 'node:fs';
import { snippets } from '../support/docs.js';
import { startSite } from '../support/site.js';
import { test as base, expect, openapi, SETTINGS, TRIPS } from './support.js';

const test = base.extend({
  /** Generates JavaScript from a document, and registers all its tools in a page. `call` runs one as an agent does. */
  load: async ({ repo, page, api }, use) => {
    const site = await startSite(repo.folder);
    await use(async (document, settings = { baseUrl: `${api.origin}/api` }) => {
      repo.write({
        'openapi.yaml': document,
        [SETTINGS]: settings,
        'index.html':
          '<meta charset="utf-8"><script type="importmap">{"imports":{"machvive-webmcp/sdk":"/pkg/sdk.js"}}</script>',
      });
      expect(repo.generate('--force', '--out', 'webmcp', '--language', 'js').skipped).toEqual([]);
      await page.goto(site.origin);
      await page.evaluate(
        async (files) => {
          const modules = await Promise.all(files.map((file) => import(`/webmcp/tools/${file}`)));
          window.tools = Object.fromEntries(modules.flatMap(Object.values).map((tool) => [tool.name, tool]));
          await (await import('/pkg/sdk.js')).registerTools(Object.values(tools)).ready;
          window.call = async (name, input, signal) => {
            const tool = (await document.modelContext.getTools()).find((tool) => tool.name === name);
            return JSON.parse(await document.modelContext.executeTool(tool, input, { signal })).content[0].text;
          };
        },
        readdirSync(repo.path('webmcp/tools')),
      );
      return site;
    });
    await site.close();
  },
  /** Calls a tool, and gives the request that the API got. */
  sent: ({ page, api }, use) =>
    use(async (name, input) => {
      await page.evaluate(([name, input]) => call(name, JSON.parse(input)), [name, JSON.stringify(input)]);
      return api.requests.at(-1);
    }),
});

/** What a tool throws. The browser hides that from a caller, so this runs the tool directly. */
const thrown = (page, name, input) =>
  page.evaluate(
    ([name, input]) => tools[name].execute(input, {}).catch(({ message, status }) => ({ message, status })),
    [name, input],
  );
const posting = (operationId, content, rest) => ({
  post: { operationId, requestBody: { required: true, content }, ...rest },
});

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

test('values are escaped, and never lead to another route', async ({ load, sent, page, api }) => {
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
  for (const id of ['..', '.', '', undefined])
    expect((await thrown(page, 'meta', { id })).message).toContain('cannot be');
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
  expect(await typed('json', { id: null, other: 1 })).toEqual(['/api/json', 'application/json', '{"id":null}']);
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
  const form = await new Response(Buffer.from(body, 'latin1'), { headers: { 'content-type': type } }).formData();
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

test("a localhost server becomes the page's origin, and the manual's options apply", async ({ load, page }) => {
  const site = await load(TRIPS, {});
  site.add('/api/trips', '{"content":[12345678901234567890]}', { 'content-type': 'application/json' });
  expect(await page.evaluate(() => call('list-trips', {}))).toBe('{"content":[12345678901234567890]}');

  await page.evaluate(() => sessionStorage.setItem('token', 'mine'));
  site.add('/configure.js', snippets('docs/generate.md', 'js')[0]);
  await page.evaluate(() => import('/configure.js').then(() => {}));
  const [request] = await Promise.all([
    page.waitForRequest('**/api/trips'),
    page.evaluate(() => call('list-trips', {})),
  ]);
  expect(request.headers().authorization).toBe('Bearer mine');
});

test("requests carry the page's cookies, fail with their status and can be aborted", async ({
  load,
  sent,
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
  expect(await thrown(page, 'get-trip', { id: 8 })).toEqual({
    status: 404,
    message: 'GET /trips/{id} failed with status 404: No such trip',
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

test('a destructive tool sends nothing until the person agrees', async ({ load, sent, page, api }) => {
  await load(TRIPS);
  page.once('dialog', (dialog) => dialog.dismiss());
  expect((await thrown(page, 'cancel-trip', { id: 7, confirm: true })).message).toContain('did not confirm');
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
