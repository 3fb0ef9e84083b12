// What runs in place of a wasm function that has trapped: just enough to register, list and call script tools.

import type { Hub, ToolResult } from '../contracts/hub.js';
import type { Call, Page, Pending, Tool } from './records.js';
import type { ModelContextTool, NavigatorTool, RegisteredTool, ToolAgent } from './types.js';

export type StandIn = (...args: never[]) => unknown;
type Options = { signal?: AbortSignal };

const asText = (value: unknown) => String(Object(value) === value ? JSON.stringify(value) : value);
const block = (text: string) => ({ content: [{ type: 'text', text }] });
const failure = (error: unknown) => ({ ...block(String((error as Error)?.message ?? error)), isError: true });
const unknownError = (error: unknown) => new DOMException(String(error), 'UnknownError');

function asResult(value: unknown) {
  if (Array.isArray((value as ToolResult)?.content)) return value;
  return value == null ? { content: [] } : block(asText(value));
}

/** A hub that has no registry behind it. */
export const inertHub: Hub = {
  status: 'blocked',
  observe: () => () => {},
  onToolsChanged: () => () => {},
  listTools: async () => [],
  unreachableFrames: async () => [],
  expectsTools: false,
  invoke: async () => ({ ending: 'threw', value: unknownError('machvive-webmcp is not running.'), text: undefined }),
  callTool: async (name) => failure(`Unknown tool: ${name}`),
};

export function standInsFor(page: Page, run: (call: Call) => Promise<unknown>) {
  const isOurs = () => page.hub.status === 'polyfill';
  const agentFor = (signal = new AbortController().signal): ToolAgent => ({
    signal,
    requestUserInteraction: (callback) => Promise.resolve().then(callback) as never,
  });
  const describe = ({ name, title = '', description, annotations, schema }: Tool) => {
    return { name, title, description, annotations, inputSchema: schema && JSON.parse(schema) };
  };
  const list = () => [...page.tools.values()].map(describe);
  const getTools = async () => list().map((tool) => ({ ...tool, origin, window }));

  function keep(definition: NavigatorTool, options?: Options, receiver?: unknown) {
    const { name, description = name, execute, inputSchema } = definition;
    const lifetime = new AbortController();
    const tool = {
      ...definition,
      description,
      execute,
      receiver,
      lifetime,
      schema: JSON.stringify(inputSchema),
    } as Tool;
    page.tools.set(name, tool);
    options?.signal?.addEventListener('abort', () => page.tools.get(name) === tool && unregisterTool(name));
    return { tool, signal: lifetime.signal };
  }

  function unregisterTool(name: string) {
    page.tools.get(name)?.lifetime?.abort();
    return page.tools.delete(name);
  }

  function register(definition: NavigatorTool, options?: Options) {
    unregisterTool(definition.name);
    const { tool, signal } = keep(definition, options, definition);
    const execute: ModelContextTool['execute'] = (params, given) => definition.execute(params, agentFor(given?.signal));
    if (!isOurs()) page.context.registerTool({ ...describe(tool), execute }, { signal }).catch(() => {});
  }

  async function execute(call: Partial<Call>, text = '{}', signal?: AbortSignal) {
    try {
      if (!call.tool?.execute) throw new Error('The tool cannot be run.');
      call.result ??= run({ tool: call.tool, params: JSON.parse(text), agent: agentFor(signal) });
      return (await call.result) || 'Operation succeeded';
    } catch (error) {
      throw unknownError(error);
    }
  }

  async function callTool(name: string, params: object = {}) {
    try {
      const tool = page.tools.get(name);
      if (tool?.execute) return await run({ tool, params, direct: true });
      const listed = (await page.context.getTools()).find((other) => other.name === name);
      return listed ? asResult(await page.context.executeTool(listed, params)) : failure(`Unknown tool: ${name}`);
    } catch (error) {
      return failure(error);
    }
  }

  const standIns: Record<string, StandIn> = {
    observe: inertHub.observe,
    onToolsChanged: inertHub.onToolsChanged,
    listTools: inertHub.listTools,
    invoke: inertHub.invoke,
    install: () => Boolean(page.context),

    modelContext: () => page.context,
    registerTool: async (tool: ModelContextTool, options?: Options) => void keep(tool, options),
    getTools,
    executeTool: (tool: RegisteredTool, input?: object, options?: Options) =>
      execute({ tool: page.tools.get(tool.name) }, JSON.stringify(input), options?.signal),

    register,
    unregisterTool,
    provideContext(context?: { tools?: NavigatorTool[] }) {
      for (const { name, receiver } of page.tools.values()) if (receiver) unregisterTool(name);
      for (const tool of context?.tools ?? []) register(tool);
    },
    tools: list,
    callTool,

    claim: (tool: Tool, params: unknown, agent: unknown) => ({ tool, params, agent }),
    begin(call: Call) {
      if (call.direct || call.tool.receiver) call.agent = agentFor((call.agent as Options)?.signal);
    },
    returned(call: Call, value: unknown) {
      if (call.direct) return Promise.resolve(value).then(asResult).catch(failure);
      return page.hub.status === 'foreign' ? value : asText(value);
    },
    threw: (call: Call, error: unknown) => (call.direct ? failure(error) : Promise.reject(error)),
    requestUserInteraction: agentFor().requestUserInteraction,
    toJSON(this: { value: unknown }) {
      return JSON.parse(JSON.stringify(this.value));
    },
    accepted: (value: unknown) => value,
    refused: (error: unknown) => Promise.reject(error),
  };

  /** Settles a promise of our own registry whose next step has trapped. */
  function rescue(pending: Pending) {
    if (!pending.resolve || !isOurs()) return;
    if (pending.signal?.aborted) pending.reject(pending.signal.reason);
    else if (pending.settle) pending.settle(pending.answer);
    else if (pending.text) execute(pending, pending.text, pending.signal).then(pending.resolve, pending.reject);
    else pending.resolve(pending.answer);
  }

  return { standIns, rescue };
}
