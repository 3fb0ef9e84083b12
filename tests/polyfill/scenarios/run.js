import { Kit } from './kit.js';

/** Runs a group's scenarios in this page, and gives the JSON text of what each observed. */
export async function run(group, seeds) {
  const { default: exported } = await import(`./${group}.js`);
  const scenarios = typeof exported === 'function' ? exported(seeds) : exported;
  const observations = {};
  for (const [name, scenario] of Object.entries(scenarios)) {
    const kit = new Kit();
    try {
      const result = await scenario(kit);
      await kit.settle();
      observations[name] = JSON.parse(kit.serialise({ result, log: kit.log }));
    } catch (cause) {
      throw new Error(`The scenario "${name}" threw ${cause}\n${cause?.stack}`);
    } finally {
      await kit.tidy();
    }
  }
  return JSON.stringify(observations);
}
