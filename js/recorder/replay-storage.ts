// Shows the page a replay's copies of its stored items in place of the real ones, and keeps its writes among the copies.
// `crates/page/replayer/src/rewind.rs` makes the copies and ends their use.

import { REPLAY_STORAGE_KEY } from '../generated/replay.js';
import { wrapMethod } from '../probe/guest.js';

interface Index {
  /** Of each copy's key in `sessionStorage`. A copy is JSON: a text, or `null` for an item that is absent. */
  prefix: string;
  /** These stay real, so that a token which the page renews is not lost with the copies. */
  secrets: string[];
}

type Area = 'localStorage' | 'sessionStorage';

/** Returns the function that goes back to the real items by loading the page again, if there are copies. */
export function showReplayStorage(): (() => void) | undefined {
  const tab = sessionStorage;
  const index: Index | null = JSON.parse(tab.getItem(REPLAY_STORAGE_KEY) ?? 'null');
  if (!index) return undefined;

  const areas = (['localStorage', 'sessionStorage'] as const).map((area) => viewOf(area, tab, index));
  const areaOf = (storage: unknown) => areas.find(({ real, view }) => storage === real || storage === view);
  for (const { area, view } of areas) Object.defineProperty(window, area, { get: () => view });
  for (const name of ['getItem', 'setItem', 'removeItem', 'clear', 'key'] as const) {
    wrapMethod(Storage.prototype, name, (call, args, self) => {
      const method = areaOf(self)?.methods[name];
      return method ? Reflect.apply(method, undefined, args) : call();
    });
  }
  // Libraries announce their writes with this event, whose constructor takes only a real storage.
  window.StorageEvent = new Proxy(StorageEvent, {
    construct(original, [type, init], target) {
      const area = areaOf(init?.storageArea);
      const event = Reflect.construct(original, [type, area ? { ...init, storageArea: area.real } : init], target);
      return area ? Object.defineProperty(event, 'storageArea', { value: init.storageArea }) : event;
    },
  });
  // A page from the back/forward cache may still hold the state of a replay that is over.
  addEventListener('pageshow', ({ persisted }) => persisted && !tab.getItem(index.prefix) && location.reload());
  return () => {
    tab.removeItem(REPLAY_STORAGE_KEY);
    location.reload();
  };
}

function viewOf(area: Area, tab: Storage, { prefix, secrets }: Index) {
  const real = window[area];
  const { getItem, setItem, removeItem } = Storage.prototype;
  const start = `${prefix}${area}:`;
  const isOurs = (key: string) => key.startsWith('machvive');
  const isReal = (key: string) => isOurs(key) || secrets.includes(`${area}:${key}`) || !getItem.call(tab, prefix);

  const read = (key: string): string | null => {
    const copy = getItem.call(tab, start + key);
    return copy === null ? getItem.call(real, key) : JSON.parse(copy);
  };
  const write = (key: string, value: string | null) => {
    if (!isReal(key)) setItem.call(tab, start + key, JSON.stringify(value));
    else if (value === null) removeItem.call(real, key);
    else setItem.call(real, key, value);
  };
  const keys = () => {
    const copied = Object.keys(tab).flatMap((key) => (key.startsWith(start) ? key.slice(start.length) : []));
    return [...new Set([...Object.keys(real), ...copied])].filter((key) => read(key) !== null);
  };
  const methods = {
    getItem: (key: unknown) => read(`${key}`),
    setItem: (key: unknown, value: unknown) => write(`${key}`, `${value}`),
    removeItem: (key: unknown) => write(`${key}`, null),
    key: (at: number) => keys()[at] ?? null,
    clear() {
      for (const key of keys()) if (!isOurs(key)) write(key, null);
    },
  };

  const isItem = (key: string | symbol): key is string => typeof key === 'string' && !(key in Storage.prototype);
  const itemAt = (key: string | symbol) => (isItem(key) ? (read(key) ?? undefined) : undefined);
  const view = new Proxy(real, {
    get: (_, key) => (key === 'length' ? keys().length : isItem(key) ? itemAt(key) : Reflect.get(real, key)),
    has: (_, key) => (isItem(key) ? itemAt(key) !== undefined : key in real),
    ownKeys: keys,
    set(_, key, value) {
      if (!isItem(key)) return Reflect.set(real, key, value);
      methods.setItem(key, value);
      return true;
    },
    deleteProperty(_, key) {
      if (isItem(key)) write(key, null);
      return true;
    },
    getOwnPropertyDescriptor(_, key) {
      const value = itemAt(key);
      return value === undefined ? undefined : { value, writable: true, enumerable: true, configurable: true };
    },
  });
  return { area, real, view, methods };
}
