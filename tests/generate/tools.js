// Fixtures that run generated tools in a page, as an agent does.

import { readdirSync } from 'node:fs';
import { startSite } from '../support/site.js';
import { test as base, expect, SETTINGS } from './support.js';

export { expect, openapi, SETTINGS, TRIPS } from './support.js';

/** Registers every generated tool in a page of `origin`. `call` there gives the agent's text, with `isError` aside. */
export async function register({ repo, page }, origin) {
  await page.goto(origin);
  await page.evaluate(
    async (files) => {
      const modules = await Promise.all(files.map((file) => import(`/webmcp/tools/${file}`)));
      window.tools = Object.fromEntries(modules.flatMap(Object.values).map((tool) => [tool.name, tool]));
      window.configure = (await import('/webmcp/request.js')).configure;
      await (await import('/pkg/sdk.js')).registerTools(Object.values(tools)).ready;
      window.call = async (name, input, signal) => {
        const tool = (await document.modelContext.getTools()).find((tool) => tool.name === name);
        const text = await document.modelContext.executeTool(tool, input, { signal });
        const { content, isError = false } = JSON.parse(text);
        return { isError, text: content?.[0].text ?? text };
      };
    },
    readdirSync(repo.path('webmcp/tools')),
  );
}

export const test = base.extend({
  /** Generates JavaScript from a document, and registers all its tools in a page. */
  load: async ({ repo, page, api }, use) => {
    const site = await startSite(repo.folder);
    await use(async (document, settings = { baseUrl: `${api.origin}/api` }) => {
      repo.write({
        'openapi.yaml': document,
        [SETTINGS]: settings,
        'index.html':
          '<meta charset="utf-8"><script type="importmap">{"imports":{"machvive-webmcp/sdk":"/pkg/sdk.js"}}</script>',
      });
      const report = repo.generate('--force', '--out', 'webmcp', '--language', 'js');
      expect(report.skipped).toEqual([]);
      await register({ repo, page }, site.origin);
      return { ...site, report };
    });
    await site.close();
  },
  /** Calls a tool, and gives `{ isError, text }`. */
  call: ({ page }, use) =>
    use((name, input = {}) =>
      page.evaluate(([name, input]) => call(name, JSON.parse(input)), [name, JSON.stringify(input)]),
    ),
  /** Calls a tool, and gives the request that the API got. */
  sent: ({ call, api }, use) =>
    use(async (name, input) => {
      expect(await call(name, input)).toMatchObject({ isError: false });
      return api.requests.at(-1);
    }),
  /** Calls a tool, and gives the text of its error result. */
  refusal: ({ call }, use) =>
    use(async (name, input) => {
      const { isError, text } = await call(name, input);
      expect(isError, text).toBe(true);
      return text;
    }),
  /** Whether a tool's `inputSchema` takes an input, as an outside validator sees it. */
  takes: async ({ page }, use) => {
    const { default: Ajv } = await import('ajv/dist/2020.js');
    await use(async (name, input, schema = 'inputSchema') =>
      new Ajv({ strict: false, validateFormats: false }).validate(
        await page.evaluate(([name, schema]) => tools[name][schema], [name, schema]),
        input,
      ),
    );
  },
});

export const json = (schema) => ({ 'application/json': { schema } });
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
export const posting = (operationId, content, rest) => ({
  post: { operationId, requestBody: { required: true, content }, ...rest },
});

/** The parts of a multipart request. */
export const formOf = ({ body, headers }) =>
  new Response(Buffer.from(body, 'latin1'), { headers: { 'content-type': headers['content-type'] } }).formData();
