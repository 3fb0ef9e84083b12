import { circular, thrower } from './kit.js';
import { seeded } from './random.js';

const NAMES = ['a', 'b', 'c'];

/** Bursts of operations. A burst is one task, and the registry comes to rest between bursts. */
export default seeded(async (kit, { chance, pick, some }) => {
  const [lifetimes, callers, gates] = [[], [], []];
  let answers = {};
  let count = 0;
  const keep = (list, item) => list[list.push(item) - 1];
  // Chromium does not order the answers to different kinds of request, so each is kept under its own label.
  const track = (label, promise) => {
    const key = `${count++} ${label}`;
    kit.outcome(() => promise).then((outcome) => Object.assign(answers, { [key]: outcome }));
  };
  const heard = (what) => Object.assign(answers, { [what]: (answers[what] ?? 0) + 1 });
  for (const type of ['toolchange', 'toolactivated', 'toolcancel'])
    kit.on(kit.context, type, (event) => heard(`${type} ${event.toolName}`));

  const waits = ({ n }, { signal }) => {
    signal.onabort = () => heard(`abort in ${n}`);
    return keep(gates, Promise.withResolvers()).promise;
  };
  const handlers = [waits, waits, (input) => input, async () => '', thrower('no'), circular];

  function register() {
    const name = chance(0.1) ? 'not valid' : pick(NAMES);
    const members = { name, description: chance(0.1) ? '' : `Tool ${count}.`, execute: pick(handlers) };
    track(`register ${name}`, kit.register(members, { signal: keep(lifetimes, kit.controller()).signal }));
  }
  function call() {
    const tool = { name: pick(NAMES), description: 'Any.', origin, window };
    const { signal } = keep(callers, kit.controller());
    track(`call ${tool.name}`, kit.context.executeTool(tool, { n: count }, { signal }));
  }
  const list = () => track('list', kit.context.getTools());
  const unregister = () => pick(lifetimes)?.abort('unregistered');
  const cancel = () => pick(callers.slice(-3))?.abort('cancelled');
  const finish = () => pick(gates)?.[pick(['resolve', 'reject'])](count);

  for (let burst = 0; burst < 8; burst++) {
    some(5, () => pick([register, register, call, call, call, list, unregister, cancel, finish])());
    await kit.settle();
    kit.note(answers);
    answers = {};
  }
});
