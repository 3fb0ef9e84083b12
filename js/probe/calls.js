// Sees the page's own scripts call a tool in answer to a person. A replay then expects the page to do so again.

import { attempt, wrapMethod } from './guest.js';
import { mode, report } from './listeners.js';

const AFTER_ACTION_MS = 2000;
/** The frames of a console, a test runner and an extension, which call tools as the page does. */
const OUTSIDE_FRAME = /<anonymous>:\d|-extension:|debugger eval/;
/** The stack's heading, and the frames of our wrapper. */
const OWN_LINES = 3;

export function watchCalls() {
  for (const [host, name] of /** @type {const} */ ([
    [document, 'executeTool'],
    [navigator, 'callTool'],
  ])) {
    let owner = Reflect.get(host, 'modelContext');
    while (owner && !Object.hasOwn(owner, name)) owner = Object.getPrototypeOf(owner);
    if (!owner) continue;
    wrapMethod(owner, name, (call, [tool]) => {
      const isAnswer = performance.now() - mode.actedAt < AFTER_ACTION_MS;
      const callers = isAnswer && String(new Error().stack).split('\n').slice(OWN_LINES).join();
      if (mode.driven || (callers && !OUTSIDE_FRAME.test(callers))) {
        attempt(() => report({ saw: 'calling', tool: String(tool.name ?? tool) }));
      }
      return call();
    });
  }
}
