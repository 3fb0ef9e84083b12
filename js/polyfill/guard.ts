// Every way into the polyfill's wasm, and the only place that calls a tool. A trap costs observation, not the call.

import * as glue from '#wasm/polyfill';
import { declareInterfaces } from './interfaces.js';
import type { Call, Core, Page, Pending, Tool } from './records.js';
import { type StandIn, standInsFor } from './stand-ins.js';

const MICROTASK_TICKS = 32;
/** With the patches, the methods whose result is that of the step they commit to. */
const RUNS_A_TOOL = ['executeTool', 'callTool'];

/** Logged and shown stacks end above this frame. As a method, it keeps its name under a minifier. */
const { machviveCallsTool } = {
  machviveCallsTool({ tool, params, agent }: Call) {
    return Promise.resolve(tool.execute?.call(tool.receiver, params, agent));
  },
};

/** Starts the instantiated module, and returns what it offers. */
export function startCore(): Core {
  const core = {} as Core;
  const page = { tools: new Map() } as Page;
  const { standIns, rescue } = standInsFor(page, run);
  /** The module returns this to throw its `error`, so whatever it really throws is a trap. */
  const thrown: { error?: unknown } = {};
  const post = taskQueue();
  let reported = false;
  /** The step that the running method has taken, and that its stand-in must not take again. */
  let committed: { result: unknown } | undefined;

  function report(trap: unknown) {
    if (!reported) console.error('machvive-webmcp: internal error. Tools still run, but may not be logged.', trap);
    reported = true;
  }

  function run(call: Call): Promise<unknown> {
    core.begin(call);
    let result: Promise<unknown>;
    try {
      result = machviveCallsTool(call);
    } catch (error) {
      result = Promise.reject(error);
    }
    call.result = result.then(
      (value) => core.returned(call, value),
      (error) => core.threw(call, error),
    );
    return call.result;
  }

  function method(handler: number, name: string, length: number, context: unknown) {
    // Declared as a method, it has its name and is no constructor.
    const { [name]: guarded } = {
      [name](this: unknown, ...args: unknown[]) {
        const outer = committed;
        let result: unknown;
        try {
          committed = undefined;
          result = glue.invoke(handler, context, this, args.length, args[0], args[1], args[2], args[3]);
        } catch (trap) {
          report(trap);
          const original = typeof context === 'function' ? (context as StandIn) : undefined;
          const taken = committed as typeof outer;
          if (taken && (original || RUNS_A_TOOL.includes(name))) return taken.result;
          return (original ?? standIns[name])?.apply(this, args as never[]);
        } finally {
          committed = outer;
        }
        if (result === thrown) throw thrown.error;
        return result;
      },
    };
    return length ? Object.defineProperty(guarded, 'length', { value: length }) : guarded;
  }

  const reaction = (handler: number, record: Pending) => (argument: unknown) => {
    try {
      glue.react(handler, record, argument);
    } catch (trap) {
      report(trap);
      // A call is delivered to a page as the argument of the page's own reaction.
      rescue((record as unknown) === page ? Object(argument) : record);
    }
  };

  glue.start({
    window,
    core,
    page,
    thrown,
    method,
    reaction,
    run,
    declareInterfaces,
    post,
    afterMicrotasks,
    commit(step: StandIn, receiver: unknown, args: never[]) {
      committed = { result: step.apply(receiver, args) };
      return committed.result;
    },
    commitPost(task: () => void, result: unknown) {
      post(task);
      committed = { result };
    },
    wrap: (tool: Tool) => (params: unknown, agent: unknown) => run(core.claim(tool, params, agent)),
    changeDetail,
  });
  return core;
}

/** Timers are clamped, and throttled in the background. Posted tasks are neither, nor are Safari's dearer messages. */
function taskQueue() {
  const { scheduler } = window as { scheduler?: { postTask(task: () => void): unknown } };
  if (scheduler?.postTask) return scheduler.postTask.bind(scheduler);
  const { port1, port2 } = new MessageChannel();
  const tasks = new Map<number, () => void>();
  let posted = 0;
  let done = 0;
  port1.onmessage = () => {
    const task = tasks.get(done);
    tasks.delete(done++);
    task?.();
  };
  return (task: () => void) => {
    tasks.set(posted++, task);
    port2.postMessage(0);
  };
}

/** A script cannot wait for the microtask queue to drain, but it can outlast any usual chain of promises. */
async function afterMicrotasks(task: () => void) {
  for (let tick = 0; tick < MICROTASK_TICKS; tick++) await undefined;
  task();
}

/** The `detail` of `machvive-webmcp-change`. */
function changeDetail() {
  let tools: unknown;
  return {
    get tools() {
      tools ??= navigator.modelContext.tools;
      return tools;
    },
  };
}
