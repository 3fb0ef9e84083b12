import { isLaterMember } from './kit.js';

export default {
  'an empty page has no tools': (kit) => kit.context.getTools(),

  'sorted by code units': async (kit) => {
    for (const name of ['b', 'a', 'B', '_', '10', '9', 'a.b', 'a-b', 'aa', 'Z']) await kit.register({ name });
    return kit.names();
  },

  'the keys of a descriptor': async (kit) => {
    await kit.register({ name: 'bare' });
    await kit.register({ name: 'full', title: 'T', inputSchema: { z: 1, a: 2 }, annotations: {}, extra: true });
    return (await kit.context.getTools()).map((tool) => [
      tool,
      Reflect.ownKeys(tool).filter((key) => !isLaterMember(key)),
      [tool.annotations, tool.inputSchema].map((member) => Object.keys(member ?? {})),
      Object.getPrototypeOf(tool) === Object.prototype,
    ]);
  },

  'each listing is fresh': async (kit) => {
    await kit.register({ inputSchema: { properties: {} }, annotations: {} });
    const first = await kit.find();
    first.inputSchema.properties.added = true;
    first.annotations.debugging = true;
    first.description = 'Changed.';
    return kit.find();
  },

  'a listing is of the moment that it was asked for': async (kit) => {
    const lifetime = kit.controller();
    const before = kit.names();
    kit.register({}, { signal: lifetime.signal }).catch(() => {});
    const during = kit.names();
    lifetime.abort();
    return Promise.all([before, during, kit.names()]);
  },

  options: async (kit) => {
    await kit.register();
    const lists = [[], ['https://a.example'], ['http://a.example'], ['*'], [''], 'https://a.example', null, {}];
    const options = [undefined, null, {}, 3, ...lists.map((fromOrigins) => ({ fromOrigins }))];
    return kit.each(options, async (given) => (await kit.context.getTools(given)).length);
  },
};
