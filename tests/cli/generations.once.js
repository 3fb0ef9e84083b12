import { chrome150, expect } from '../support/fixtures.js';
import { startProxy } from './proxy.js';
import { file, machvive, plainPage, test } from './run.js';

/** Lists, calls and replays in the browser that `args` name. */
async function expectMainJob(site, args) {
  const url = plainPage(
    site,
    `const inputSchema = { type: 'object', properties: { name: { type: 'string' } } };
    tool('greet', ({ name }) => name + ' 1.10', { inputSchema, annotations: { readOnlyHint: true } });
    tool('fail', () => { throw new Error('Declined'); });
    document.forms[0].onsubmit = (event) => { event.preventDefault(); event.respondWith(event.target.q.value); };`,
    { body: '<form toolname="find" tooldescription="Finds"><input name="q"><button>Go</button></form>' },
  );
  const { stdout } = await machvive(['tools', '--url', url, '--wait', '0.5', ...args]);
  expect(stdout).toContain('greet(name?: string)  read-only');
  const path = file('calls.json', [
    { tool: 'greet', params: { name: 'C' }, result: 'C 1.10' },
    { tool: 'fail', status: 'error', error: 'Declined' },
    { tool: 'find', params: { q: 'tea' }, result: 'tea' },
  ]);
  const replayed = await machvive(['replay', path, '--url', url, '--yes', ...args]);
  expect(replayed).toMatchObject({ status: 0, stdout: expect.stringContaining('3 same') });
}

test('Chromium 150', async ({ site }) => {
  test.skip(!chrome150, 'Chromium 150 is not installed');
  await expectMainJob(site, ['--chrome', chrome150]);
});

test('a stand-in for the DevTools protocol of Chrome 160, which calls a tool by its id', async ({ site, running }) => {
  const { webSocketDebuggerUrl } = await (await fetch(`${running.address}/json/version`)).json();
  const calls = [];
  const proxy = await startProxy(webSocketDebuggerUrl, {
    onEvent({ params }) {
      for (const tool of params?.tools ?? []) tool.toolId = `id of ${tool.name}`;
    },
    onCommand(command) {
      if (command.method !== 'WebMCP.invokeTool') return;
      const { toolId, toolName, ...rest } = command.params;
      calls.push({ toolId, toolName });
      command.params = { ...rest, toolName: toolId?.slice('id of '.length) };
    },
  });
  await expectMainJob(site, ['--connect', proxy.endpoint]);
  expect(calls).toEqual(['greet', 'fail', 'find'].map((name) => ({ toolId: `id of ${name}` })));
  proxy.close();
});
