import { admitGuest, closeSteps, observeFlow, recordFlow, stopRecordingFlow } from '#wasm/recorder';
import type { Probe } from '../contracts/probe.js';
import { FULL_WATCH, type Observation } from '../generated/flow.js';
import { pageProbe } from '../probe/index.js';
import { isWorkLeft } from './web-storage.js';

const HOST = Symbol.for('machvive.flow-host');
const MAX_EARLY_OBSERVATIONS = 100;

/** The way from a frame's recorder to the recorder that keeps the tab's flow. */
interface FlowHost {
  join(startedAt: number): unknown;
}

/**
 * Keeps what the probe sees until the recorder runs, and starts it for a person's first action.
 * Returns the function that hands all of it over.
 */
export function watchFlow(startRecorder: () => boolean): () => void {
  // A page and its frames share one probe, so the first recorder leaves its address there for the others.
  const probe: Probe & { [HOST]?: typeof admitGuest } = pageProbe();
  const admit = probe[HOST];
  const host: FlowHost | undefined = admit && { join: (startedAt) => admit(startedAt, closeSteps) };
  probe[HOST] ??= (...guest) => startRecorder() && admitGuest(...guest);
  if (window === top) probe.announceRecorder();

  let early: [Observation, number][] = [];
  let tell = (observation: Observation, at: number) => {
    const isRestored = observation.saw === 'arrived' && early.length > 0;
    if (isRestored) early = [];
    const isFull = early.push([observation, at]) >= MAX_EARLY_OBSERVATIONS;
    const isNeeded = isFull || observation.saw === 'action' || (isRestored && isWorkLeft());
    if (isNeeded && !startRecorder()) subscription.stop();
  };
  // A step that the previous page left open goes on here. Otherwise only the requests of the opening are read.
  const openingWatch = host ? null : { ...FULL_WATCH, console: false, texts: 0, opening: true };
  const watch = isWorkLeft() ? { ...FULL_WATCH, opening: !host } : openingWatch;
  const subscription = probe.observe((observation) => tell(observation, performance.now()), watch);
  if (host) {
    addEventListener('pagehide', ({ persisted }) => {
      if (persisted) return;
      if (tell === observeFlow) stopRecordingFlow();
      subscription.stop();
    });
  }

  return () => {
    recordFlow(probe, subscription, window === top, host);
    tell = observeFlow;
    for (const [observation, at] of early.splice(0)) tell(observation, at);
  };
}
