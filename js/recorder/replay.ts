import type { CallLogApi } from '../contracts/call-log.js';
import type { ReplayServices } from '../contracts/replayer.js';
import { FULL_WATCH } from '../generated/flow.js';
import { FRAME_REPLAY_KEY, REPLAY_KEY, REPLAY_MARK } from '../generated/replay.js';
import { hub } from '../polyfill/hub.js';
import { attempt } from '../probe/guest.js';
import { pageProbe } from '../probe/index.js';
import { loadPart } from '../runtime/parts.js';
import { provided } from '../runtime/provide.js';
import { showReplayStorage } from './replay-storage.js';

export const replayServices = (log: CallLogApi): ReplayServices => ({
  hub,
  log,
  get probe() {
    return pageProbe();
  },
});

/** Whether the previous page left a replay for this one. */
export function isReplayWaiting(): boolean {
  try {
    return sessionStorage.getItem(window === top ? REPLAY_KEY : FRAME_REPLAY_KEY) !== null;
  } catch {
    return false;
  }
}

export const mayHaveReplay = (): boolean => provided().has('replayer') || isReplayWaiting();

/** Has a replay that a navigation interrupted go on, with or without a panel. */
export function resumeReplay(log: CallLogApi): void {
  // What the page does as it loads belongs to the step that opened it, and the replayer comes later.
  Reflect.set(globalThis, Symbol.for(REPLAY_MARK), true);
  pageProbe().setDriven(true);
  pageProbe().hold(FULL_WATCH);
  const leaveReplayStorage = window === top ? attempt(showReplayStorage) : undefined;
  loadPart('replayer')
    .then((replayer) => replayer.current(replayServices(log)))
    .catch((error) => {
      console.error(error);
      leaveReplayStorage?.();
    });
}
