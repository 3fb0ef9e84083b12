// Commands that a benchmark runs and times.

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { chrome } from '../../tests/support/paths.js';

/** Runs commands in a folder. One that fails, as for a step that is not the same, fails the benchmark. */
export function commandsIn(cwd, env = {}) {
  const options = { cwd, env: { ...process.env, CHROME: chrome, ...env }, maxBuffer: 1 << 26 };
  const run = (program, ...args) => promisify(execFile)(program, args, options);
  const timed =
    (...command) =>
    async () => {
      const start = performance.now();
      await run(...command);
      return performance.now() - start;
    };
  return { run, timed };
}
