import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { pkg, root } from './paths.js';

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

export const SCRIPT = '<script src="/pkg/machvive.js"></script>';
export const STRICT_CSP =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; require-trusted-types-for 'script'";

export const html = (body) =>
  `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Test</title></head><body>${body}</body></html>`;

/** Serves added pages, `pkg/` at /pkg/, and otherwise the files of `folder`, on loopback. */
export async function startSite(folder = root) {
  const added = new Map();
  const requests = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, 'http://localhost').pathname;
    requests.push(path);
    if (path === '/favicon.ico') return response.writeHead(204).end();
    const file = path.endsWith('/') ? `${path}index.html` : path;
    const onDisk = file.startsWith('/pkg/') ? join(pkg, file.slice(5)) : join(folder, file);
    const { body, headers } = added.get(path) ?? { body: await readFile(onDisk).catch(() => undefined) };
    if (body === undefined) return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': TYPES[extname(file)] ?? TYPES['.html'], ...headers }).end(body);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const { port } = server.address();
  const origin = `http://localhost:${port}`;
  return {
    port,
    origin,
    /** The same server as another origin. It sends no CORS headers. */
    otherOrigin: `http://127.0.0.1:${port}`,
    /** The paths asked for so far. */
    requests,
    /** Serves `body` at `path`, and returns its URL. */
    add(path, body, headers = {}) {
      added.set(path, { body, headers });
      return origin + path;
    },
    close() {
      server.closeAllConnections();
      return new Promise((closed) => server.close(closed));
    },
  };
}
