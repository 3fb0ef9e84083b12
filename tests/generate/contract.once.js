// Generated tools against a server on which express-openapi-validator holds each request to the document.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import express from 'express';
import { middleware } from 'express-openapi-validator';
import { pkg } from '../support/fixtures.js';
import { test as base, expect, register } from './tools.js';

const SHOP = fileURLToPath(new URL('shop.yaml', import.meta.url));
const BIG = '812345678901234567';

const test = base.extend({
  /** The shop's API, and the generated page beside it. `got` is the last request that passed. */
  shop: async ({ repo }, use) => {
    const shop = {};
    const app = express().set('query parser', 'extended');
    app.use('/pkg', express.static(pkg)).use(express.static(repo.folder));
    app.use((request, response, next) => {
      response.set({
        'access-control-allow-origin': request.get('origin'),
        'access-control-allow-credentials': 'true',
        'access-control-allow-methods': 'PUT, PATCH',
        'access-control-allow-headers': 'authorization, content-type, x-shop',
      });
      request.cookies = Object.fromEntries(new URLSearchParams(request.get('cookie')));
      return request.method === 'OPTIONS' ? response.end() : next();
    });
    const verify = (request, _, bytes) => Object.assign(request, { text: bytes.toString() });
    app.use(express.json({ verify }), express.urlencoded());
    app.use(middleware({ apiSpec: SHOP, validateResponses: true }));
    app.use((request, response) => {
      shop.got = request;
      return request.method === 'GET' ? response.json([{ serial: 1, name: 'Tea' }]) : response.sendStatus(204);
    });
    app.use(({ status = 500, message }, _request, response, _next) =>
      response.status(status).type('text').end(message),
    );
    const server = app.listen(0, '127.0.0.1');
    await once(server, 'listening');
    shop.origin = `http://localhost:${server.address().port}`;
    await use(shop);
    server.closeAllConnections();
    server.close();
  },
});

const list = {
  tags: ['new', 'sale'],
  ids: [1],
  sizes: [2, 3],
  version: '1.10',
  price: { max: 9.5, in: ['a&b'] },
  near: { city: 'Zürich' },
};
const review = { text: 'a+b é', pros: ['x', 'y'] };
/** A tool, its input, and what the server must have read. */
const CALLS = [
  ['list-products', { ...list, 'X-Shop': 7 }, { query: list }],
  [
    'save-product',
    { id: BIG, name: 'Tea', makerId: BIG, note: null },
    { originalUrl: `/api/products/${BIG}`, text: `{"name":"Tea","makerId":${BIG},"note":null}` },
  ],
  [
    'add-photo',
    { photo: { base64: 'AP8=', filename: 'a.png' }, caption: 'Café' },
    {
      body: { caption: 'Café' },
      files: [{ originalname: 'a.png', mimetype: 'image/png', buffer: Buffer.from([0, 255]) }],
    },
  ],
  ['add-review', review, { body: review }],
  ['choose-delivery', { body: { by: 'pickup', store: 3 } }, { body: { by: 'pickup', store: 3 } }],
];

for (const place of ['its own origin', 'another origin']) {
  test(`every tool passes the server's validator, from ${place}`, async ({
    load,
    call,
    refusal,
    takes,
    shop,
    repo,
    page,
  }) => {
    const isOwn = place === 'its own origin';
    await load(readFileSync(SHOP, 'utf8'), isOwn ? {} : { baseUrl: `${shop.origin}/api` });
    if (isOwn) await register({ repo, page }, shop.origin);
    expect((await page.evaluate(() => Object.keys(tools))).sort()).toEqual(CALLS.map(([name]) => name).sort());
    for (const [name, input] of CALLS) expect(JSON.parse(await refusal(name, input)).status, name).toBe(401);

    await page.context().addCookies([{ name: 'session', value: 'ours', url: shop.origin, httpOnly: true }]);
    await page.evaluate(() => configure({ auth: { key: 'k', token: () => 't' } }));
    for (const [name, input, read] of CALLS) {
      expect(await takes(name, input), name).toBe(true);
      const { isError, text } = await call(name, input);
      expect(isError, text).toBe(false);
      for (const [member, value] of Object.entries(read)) expect({ value: shop.got[member] }).toMatchObject({ value });
      if (name === 'list-products') expect(await takes(name, JSON.parse(text), 'outputSchema')).toBe(true);
    }

    const wrong = { body: { by: 'post', store: 3 } };
    expect(await takes('choose-delivery', wrong)).toBe(false);
    expect(JSON.parse(await refusal('choose-delivery', wrong))).toMatchObject({
      status: 400,
      body: expect.stringContaining('zip'),
    });
  });
}
