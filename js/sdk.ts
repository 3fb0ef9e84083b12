// The SDK ships to production pages: no wasm, no imports at run time, no side effects.

export interface ToolAnnotations {
  readOnlyHint?: boolean;
  consequentialHint?: boolean;
  untrustedContentHint?: boolean;
  [hint: string]: unknown;
}

/** What the browser passes beside the input. */
export interface ExecuteOptions {
  /** Aborted when the caller cancels. */
  signal?: AbortSignal;
}

export interface ToolDefinition<Input = Record<string, unknown>> {
  /** A dotted identity such as `cart.add_item` that outlives a rename. Never given to the browser. */
  stableKey: string;
  name: string;
  title?: string;
  description: string;
  inputSchema?: object;
  /** A JSON Schema of the result, which then reaches the agent as it is, and not as a block of text. */
  outputSchema?: object;
  annotations?: ToolAnnotations;
  execute(input: Input, options: ExecuteOptions): unknown;
}

export type Tool<Input = Record<string, unknown>> = Readonly<ToolDefinition<Input>>;

export interface ToolState {
  stableKey: string;
  name: string;
  state: 'registered' | 'unsupported' | 'aborted' | 'failed';
  error?: unknown;
}

export interface ToolRegistration {
  /** One state for each tool, in order. Never rejects. */
  ready: Promise<ToolState[]>;
  unregister(): void;
  /** Aborted once the tools are unregistered. */
  signal: AbortSignal;
}

interface Registry {
  registerTool(tool: object, options: { signal: AbortSignal }): unknown;
}

const isObject = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);
const matches = (value: unknown, pattern: RegExp) => typeof value === 'string' && pattern.test(value);

/** Checks a definition and returns it frozen. Registers nothing, so it also runs on a server. */
export function defineTool<Input = Record<string, unknown>>(definition: ToolDefinition<Input>): Tool<Input> {
  const demand = (holds: boolean, field: string, what: string) => {
    if (!holds) throw new TypeError(`defineTool: ${field} must be ${what}`);
  };
  demand(isObject(definition), 'the definition', 'an object');
  const { stableKey, name, title, description, inputSchema, outputSchema, annotations, execute } = definition;
  demand(matches(stableKey, /^[a-z0-9_]+(\.[a-z0-9_]+)+$/), 'stableKey', 'dotted lower case, like "cart.add_item"');
  demand(matches(name, /^[\w.-]{1,128}$/), 'name', '1 to 128 of A-Z, a-z, 0-9, "_", "." and "-"');
  demand(title === undefined || typeof title === 'string', 'title', 'a string');
  demand(matches(description, /\S/), 'description', 'a string that is not empty');
  demand(inputSchema === undefined || isObject(inputSchema), 'inputSchema', 'a JSON Schema object');
  demand(outputSchema === undefined || isObject(outputSchema), 'outputSchema', 'a JSON Schema object');
  demand(annotations === undefined || isObject(annotations), 'annotations', 'an object');
  demand(typeof execute === 'function', 'execute', 'a function');
  return Object.freeze({ ...definition, execute });
}

function toResult(value: unknown): unknown {
  if (Array.isArray((value as { content?: unknown } | null | undefined)?.content)) return value;
  return { content: [{ type: 'text', text: typeof value === 'string' ? value : (JSON.stringify(value) ?? 'null') }] };
}

/** The batch that holds each name, on the page rather than in this module, which a hot reload may evaluate again. */
function holders(): Map<string, { stableKey: string; lifetime: AbortController }> {
  const page = globalThis as unknown as Record<symbol, ReturnType<typeof holders> | undefined>;
  const key = Symbol.for('machvive.sdk');
  page[key] ??= new Map();
  return page[key];
}

async function register(tool: Tool<never>, batch: AbortSignal): Promise<ToolState> {
  const { stableKey, name, title, description, inputSchema, outputSchema, annotations } = tool;
  const registry = (globalThis as { document?: { modelContext?: Registry } }).document?.modelContext;
  if (batch.aborted) return { stableKey, name, state: 'aborted' };
  if (!registry) return { stableKey, name, state: 'unsupported' };

  // A hot reload registers the same tool again without unregistering it: the newer code wins.
  const earlier = holders().get(name);
  if (earlier?.stableKey === stableKey) earlier.lifetime.abort();
  const lifetime = new AbortController();
  const signal = AbortSignal.any([batch, lifetime.signal]);
  if (!holders().has(name)) {
    holders().set(name, { stableKey, lifetime });
    signal.addEventListener('abort', () => holders().delete(name));
  }

  const execute = async (input: never, options: ExecuteOptions) => {
    const value = await tool.execute(input, options ?? {});
    return outputSchema ? value : toResult(value);
  };
  Object.assign(execute, { [Symbol.for('machvive.stableKey')]: stableKey });
  try {
    await registry.registerTool(
      { name, title, description, inputSchema, outputSchema, annotations, execute },
      { signal },
    );
    return { stableKey, name, state: signal.aborted ? 'aborted' : 'registered' };
  } catch (error) {
    if (signal.aborted) return { stableKey, name, state: 'aborted' };
    lifetime.abort();
    return { stableKey, name, state: 'failed', error };
  }
}

/** Registers the tools at once, until `unregister` is called or `signal` aborts. Without WebMCP it does nothing. */
export function registerTools(tools: Iterable<Tool<never>>, options?: { signal?: AbortSignal }): ToolRegistration {
  const batch = Array.from(tools, (tool) => defineTool(tool));
  for (const field of ['name', 'stableKey'] as const) {
    const seen = new Set<string>();
    for (const tool of batch) {
      if (seen.has(tool[field])) throw new TypeError(`registerTools: two tools have the ${field} "${tool[field]}"`);
      seen.add(tool[field]);
    }
  }
  const lifetime = new AbortController();
  const signal = options?.signal ? AbortSignal.any([lifetime.signal, options.signal]) : lifetime.signal;
  return {
    ready: Promise.all(batch.map((tool) => register(tool, signal))),
    unregister: () => lifetime.abort(),
    signal,
  };
}
