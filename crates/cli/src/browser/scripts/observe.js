// @ts-check
// Passes on what the probe sees, and adds what only the CLI can: it is in the page before any script.

/** @import { Probe } from '../../../../../js/contracts/probe.js' */
/** @import { Observation, Watch } from '../../../../../js/generated/flow.js' */

/** @param {Probe} probe @param {Watch} watch @param {(json: string) => void} report */
// biome-ignore lint/correctness/noUnusedVariables: `probe.rs` adds the call
function observe(probe, watch, report) {
  /** A longer timer is no part of the step that set it. */
  const LONGEST_TIMER_MS = 1000;
  const { stringify } = JSON;
  /** @param {Observation} observation */
  const tell = (observation) => report(stringify(observation));

  probe.observe((seen) => {
    const mayBeEarly = document.readyState !== 'complete' && ['error', 'request'].includes(seen.saw);
    if (mayBeEarly) tell({ saw: 'parsing', scripts: document.scripts.length });
    tell(seen);
  }, watch);

  globalThis.setTimeout = new Proxy(setTimeout, {
    apply(set, self, args) {
      const [, ms] = args;
      // The timers of our own recorder come from wasm.
      if (typeof ms === 'number' && ms > 0 && ms <= LONGEST_TIMER_MS && !new Error().stack?.includes('wasm-function')) {
        tell({ saw: 'timer', ms: Math.ceil(ms) });
      }
      return Reflect.apply(set, self, args);
    },
  });
}
