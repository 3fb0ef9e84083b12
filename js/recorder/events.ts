import type { Recorder } from '#wasm/recorder';
import type { ChangeDetail, ChangeReason, Entry } from '../contracts/call-log.js';
import { inPage } from '../runtime/shared.js';

/** Mirrors a log's `change` event on `window`. */
export const CALL_EVENT = 'machvive-webmcp-call';

/** Most events have no listener, so their detail is made when it is first read. @internal */
export function detailOnDemand(recorder: Recorder, reason: ChangeReason, startedAt: number, turn?: number) {
  let detail: ChangeDetail | undefined;
  const read = (): ChangeDetail => {
    detail ??= {
      reason,
      entry: turn === undefined ? undefined : recorder.announcedEntry(startedAt, turn),
      get entries() {
        return recorder.announcedEntries() as Entry[];
      },
    };
    return detail;
  };
  // A removed entry cannot be looked up later.
  if (reason === 'remove') read();
  return read;
}

/** Some server runtimes lack it. */
const EventBase = (inPage ? CustomEvent : class {}) as typeof CustomEvent;

export class ChangeEvent extends EventBase<ChangeDetail> {
  readonly #read: () => ChangeDetail;

  constructor(type: string, read: () => ChangeDetail) {
    super(type);
    this.#read = read;
  }

  override get detail(): ChangeDetail {
    return this.#read();
  }
}
