// The probe: the one piece of code that reads and drives a page's DOM. It reports facts, and Rust judges them.
//
// The CLI joins these files into one script without a bundler (`crates/core/flow/src/script.rs`). So each `import` takes
// one line and renames nothing, no two files declare the same name, and no file touches the DOM as it loads.

/** @import { Probe } from '../contracts/probe.js' */
/** @import { Observation, Watch } from '../generated/flow.js' */
/** @import { Listener } from './listeners.js' */
import { aim } from './aim.js';
import { forgetRuns } from './appearing.js';
import { watchCalls } from './calls.js';
import { isFilled, isMiss, locate } from './find.js';
import { attempt, later, listen } from './guest.js';
import { hideInputs, inputs } from './inputs.js';
import { combinedWatch, listeners, mode, openingTroubles, report } from './listeners.js';
import { setAnswers } from './messages.js';
import { flush, noteLoaded, startMutations } from './mutations.js';
import { arrival, hasLanded, landing, noteEarlierScripts, reportLoaded, watchNavigation } from './navigation.js';
import { perform } from './perform.js';
import { adoptNewFrames, adoptRoot, adoptWindow, updateRealms } from './realms.js';
import { visibleText } from './text.js';

// The CLI and the page's script share a probe, and may be of different releases. Raise the number with any change to
// `contracts/probe.ts` or to `Observation`, and each then runs its own.
const INSTALLED = Symbol.for('machvive.probe.1');
const MAX_HELD = 2000;

/** @typedef {{ probe: Probe, adopt: typeof adoptWindow }} Installed */

/** What `hold` has kept for the next listener. @type {{ seen: Observation[], stop: () => void } | undefined} */
let held;
/** The probe started in this task, in a document that was ready, so no listener has had that document's text. */
let isLate = false;

/** The page's one probe, which starts on first use. A frame gets the probe of the page around it. @returns {Probe} */
export function pageProbe() {
  /** @type {Installed} */
  const installed = Reflect.get(window, INSTALLED) ?? attempt(() => Reflect.get(parent, INSTALLED)) ?? install();
  Reflect.defineProperty(window, INSTALLED, { value: installed });
  attempt(() => installed.adopt(window));
  return installed.probe;
}

/** @returns {Installed} */
function install() {
  startMutations(adoptNewFrames);
  watchNavigation({
    flush,
    onRestore() {
      forgetRuns();
      noteLoaded(document);
    },
  });
  const onReady = () => {
    if (hasLanded()) return;
    adoptRoot(document);
    reportLoaded();
    noteLoaded(document);
  };
  if (document.readyState === 'loading') listen(window, 'DOMContentLoaded', onReady, false);
  else {
    attempt(onReady);
    isLate = true;
    later(() => (isLate = false));
  }
  return { probe: makeProbe(), adopt: adoptWindow };
}

/** @type {Probe['observe']} */
function observe(tell, watch) {
  const backlog = held;
  held = undefined;
  /** @type {Listener} */
  const listener = { tell, watch: null };
  /** @param {Watch | null} next */
  const setWatch = (next) => {
    listener.watch = next;
    mode.watch = combinedWatch();
    updateRealms();
  };
  listeners.add(listener);
  setWatch(watch);
  if (isLate) noteLoaded(document);
  backlog?.stop();
  for (const observation of backlog?.seen ?? [arrival(), ...(hasLanded() ? [landing(true)] : []), ...openingTroubles]) {
    attempt(() => tell(observation));
  }
  return {
    watch: setWatch,
    stop() {
      listeners.delete(listener);
      setWatch(null);
    },
  };
}

/** @returns {Probe} */
function makeProbe() {
  return {
    observe,
    hold(watch) {
      /** @type {Observation[]} */
      const seen = [];
      held = { seen, ...observe((observation) => seen.length < MAX_HELD && seen.push(observation), watch) };
    },
    announceRecorder() {
      noteEarlierScripts();
      attempt(watchCalls);
      report({ saw: 'recorderStarted' });
    },
    flush: () => void attempt(flush),
    start: () => ({
      url: location.href,
      viewport: { width: innerWidth, height: innerHeight },
      locale: navigator.language,
      // `Intl` takes 10 ms to start.
      timeZone:
        Reflect.get(window, 'Temporal')?.Now?.timeZoneId?.() ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
    }),
    setDriven(driven) {
      mode.driven = driven;
      if (driven) report({ saw: 'driven' });
    },
    find(target) {
      const found = locate(target);
      return isMiss(found) ? found : null;
    },
    perform,
    aim,
    answerDialogs(dialogs) {
      setAnswers(dialogs);
      updateRealms();
    },
    visibleText,
    areFilled: (fields) => fields.map(isFilled),
    inputs,
    hideInputs,
  };
}
