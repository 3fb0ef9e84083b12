// The browser is never told a tool's stableKey, so it is read as the tool is registered.
(() => {
  const prototype = globalThis.ModelContext?.prototype;
  if (!prototype) return;
  const keys = new Map();
  Object.defineProperty(globalThis, Symbol.for('machvive.stableKeys'), { value: keys });
  prototype.registerTool = new Proxy(prototype.registerTool, {
    apply(register, context, args) {
      const key = args[0]?.execute?.[Symbol.for('machvive.stableKey')];
      if (typeof key === 'string') keys.set(args[0].name, key);
      return Reflect.apply(register, context, args);
    },
  });
})();
