// Serves seven small apps on loopback:
//
//   /shop/      two pages, rows with the same button, a ticker, a confirm, a card field and a POST
//   /tracking/  a form tool that navigates, and is answered by the next page's JSON-LD
//   /bistro/    a form tool that waits for a person, and then opens a <dialog>
//   /flights/   one page that changes its address, asks by XHR and renders late
//   /sketch/    a canvas, a button that calls a tool, data loaded at the start, and faults that it always has
//   /todos/     a form that resets, a list that is drawn again, a note that goes on a timer, and a sheet that closes
//   /account/   a notice that the page hides once it has loaded, and a POST that changes nothing on the page

import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { test as base } from '../support/fixtures.js';
import { pkg, root } from '../support/paths.js';
import { SCRIPT } from '../support/site.js';

const TYPES = {
  '.json': 'application/json',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
};

const API = {
  '/api/products': () => [
    { name: 'Sencha', price: 6 },
    { name: 'Assam', price: 5 },
    { name: 'Rooibos', price: 4 },
  ],
  '/api/orders': () => ({ order: { status: 'confirmed' } }),
  '/api/flights': (query) =>
    ['Aurora', 'Boreal', 'Cirrus'].map((airline, at) => ({ airline, to: query.get('to'), price: 90 + 10 * at })),
};

/** `script` goes at the end of each page's head. With `''`, the apps run without us. */
export async function startApps({ script = SCRIPT, folder = join(root, 'tests/apps') } = {}) {
  const edits = [];
  const failures = new Map();

  async function contentOf(path, query) {
    if (API[path]) return JSON.stringify(API[path](query));
    const text = await readFile(path.startsWith('/pkg/') ? join(pkg, path.slice(5)) : join(folder, path));
    return path.endsWith('.html') ? String(text).replace('</head>', `${script}</head>`) : text;
  }

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const path = pathname.replace(/\/$/, '/index.html');
    if (path === '/favicon.ico') return response.writeHead(204).end();
    const headers = { 'content-type': API[path] ? 'application/json' : (TYPES[extname(path)] ?? '') };
    if (failures.has(path)) return response.writeHead(failures.get(path), headers).end('{"error":"database is down"}');
    let content = await contentOf(path, searchParams).catch(() => undefined);
    if (content === undefined) return response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found');
    for (const edit of edits) if (edit.path === path) content = String(content).replace(edit.from, edit.to);
    response.writeHead(200, headers).end(content);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return {
    origin: `http://localhost:${server.address().port}`,
    /** Plants a bug: from now on `path` is served with `from` replaced. */
    edit: (path, from, to) => edits.push({ path, from, to }),
    /** Plants a bug: from now on `path` answers with this status. */
    fail: (path, status = 500) => failures.set(path, status),
    close() {
      server.closeAllConnections();
      return new Promise((closed) => server.close(closed));
    },
  };
}

/** Playwright's `test`, with the apps served as `apps`. */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  apps: async ({}, use) => {
    const apps = await startApps();
    await use(apps);
    await apps.close();
  },
});
