// What a page does that is written for one generation or another. Each generation answers in its own way, and must
// answer the same with our script.

import { circular, never, thrower } from './kit.js';

const MEMBERS = ['name', 'title', 'description', 'inputSchema', 'outputSchema', 'annotations', 'window', 'source'];
const describe = (tool) => [Reflect.ownKeys(tool), ...[...MEMBERS, 'futureMember'].map((key) => tool[key])];

/** The input as this generation takes it. */
const input = (kit, params = {}) => (kit.context.executeTool.length > 1 ? JSON.stringify(params) : params);

export default {
  'the interface': ({ context }) => {
    const prototype = Object.getPrototypeOf(context);
    const shape = (key) => [key, typeof context[key] === 'function' && [context[key].name, context[key].length]];
    return Object.keys(prototype).map(shape);
  },

  'registerTool throws, returns or rejects': async (kit) => {
    const faults = [{}, {}, { name: 'not valid' }, { name: 'b', execute: 3 }, { name: 'c', description: '' }];
    const schemas = ['{}', circular()].map((inputSchema, index) => ({ name: `s${index}`, inputSchema }));
    return [
      await kit.each([...faults, ...schemas], (members) => kit.register(members)),
      await kit.each([undefined, 3], (tool) => kit.context.registerTool(tool)),
      await kit.outcome(() => kit.context.registerTool()),
      await kit.outcome(() => kit.context.registerTool.call({}, kit.definition())),
      await kit.outcome(() => kit.register({ name: 'd' }, { signal: AbortSignal.abort('why') })),
      await kit.outcome(() => kit.register({ name: 'e' }, { signal: {} })),
      await kit.names(),
    ];
  },

  'every member is read once, known or not': async (kit) => {
    const members = { annotations: kit.spy('annotations', {}), inputSchema: kit.spy('schema', { a: 1 }) };
    const name = { toString: () => kit.note('toString') ?? 'tool' };
    const definition = kit.definition({ ...members, name, outputSchema: { b: 2 }, futureMember: 3 });
    await kit.context.registerTool(kit.spy('tool', definition), kit.spy('options', { signal: kit.signal }));
    return describe(await kit.find());
  },

  'a frozen definition, and one with private fields': async (kit) => {
    class Private {
      #future = 'kept';
      name = 'private';
      description = 'D';
      execute = () => 'ran';
      get futureMember() {
        return this.#future;
      }
    }
    const frozen = Object.freeze(kit.definition({ inputSchema: Object.freeze({ type: 'object' }) }));
    for (const tool of [frozen, new Private()]) await kit.context.registerTool(tool, { signal: kit.signal });
    const tools = await kit.context.getTools();
    return [tools.map(describe), await kit.each(tools, (tool) => kit.context.executeTool(tool, input(kit)))];
  },

  'input as text and as an object': async (kit) => {
    const tool = await kit.tool(function (params, ...rest) {
      kit.note(this, params, rest.length, rest[1]);
      return params;
    });
    const inputs = ['{"name":"C"}', '{ "spaced": 1 }', 'no JSON', { name: 'B' }, kit.spy('input', { a: 1 }), null];
    return [await kit.each(inputs, (given) => kit.context.executeTool(tool, given)), await kit.call(tool)];
  },

  'the listed tool, a copy of it, and a stale one': async (kit) => {
    const lifetime = kit.controller();
    await kit.register({}, { signal: lifetime.signal });
    const tool = await kit.find();
    const copies = [tool, { ...tool }, { name: 'tool', description: 'D', origin, window }, undefined];
    kit.note(await kit.each(copies, (copy) => kit.context.executeTool(copy, input(kit))));
    lifetime.abort();
    await kit.register({ execute: () => 'new' });
    return kit.call(tool, input(kit));
  },

  results: (kit) => {
    const values = ['', 'text', undefined, 3, Object.freeze({ a: [1] }), [kit.spy('member', { a: 1 })], new Date(0)];
    const handlers = [...values.map((value) => () => value), circular, thrower(new RangeError('mine'))];
    return kit.each(handlers, async (run, index) =>
      kit.context.executeTool(await kit.tool(run, `t${index}`), input(kit)),
    );
  },

  'an abort, and the events of a call': async (kit) => {
    const [caller, tool] = [kit.controller(), await kit.tool(never)];
    kit.watch();
    kit.watch(window, 'window ');
    kit.track('call', kit.context.executeTool(tool, input(kit), { signal: caller.signal }));
    await kit.settle();
    caller.abort('why');
  },

  'a form': async (kit) => {
    const { form, tool } = await kit.form('<input name=q required>');
    kit.respond(form, () => ({ q: form.q.value }));
    return kit.each([{ q: 'x' }, { other: 1 }], (params) => kit.context.executeTool(tool, input(kit, params)));
  },

  "a frame's tool": async (kit) => {
    await kit.register({}, {}, (await kit.frame()).context);
    return [describe(await kit.find()), await kit.call(await kit.find(), input(kit))];
  },

  waitForToolsUntil: (kit) => kit.outcome(() => kit.context.waitForToolsUntil?.(Promise.resolve())),
};
