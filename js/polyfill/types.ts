// The types of `document.modelContext` and `navigator.modelContext`.

import type { ToolResult } from '../contracts/hub.js';

export type { ToolResult };

// biome-ignore lint/suspicious/noExplicitAny: a tool's params are whatever its schema says, and nothing checks them
type Params = any;

export interface ToolAnnotations {
  consequentialHint?: boolean;
  debugging?: boolean;
  readOnlyHint?: boolean;
  untrustedContentHint?: boolean;
}

/** A tool without its handler. */
export interface ToolDescriptor {
  name: string;
  title?: string;
  description: string;
  /** A JSON Schema. It informs the agent; input is never validated against it. */
  inputSchema?: object;
  /** A JSON Schema of the result. The panels flag a result that breaks it; the caller still gets that result. */
  outputSchema?: object;
  annotations?: ToolAnnotations;
}

/** What `document.modelContext.registerTool` takes. */
export interface ModelContextTool<Input = Params> extends ToolDescriptor {
  execute(input: Input, options: { signal: AbortSignal }): unknown;
}

/** What `getTools` gives, and `executeTool` takes. */
export interface RegisteredTool extends ToolDescriptor {
  origin: string;
  /** The window that holds the tool. Browsers before Chrome 160 have only `window`, and later ones only this. */
  source?: Window | null;
  window: Window;
}

export interface ToolEvent extends Event {
  readonly toolName: string;
}

export interface ModelContextEventMap {
  toolchange: Event;
  toolactivated: ToolEvent;
  toolcancel: ToolEvent;
}

type Listener<Type extends keyof ModelContextEventMap> = (
  this: ModelContext,
  event: ModelContextEventMap[Type],
) => unknown;

/** `document.modelContext`, the standard interface. Its methods reject, and never throw. */
export interface ModelContext extends EventTarget {
  /** Aborting `signal` unregisters the tool. */
  registerTool<Input = Params>(
    tool: ModelContextTool<Input>,
    options?: { signal?: AbortSignal; exposedTo?: Iterable<string> },
  ): Promise<void>;
  getTools(options?: { fromOrigins?: Iterable<string> }): Promise<RegisteredTool[]>;
  /** Says that more tools are coming until `promise` settles. Browsers before Chrome 160 lack it. */
  waitForToolsUntil(promise: Promise<unknown>): void;
  /** The result as text, or `null` when a form was submitted the default way. */
  executeTool(tool: RegisteredTool, input?: object, options?: { signal?: AbortSignal }): Promise<string | null>;
  ontoolchange: Listener<'toolchange'> | null;
  ontoolactivated: Listener<'toolactivated'> | null;
  ontoolcancel: Listener<'toolcancel'> | null;
  addEventListener<Type extends keyof ModelContextEventMap>(
    type: Type,
    listener: Listener<Type>,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...args: Parameters<EventTarget['addEventListener']>): void;
  removeEventListener<Type extends keyof ModelContextEventMap>(
    type: Type,
    listener: Listener<Type>,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(...args: Parameters<EventTarget['removeEventListener']>): void;
}

/** The second argument of a `NavigatorTool`'s handler. */
export interface ToolAgent {
  signal: AbortSignal;
  requestUserInteraction<Result>(callback: () => Result): Promise<Awaited<Result>>;
}

/** What `navigator.modelContext.registerTool` takes. A missing description becomes the name. */
export interface NavigatorTool<Input = Params> extends Omit<ToolDescriptor, 'description'> {
  description?: string;
  execute(params: Input, agent: ToolAgent): unknown;
}

/** `navigator.modelContext`, a synchronous layer over the same registry. */
export interface NavigatorModelContext {
  /** Replaces a tool of the same name. Throws `TypeError` without a valid `name` or an `execute`. */
  registerTool<Input = Params>(tool: NavigatorTool<Input>, options?: { signal?: AbortSignal }): void;
  /** Whether there was such a tool. */
  unregisterTool(name: string): boolean;
  /** Checks them all, then replaces the tools that were registered through this layer. */
  provideContext(context?: { tools?: readonly NavigatorTool[] }): void;
  clearContext(): void;
  readonly tools: ToolDescriptor[];
  /** Never rejects: a failure is a result with `isError`. */
  callTool(name: string, params?: unknown): Promise<ToolResult>;
}

/** `webmcp-types` declares the same attribute. In a project that has it, its declaration is the one that counts. */
type WithModelContext = keyof WebMCP.ModelContext extends never ? { readonly modelContext: ModelContext } : object;

declare global {
  namespace WebMCP {
    interface ModelContext {}
  }

  interface Document extends WithModelContext {}

  interface Navigator {
    readonly modelContext: NavigatorModelContext;
  }

  interface SubmitEvent {
    /** Whether this submission serves a call to the form's tool. */
    readonly agentInvoked: boolean;
    /** Gives that call its result. Call `preventDefault()` first. */
    respondWith(result: unknown): void;
  }

  interface WindowEventMap {
    'machvive-webmcp-change': CustomEvent<{ readonly tools: ToolDescriptor[] }>;
  }
}
