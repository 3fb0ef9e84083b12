import { test as base, expect, SCRIPT } from '../support/fixtures.js';

export { expect };
export const TAG = 'machvive-webmcp-inspect';

/** Registers tools that note their input in `window.received`. The schema crosses as text, so `__proto__` survives. */
export function register(page, tools) {
  return page.evaluate(async (text) => {
    window.received ??= [];
    window.lifetimes ??= {};
    for (const tool of JSON.parse(text)) {
      window.lifetimes[tool.name]?.abort();
      window.lifetimes[tool.name] = new AbortController();
      const execute = (input) => `call ${window.received.push(JSON.stringify(input))}`;
      const { signal } = window.lifetimes[tool.name];
      await document.modelContext.registerTool({ description: 'Notes its input.', ...tool, execute }, { signal });
    }
  }, JSON.stringify(tools));
}

/** A page with a tool for each of these `execute` functions. */
export function tools(functions) {
  const register = ([name, execute]) =>
    `document.modelContext.registerTool({ name: '${name}', description: 'A tool.', execute: ${execute} });`;
  return `<script>${Object.entries(functions).map(register).join('')}</script>`;
}

class Panel {
  constructor(page, open) {
    this.page = page;
    this.open = (body = '', headers = undefined, attributes = '') =>
      open(`${SCRIPT}${body}<${TAG} ${attributes}></${TAG}>`, headers);
    this.element = page.locator(TAG);
    this.run = page.locator('[part=run]');
    this.result = page.locator('[part=result]');
    this.tools = page.locator('[part=tool]');
  }

  /** Opens a page with one tool, `probe`, whose schema has these properties. */
  async withProperties(properties, rest = {}) {
    await this.open();
    await this.show({ type: 'object', properties, ...rest });
  }

  async show(inputSchema, name = 'probe') {
    await register(this.page, [{ name, inputSchema }]);
    await this.select(name);
  }

  select(name) {
    return this.element.evaluate((element, name) => element.select(name), name);
  }

  field(pointer) {
    return this.page.locator(`[data-pointer=${JSON.stringify(pointer)}]`);
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  tab(name) {
    return this.page.getByRole('tab', { name, exact: true }).click();
  }

  received() {
    return this.page.evaluate(() => window.received);
  }

  /** Runs the tool, and gives the input that it received. */
  async send(trigger = () => this.run.click()) {
    const calls = (await this.received()).length + 1;
    await trigger();
    await expect.poll(() => this.received()).toHaveLength(calls);
    await expect(this.result).toContainText(`call ${calls}`);
    return JSON.parse((await this.received()).at(-1));
  }

  stored() {
    return this.page.evaluate(() => localStorage.getItem('machvive-webmcp:drafts') ?? '');
  }
}

export const test = base.extend({
  panel: async ({ page, open, errors }, use) => {
    await use(new Panel(page, open));
    expect(
      errors.filter((error) => /panicked|RuntimeError|closure invoked|Trusted|Content Security/.test(error)),
    ).toEqual([]);
  },
});
