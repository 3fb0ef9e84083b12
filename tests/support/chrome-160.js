// A stand-in for Chrome 160's WebMCP, built on the browser's own. Load it before any other script.
//
// It follows `webmcp-types` 0.2.1: `getTools` gives opaque `Tool`s, each of one registration, and `executeTool` takes
// nothing else. It also has members that no generation has, `futureMember` and a third argument of `execute`, so that
// tests can see them pass through our script.

(() => {
  const { prototype } = ModelContext;
  const { registerTool, getTools, executeTool } = prototype;
  const REGISTRATIONS = Symbol.for('chrome-160.registrations');
  const registrations = new Map();
  Object.defineProperty(window, REGISTRATIONS, { value: registrations });
  const states = new WeakMap();

  function registrationOf({ window, name }) {
    try {
      return window[REGISTRATIONS]?.get(name);
    } catch {
      // It is of another origin.
    }
  }

  class Tool {}
  const members = {
    name: ({ listed }) => listed.name,
    title: ({ listed }) => listed.title,
    description: ({ listed }) => listed.description,
    inputSchema: ({ listed }) => listed.inputSchema ?? null,
    outputSchema: ({ registration }) => registration?.outputSchema ?? null,
    annotations: ({ listed }) => listed.annotations ?? null,
    origin: ({ listed }) => listed.origin,
    source: ({ listed }) => listed.window,
    futureMember: ({ registration }) => registration?.futureMember ?? null,
  };
  for (const [key, read] of Object.entries(members)) {
    Object.defineProperty(Tool.prototype, key, {
      enumerable: true,
      get() {
        return read(states.get(this));
      },
    });
  }

  Object.assign(prototype, {
    async registerTool(tool, options = undefined) {
      const { annotations, description, execute, futureMember, inputSchema } = tool;
      const name = `${tool.name}`;
      const { outputSchema, title } = tool;
      const wrapped = typeof execute === 'function' ? (input, given) => execute(input, given, 'future') : execute;
      const known = { annotations, description, execute: wrapped, inputSchema, name, title };
      const registration = { futureMember, outputSchema: outputSchema && JSON.parse(JSON.stringify(outputSchema)) };
      await registerTool.call(this, known, options);
      registrations.set(name, registration);
    },

    async getTools(options = undefined) {
      return (await getTools.call(this, options)).map((listed) => {
        const tool = new Tool();
        states.set(tool, { listed, registration: registrationOf(listed) });
        return tool;
      });
    },

    async executeTool(tool, ...rest) {
      const state = states.get(tool);
      if (!state)
        throw new TypeError("Failed to execute 'executeTool' on 'ModelContext': parameter 1 is not a 'Tool'.");
      if (registrationOf(state.listed) !== state.registration) throw new DOMException('It is gone.', 'OperationError');
      return executeTool.call(this, state.listed, ...rest).catch((error) => {
        throw error?.name === 'UnknownError' ? new DOMException(error.message, 'OperationError') : error;
      });
    },

    waitForToolsUntil(promise) {
      Promise.resolve(promise).catch(() => {});
    },
  });
})();
