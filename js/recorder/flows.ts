import { admitGuest, closeSteps, readInbox, recordFlow, stopRecordingFlow } from '#wasm/recorder';
import type { Probe } from '../contracts/probe.js';
import { FULL_WATCH, type Observation } from '../generated/flow.js';
import { pageProbe } from '../probe/index.js';
import { isWorkLeft } from './web-storage.js';

const HOST = Symbol.for('machvive.flow-host');
const MAX_HELD = 100;
/** The document may be gone before the recorder next looks. */
const URGENT: Observation['saw'][] = ['navigating', 'leaving', 'arrived', 'driven'];

/** An observation, with the page's steady clock and the time of day at that moment. */
type Held = [Observation, elapsedMs: number, time: number];

/** What the probe has seen and the recorder has yet to read. Reading many at once takes far less time. */
interface Inbox {
  /** Set by the recorder while it will look again soon. */
  waits: boolean;
  take(): Held[] | undefined;
}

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

  const held: Held[] = [];
  const inbox: Inbox = { waits: false, take: () => (held.length > 0 ? held.splice(0) : undefined) };
  let isRecording = false;
  const tell = (observation: Observation) => {
    const isRestored = !isRecording && observation.saw === 'arrived' && held.length > 0;
    if (isRestored) held.length = 0;
    const isFull = held.push([observation, performance.now(), Date.now()]) >= MAX_HELD;
    if (isRecording) {
      if (isFull || !inbox.waits || URGENT.includes(observation.saw)) readInbox();
    } else if (isFull || observation.saw === 'action' || (isRestored && isWorkLeft())) {
      if (!startRecorder()) subscription.stop();
    }
  };
  // A step that the previous page left open goes on here. Otherwise only the requests of the opening are read.
  const openingWatch = host ? null : { ...FULL_WATCH, console: false, texts: 0, opening: true };
  const watch = isWorkLeft() ? { ...FULL_WATCH, opening: !host } : openingWatch;
  const subscription = probe.observe(tell, watch);
  if (host) {
    addEventListener('pagehide', ({ persisted }) => {
      if (persisted) return;
      if (isRecording) stopRecordingFlow();
      subscription.stop();
    });
  }

  return () => {
    recordFlow(probe, subscription, inbox, window === top, host);
    isRecording = true;
    readInbox();
  };
}
