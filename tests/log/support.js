import { html, SCRIPT } from '../support/fixtures.js';

const HELPERS = `<script>
  const { callLog, CallLog } = machvive;
  const tool = (name, execute, more) => document.modelContext.registerTool({ name, description: 'A test tool.', execute, ...more });
  /** Through the registry, as an agent calls. */
  const run = async (name, params = {}, options) => {
    const tools = await document.modelContext.getTools();
    return document.modelContext.executeTool(tools.find((tool) => tool.name === name), params, options);
  };
  const call = (name, params) => navigator.modelContext.callTool(name, params);
  const last = () => callLog.entries.at(-1);
  tool('echo', ({ value }) => value ?? 'done');
  tool('hang', () => new Promise((resolve) => { window.finish = resolve; }));
</script>`;

/** The address of a page with our script, two tools and the helpers above. */
export const logPage = (site, more = '', path = '/') => site.add(path, html(SCRIPT + HELPERS + more));

/** Every entry, once the stored ones have been read. */
export const stored = (page) => page.evaluate(() => callLog.ready.then(() => callLog.entries));

/** Every record of the site's IndexedDB, with pages as text, and every item of its web storage. */
export const dumpStorage = (page) =>
  page.evaluate(async () => {
    const answer = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const database = await answer(indexedDB.open(machvive.DB_NAME));
    const store = database.transaction(machvive.STORE_NAME).objectStore(machvive.STORE_NAME);
    const [keys, values] = await Promise.all([answer(store.getAllKeys()), answer(store.getAll())]);
    database.close();
    const text = (value) => (typeof value === 'string' ? value : new TextDecoder().decode(value));
    return {
      records: keys.map((key, at) => [key, text(values[at])]),
      local: { ...localStorage },
      session: { ...sessionStorage },
    };
  });
