// What runs in place of our wasm once it has trapped: just enough to register, list and call script tools.

import type { Hub, ToolResult } from '../contracts/hub.js';
import { callDirectly, callHandler, type Handler, type ToolRecord, tools } from './tools.js';
import type { ModelContext, NavigatorTool, RegisteredTool, ToolDescriptor } from './types.js';

type Options = { signal?: AbortSignal };

const asText = (value: unknown) => String(Object(value) === value ? JSON.stringify(value) : value);
const block = (text: string) => ({ content: [{ type: 'text', text }] });
const failure = (error: unknown) => ({ ...block(messageOf(error)), isError: true });
const unknownError = (error: unknown) => new DOMException(String(error), 'UnknownError');

/** The message of whatever was thrown. The wasm module uses it too. */
export function messageOf(error: unknown): string {
  try {
    const message = (error as Error)?.message;
    return message && typeof message === 'string' ? message : String(error);
  } catch {
    return 'Unknown error';
  }
}

function asResult(value: unknown) {
  if (Array.isArray((value as ToolResult)?.content)) return value;
  return value == null ? { content: [] } : block(asText(value));
}

const inertHub: Hub = {
  status: 'blocked',
  expectsTools: false,
  observe: () => () => {},
  onToolsChanged: () => () => {},
  listTools: async () => [],
  unreachableFrames: async () => [],
  invoke: async () => ({ ending: 'threw', value: unknownError('machvive-webmcp is not running.'), text: undefined }),
  callTool: async (name) => failure(`Unknown tool: ${name}`),
};

/** It has no registry behind it, until the wasm module has started and replaced its members. */
export const hub = { ...inertHub };

/** Each document's `modelContext`, in our own registry. */
export const modelContexts = new WeakMap<Document, ModelContext>();

const list = (): ToolDescriptor[] => [...tools.values()].map(({ registration }) => JSON.parse(registration.descriptor));

function keep(tool: NavigatorTool, options?: Options, definition?: object) {
  const { name, title, description = name, inputSchema, outputSchema, annotations } = tool;
  const descriptor = { name, title, description, inputSchema, outputSchema, annotations };
  const record = {
    registration: { name, descriptor: JSON.stringify(descriptor) },
    handler: { execute: tool.execute as Handler['execute'], definition },
    signal: options?.signal,
    lifetime: new AbortController(),
  };
  tools.set(name, record);
  followSignal(record);
  return { descriptor, ...record };
}

function followSignal(record: ToolRecord) {
  const { name } = record.registration;
  record.signal?.addEventListener('abort', () => tools.get(name) === record && unregisterTool(name));
}

/** Goes on unregistering the tools whose signals the wasm module was following. */
export const takeOver = () => tools.forEach(followSignal);

function unregisterTool(name: string) {
  tools.get(name)?.lifetime?.abort();
  return tools.delete(name);
}

function register(tool: NavigatorTool, options?: Options) {
  unregisterTool(tool.name);
  const { descriptor, handler, lifetime } = keep(tool, options, tool);
  if (hub.status === 'polyfill') return;
  const execute = (...args: unknown[]) => callHandler(handler, undefined, args);
  document.modelContext?.registerTool({ ...descriptor, execute }, { signal: lifetime.signal })?.catch(() => {});
}

const finishExecution = (running: Promise<unknown>) =>
  running.then(asText).then(
    (text) => text || 'Operation succeeded',
    (error) => Promise.reject(unknownError(error)),
  );

const finishCall = (running: Promise<unknown>) => running.then(asResult).catch(failure);

async function executeTool(tool: RegisteredTool, input = {}, { signal = new AbortController().signal }: Options = {}) {
  const handler = (tool.source ?? tool.window) === window && tools.get(tool.name)?.handler;
  if (!handler) throw unknownError('The tool cannot be run.');
  return finishExecution(callHandler(handler, undefined, [JSON.parse(JSON.stringify(input)), { signal }]));
}

async function callTool(name: string, params: object = {}) {
  const handler = tools.get(name)?.handler;
  return finishCall(handler ? callDirectly(handler, params) : executeByName(name, params));
}

async function executeByName(name: string, params: object) {
  const listed = (await document.modelContext?.getTools())?.find((tool) => tool.name === name);
  if (!listed) throw new Error(`Unknown tool: ${name}`);
  return document.modelContext?.executeTool(listed, params);
}

/** The methods whose reply can be rescued, and how each makes its answer from that of a tool that is running. */
export const finishers: Record<string, (running: Promise<unknown>) => unknown> = {
  registerTool: () => {},
  getTools: () => {},
  executeTool: finishExecution,
  callTool: finishCall,
};

/** By the name of the method that each stands for. */
export const fallbacks: Record<string, unknown> = {
  ...inertHub,
  install: () => 'modelContext' in document,

  'get modelContext': () => modelContexts.get(document),
  registerTool: async (tool: NavigatorTool, options?: Options) => void keep(tool, options),
  getTools: async () => list().map((tool) => ({ ...tool, origin, window, source: window })),
  executeTool,

  register,
  unregisterTool,
  provideContext(context?: { tools?: NavigatorTool[] }) {
    for (const [name, { handler }] of tools) if (handler?.definition) unregisterTool(name);
    for (const tool of context?.tools ?? []) register(tool);
  },
  'get tools': list,
  callTool,

  toJSON(this: object) {
    return { ...this };
  },
};
