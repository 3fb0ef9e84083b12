// An agent outside the page, played by the DevTools protocol.

import { expect, POLYFILL, test } from './page.js';

async function connectAgent(page) {
  const devtools = await page.context().newCDPSession(page);
  const [tools, responses] = [new Map(), new Map()];
  devtools.on('WebMCP.toolsAdded', (event) => event.tools.map((tool) => tools.set(tool.name, tool)));
  devtools.on('WebMCP.toolsRemoved', (event) => event.tools.map((tool) => tools.delete(tool.name)));
  devtools.on('WebMCP.toolResponded', (event) => responses.set(event.invocationId, event));
  await devtools.send('WebMCP.enable');
  const start = async (toolName, input = {}) => {
    await expect.poll(() => tools.has(toolName)).toBe(true);
    return devtools.send('WebMCP.invokeTool', { frameId: tools.get(toolName).frameId, toolName, input });
  };
  const response = async ({ invocationId }) => {
    await expect.poll(() => responses.has(invocationId), { intervals: [10] }).toBe(true);
    return responses.get(invocationId);
  };
  const cancel = (call) => devtools.send('WebMCP.cancelInvocation', call);
  return { tools, start, response, cancel, call: (...args) => start(...args).then(response) };
}

test('the tools of navigator.modelContext reach an agent', async ({ open, page }) => {
  await open(POLYFILL);
  const agent = await connectAgent(page);
  await page.evaluate(() => {
    const execute = (params, agent) => agent.requestUserInteraction(() => ({ doubled: params.n * 2 }));
    navigator.modelContext.registerTool({ name: 'double', inputSchema: { type: 'object' }, execute });
  });
  expect(await agent.call('double', { n: 2 })).toMatchObject({ status: 'Completed', output: { doubled: 4 } });
  expect(agent.tools.get('double')).toMatchObject({ description: 'double', inputSchema: { type: 'object' } });

  await page.evaluate(() => {
    const waits = (_, { signal }) => new Promise(() => Object.assign(window, { signal }));
    const fails = () => Promise.reject(new RangeError('mine'));
    navigator.modelContext.provideContext({
      tools: [fails, waits].map((execute) => ({ name: execute.name, execute })),
    });
  });
  await expect.poll(() => [...agent.tools.keys()]).toEqual(['fails', 'waits']);
  const failed = await agent.call('fails');
  expect(failed).toMatchObject({ status: 'Error', exception: { description: expect.stringContaining('mine') } });
  const waiting = await agent.start('waits');
  await page.waitForFunction(() => window.signal);
  await agent.cancel(waiting);
  expect(await agent.response(waiting)).toMatchObject({ status: 'Canceled' });
  await page.waitForFunction(() => window.signal.aborted);
});

test("an observer sees an agent's calls, but not what the user typed", async ({ open, page, inPage }) => {
  await open(`<script>document.modelContext.registerTool({ name: 'early', description: 'D', execute() {} })</script>
    ${POLYFILL}`);
  await inPage(async (kit) => {
    const { form } = await kit.form('<input name=q><input name=n type=number><input name=pin type=password value=1>');
    kit.respond(form);
    await kit.register({ name: 'script' });
    window.heard = kit.log;
    kit.hub.observe({
      started: (_, tool, params, caller) => kit.note(tool.name, params, caller),
      ended: (_, ending, value) => kit.note(ending, value),
      seen: (name) => kit.note('seen', name),
    });
  });
  const agent = await connectAgent(page);
  await agent.call('script', { a: 1 });
  await agent.call('tool', { q: 'x', n: 2 });
  await agent.call('early');
  await expect
    .poll(() => page.evaluate(() => window.heard))
    .toEqual([
      ['script', { a: 1 }, 'agent'],
      ['returned', 'done'],
      ['tool', { q: 'x', n: 2 }, 'agent'],
      ['returned', 'sent'],
      ['seen', 'early'],
    ]);
});
