import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { test as base, cli, pkg } from '../support/fixtures.js';

export { expect } from '../support/fixtures.js';

export const SETTINGS = '.webmcp-codegen.json';
export const TRIPS = readFileSync(new URL('trips.yaml', import.meta.url), 'utf8');

/** An OpenAPI 3 document with these paths. */
export const openapi = (paths, rest = {}) => ({
  openapi: '3.1.0',
  info: { title: 'Test', version: '1' },
  paths,
  ...rest,
});

/** A throwaway repository to run `machvive` in. */
export class Repository {
  folder = mkdtempSync(join(tmpdir(), 'machvive-'));
  children = [];

  path = (file) => join(this.folder, file);
  read = (file) => readFileSync(this.path(file), 'utf8');
  settings = () => JSON.parse(this.read(SETTINGS));

  write(files) {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(file)), { recursive: true });
      writeFileSync(this.path(file), typeof content === 'string' ? content : JSON.stringify(content));
    }
  }

  /** Every file's text, by its path. */
  snapshot() {
    const files = readdirSync(this.folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const paths = files.map((file) => join(file.parentPath, file.name).slice(this.folder.length + 1));
    return Object.fromEntries(paths.sort().map((path) => [path, this.read(path)]));
  }

  run = (...args) => spawnSync(cli, args, { cwd: this.folder, encoding: 'utf8', maxBuffer: 2 ** 28 });

  /** The JSON report, with the exit `status`. */
  generate(...args) {
    const { status, stdout } = this.run('generate', '--json', ...args);
    return { status, ...JSON.parse(stdout) };
  }

  /** Installs the built package, starts `machvive dev`, and resolves once it listens. */
  async dev(...args) {
    mkdirSync(this.path('node_modules/machvive-webmcp'), { recursive: true });
    symlinkSync(pkg, this.path('node_modules/machvive-webmcp/pkg'));
    const child = spawn(cli, ['dev', '--json', ...(args.includes('--port') ? [] : ['--port', '0']), ...args], {
      cwd: this.folder,
    });
    this.children.push(child);
    let printed = '';
    for await (const chunk of child.stdout) {
      printed += chunk;
      if (printed.endsWith('}\n')) break;
    }
    return { child, ...JSON.parse(printed) };
  }
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  repo: async ({}, use) => {
    const repo = new Repository();
    await use(repo);
    for (const child of repo.children) child.kill();
    rmSync(repo.folder, { recursive: true });
  },

  /** An API on loopback that any page may call. It keeps its `requests`, and a test may replace `answer`. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  api: async ({}, use) => {
    const api = {
      requests: [],
      answer: (response) => response.setHeader('content-type', 'application/json').end('{"ok":true}'),
    };
    const server = createServer(async (request, response) => {
      const { method, url, headers } = request;
      response.setHeader('access-control-allow-origin', headers.origin ?? '*');
      response.setHeader('access-control-allow-credentials', 'true');
      response.setHeader('access-control-allow-methods', headers['access-control-request-method'] ?? '');
      response.setHeader('access-control-allow-headers', headers['access-control-request-headers'] ?? '');
      response.setHeader('access-control-expose-headers', 'location, link, retry-after, x-total-count, x-api-key');
      if (method === 'OPTIONS') return response.end();
      api.requests.push({ method, url, headers, body: (await buffer(request)).toString('latin1') });
      api.answer(response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    api.origin = `http://localhost:${server.address().port}`;
    await use(api);
    server.closeAllConnections();
    server.close();
  },
});
