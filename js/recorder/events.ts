import type { CallLogApi, ChangeDetail, ChangeReason, Entry } from '../contracts/call-log.js';
import { inPage } from '../runtime/shared.js';

/** Mirrors a log's `change` event on `window`. */
export const CALL_EVENT = 'machvive-webmcp-call';

/** In the order of `Reason` in the recorder's `book.rs`. */
const REASONS = ['start', 'add', 'update', 'remove', 'clear', 'import', 'restore', 'sync', 'storage'] as const;

/** Most events have no listener, so their detail is made when it is first read. */
export function detailOnDemand(log: CallLogApi, reason: number, entry: () => Entry | undefined): () => ChangeDetail {
  let detail: ChangeDetail | undefined;
  const read = () => {
    detail ??= {
      reason: REASONS[reason] as ChangeReason,
      entry: entry(),
      get entries() {
        return log.entries;
      },
    };
    return detail;
  };
  // A removed entry cannot be looked up later.
  if (REASONS[reason] === 'remove') read();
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
