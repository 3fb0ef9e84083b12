import { never, thrower } from './kit.js';

export default {
  'each event is at the context alone, and carries only a name': async (kit) => {
    for (const type of ['toolchange', 'toolactivated', 'toolcancel']) {
      for (const target of [window, document]) kit.on(target, type, () => kit.note('leaked'), { capture: true });
      kit.on(kit.context, type, (event) => {
        const { bubbles, cancelable, composed, toolName, target } = event;
        kit.note(type, String(event), { bubbles, cancelable, composed, toolName }, target === kit.context);
        kit.note(Object.keys(event).filter((key) => key !== 'isTrusted'));
      });
    }
    const caller = kit.controller();
    kit.call(await kit.tool(never), {}, { signal: caller.signal });
    await kit.settle();
    caller.abort();
  },

  'toolchange is a task later, before registerTool resolves': async (kit) => {
    kit.watch();
    const registered = ['a', 'b'].map((name) => kit.track(name, kit.register({ name })));
    for (let tick = 0; tick < 100; tick++) await undefined;
    kit.note('still the same task');
    await Promise.all(registered);
  },

  'each removal has its toolchange, and a refusal none': async (kit) => {
    const lifetime = kit.controller();
    for (const name of ['a', 'b']) await kit.register({ name }, { signal: lifetime.signal });
    kit.watch();
    await kit.track('duplicate', kit.register({ name: 'a' }));
    await kit.settle();
    lifetime.abort();
    kit.note('aborted');
  },

  'a toolchange listener sees the new list, and may register': async (kit) => {
    const listener = () => {
      kit.track('listed', kit.names());
      kit.track('inner', kit.register({ name: 'inner' }));
    };
    kit.on(kit.context, 'toolchange', listener, { once: true });
    await kit.track('outer', kit.register());
  },

  'toolactivated follows execute and its microtasks, even on failure': async (kit) => {
    const steps = async () => {
      for (const step of [1, 2, 3]) kit.note('step', await step);
    };
    const tools = [await kit.tool(steps, 'steps'), await kit.tool(thrower('no'), 'fails')];
    kit.watch();
    for (const tool of [...tools, { ...tools[0], name: 'unknown' }])
      await kit.track(tool.name, kit.context.executeTool(tool));
  },

  'a listener that throws disturbs nothing': async (kit) => {
    kit.on(window, 'error', (event) => kit.note('reported', event.error) ?? event.preventDefault());
    for (const type of ['toolchange', 'toolactivated']) kit.on(kit.context, type, thrower(type));
    return kit.call(await kit.tool(() => 'fine'));
  },

  'a failing tool is no uncaught error': async (kit) => {
    for (const type of ['error', 'unhandledrejection']) kit.on(window, type, () => kit.note(type));
    await kit.call(await kit.tool(thrower('no'), 'throws'));
    await kit.call(await kit.tool(() => Promise.reject('no'), 'rejects'));
  },
};
