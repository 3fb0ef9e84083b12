import type { CallLogApi } from '../contracts/call-log.js';
import { REPLAY_KEY, type ReplayServices } from '../contracts/replayer.js';
import { hub } from '../polyfill/hub.js';
import { loadPart } from '../runtime/parts.js';
import { provided } from '../runtime/provide.js';

export const replayServices = (log: CallLogApi): ReplayServices => ({
  hub,
  maskJson: (json) => log.maskJson(json),
  maskDescriptor: (json) => log.maskDescriptor(json),
  recordingOf: (ids) => log.exportAsync({ ids, space: 0 }),
});

/** Whether the previous page left a replay for this one. */
export function isReplayWaiting(): boolean {
  try {
    return sessionStorage.getItem(REPLAY_KEY) !== null;
  } catch {
    return false;
  }
}

export const mayHaveReplay = (): boolean => provided().has('replayer') || isReplayWaiting();

/** Has a replay that a tool's navigation interrupted go on, with or without a panel. */
export function resumeReplay(log: CallLogApi): void {
  loadPart('replayer')
    .then((replayer) => replayer.current(replayServices(log)))
    .catch((error) => console.error(error));
}
