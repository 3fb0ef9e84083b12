import { never } from './kit.js';

const byWindow = (tools, window) => tools.find((tool) => tool.window === window);

export default {
  'frames share one list, in which names can repeat': async (kit) => {
    const child = await kit.frame();
    const grandchild = await kit.frame(child.window.document.body);
    const contexts = [grandchild.context, kit.context, child.context];
    for (const [index, context] of contexts.entries()) {
      await kit.register({ name: `own${index}` }, {}, context);
      await kit.register({ name: 'same', execute: () => index }, {}, context);
    }
    for (const context of contexts) {
      const tools = await context.getTools();
      kit.note(tools.map((tool) => tool.name));
      for (const owner of [window, child.window, grandchild.window]) {
        const tool = tools.find((tool) => tool.name === 'same' && tool.window === owner);
        kit.note(tool, await context.executeTool(tool));
      }
    }
    return child.context === kit.context;
  },

  'toolchange is in every frame, the other events in the owner': async (kit) => {
    const [child, caller] = [await kit.frame(), kit.controller()];
    const heard = { top: [], child: [] };
    for (const type of ['toolchange', 'toolactivated', 'toolcancel']) {
      kit.on(kit.context, type, (event) => heard.top.push([type, event instanceof Event]));
      kit.on(child.context, type, (event) => heard.child.push([type, event instanceof child.window.Event]));
    }
    await kit.register({ execute: never }, {}, child.context);
    await kit.register({ name: 'top' });
    kit.call(await kit.find(), {}, { signal: caller.signal });
    await kit.settle();
    caller.abort();
    await kit.settle();
    await child.context.getTools();
    return heard;
  },

  'a removed frame takes its tools along, silently': async (kit) => {
    const child = await kit.frame();
    await kit.register({}, {}, child.context);
    const tool = await kit.find();
    await kit.settle();
    kit.watch();
    child.element.remove();
    await kit.settle();
    return [await kit.names(), await kit.call(tool)];
  },

  'the context of a removed frame rejects': async (kit) => {
    const [child, tool] = [await kit.frame(), await kit.tool(() => 1)];
    child.element.remove();
    const { context } = child;
    const uses = [() => context.getTools(), () => kit.register({}, {}, context), () => context.executeTool(tool)];
    return (await kit.each(uses, (use) => use())).map(({ rejected }) => rejected?.name);
  },

  'a frame is removed during a call': async (kit) => {
    const child = await kit.frame();
    const started = Promise.withResolvers();
    await kit.register({ execute: () => started.resolve() ?? never() }, {}, child.context);
    const called = kit.call(await kit.find());
    await started.promise;
    await kit.settle();
    child.element.remove();
    return called;
  },

  'a frame navigates': async (kit) => {
    const child = await kit.frame();
    await kit.register({}, {}, child.context);
    const tool = await kit.find();
    await kit.settle();
    kit.watch();
    child.element.src += '?again';
    await new Promise((loaded) => kit.on(child.element, 'load', loaded));
    await kit.settle();
    return [await kit.names(), await kit.call(tool)];
  },

  'the window of a descriptor picks the frame': async (kit) => {
    const child = await kit.frame();
    return kit.call({ ...(await kit.tool(() => 'top')), window: child.window });
  },

  'a form in a frame': async (kit) => {
    const child = await kit.frame();
    const { body } = child.window.document;
    const changed = new Promise((next) => kit.on(kit.context, 'toolchange', next));
    body.innerHTML = '<form toolname="tool" tooldescription="D" toolautosubmit><input name="q"></form>';
    kit.respond(body.firstChild, (event) => event.target.q.value);
    await changed;
    return kit.call(byWindow(await kit.context.getTools(), child.window), { q: 'framed' });
  },
};
