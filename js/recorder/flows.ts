import { admitGuest, closeSteps, recordFlow, stopRecordingFlow } from '#wasm/recorder';
import type { Probe } from '../contracts/probe.js';
import { pageProbe } from '../probe/index.js';

const HOST = Symbol.for('machvive.flow-host');

/** The way from a frame's recorder to the recorder that keeps the tab's flow. */
interface FlowHost {
  join(startedAt: number): unknown;
}

/** A page and its frames share one probe, so the first recorder leaves its address there for the others. */
export function startFlowRecorder(): void {
  const probe: Probe & { [HOST]?: typeof admitGuest } = pageProbe();
  const admit = probe[HOST];
  const host: FlowHost | undefined = admit && { join: (startedAt) => admit(startedAt, closeSteps) };
  if (window === top) probe.announceRecorder();
  recordFlow(probe, window === top, host);
  if (host) addEventListener('pagehide', ({ persisted }) => persisted || stopRecordingFlow());
  else probe[HOST] = admitGuest;
}
