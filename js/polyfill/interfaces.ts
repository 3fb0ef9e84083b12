// The classes that the browser would have. The wasm module adds the members of `ModelContext`.

function declareToolEvent(name: string) {
  const declared = class extends Event {
    readonly #toolName: string;

    constructor(...args: [type: string, init?: EventInit & { toolName?: string }]) {
      super(...args);
      const { toolName = '' } = args[1] ?? {};
      this.#toolName = `${toolName}`;
    }

    get toolName() {
      return this.#toolName;
    }
  };
  Object.defineProperty(declared.prototype, 'toolName', { enumerable: true });
  return Object.defineProperties(declared, { length: { value: 1 }, name: { value: name } });
}

export function declareInterfaces() {
  class ModelContext extends EventTarget {
    constructor() {
      super();
      throw new TypeError("Failed to construct 'ModelContext': Illegal constructor");
    }
  }
  // A minifier renames classes.
  Object.defineProperty(ModelContext, 'name', { value: 'ModelContext' });
  return [ModelContext, declareToolEvent('ToolActivatedEvent'), declareToolEvent('ToolCancelEvent')];
}
