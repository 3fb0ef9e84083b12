import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cases, hasCases, root } from '../support/fixtures.js';
import { expect, register, test } from './panel.js';

const read = (path) => JSON.parse(readFileSync(path, 'utf8'));

test('each form case sends or refuses what it says, by real typing', async ({ panel }) => {
  test.slow();
  await panel.open();
  for (const { id, schema, fill, expect: sent, refuse } of read(
    join(root, 'crates/core/form/tests/forms/forms.json'),
  )) {
    await test.step(id, async () => {
      await panel.show(schema, id);
      for (const [pointer, entered] of Object.entries(fill)) {
        const field = panel.field(pointer);
        const type = await field.evaluate((control) => control.type);
        if (type === 'select-one') await field.selectOption({ value: JSON.stringify(entered) });
        else if (type === 'checkbox') await field.setChecked(entered);
        else await field.pressSequentially(entered);
      }
      if (!refuse) return expect(await panel.send()).toEqual(sent);
      const before = await panel.received();
      await panel.run.click();
      await expect(panel.field(refuse)).toBeFocused();
      await expect(panel.page.locator('[aria-invalid=true]')).toHaveAttribute('data-pointer', refuse);
      expect(await panel.received()).toEqual(before);
    });
  }
});

test('every real tool shows a form that runs its example, with no console error', async ({ panel, page, errors }) => {
  test.skip(!hasCases, 'the real tools are not here');
  test.slow();
  const tools = read(join(cases, 'real-tools.json')).tools.map((tool, index) => ({
    ...tool,
    name: `${tool.name}.${index}`,
  }));
  await panel.open();
  await register(page, tools);
  const faults = await panel.element.evaluate(async (element, tools) => {
    const find = (selector) => element.shadowRoot.querySelector(selector);
    const until = async (condition) => {
      while (!condition()) await new Promise((resume) => setTimeout(resume));
    };
    const faults = [];
    for (const { name, inputSchema } of tools) {
      await element.select(name);
      for (const property of Object.keys(inputSchema?.properties ?? {})) {
        if (!find(`[data-pointer^="/${property}"], .group-action`)) faults.push(`${name} lacks ${property}`);
      }
      [...find('[part=form]').querySelectorAll('button')]
        .find((button) => /Fill example/.test(button.textContent))
        .click();
      find('[part=run]').click();
      await until(() => find('[part=result][data-status=ok], .refusal'));
      if (find('.refusal, .notice')) faults.push(`${name}: ${find('[part=form]').textContent}`);
    }
    return faults;
  }, tools);
  expect(faults).toEqual([]);
  expect(await panel.received()).toHaveLength(78);
  expect(errors).toEqual([]);
});
