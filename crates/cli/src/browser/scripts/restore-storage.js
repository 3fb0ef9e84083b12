// @ts-check

/**
 * @typedef {{ keyPath?: string, keyPathArray?: string[] }} Keyed
 * @typedef {Keyed & { name: string, unique: boolean, multiEntry: boolean }} Index
 * @typedef {{ key?: IDBValidKey, keyEncoded?: unknown, value?: unknown, valueEncoded?: unknown }} Row
 * @typedef {Keyed & { name: string, autoIncrement: boolean, indexes: Index[], records: Row[] }} Store
 * @typedef {{ name: string, version: number, stores: Store[] }} Database
 */

/**
 * Fills this origin's localStorage and IndexedDB from the two lists of a Playwright storage state.
 * @param {string} items
 * @param {string} databases
 */
// biome-ignore lint/correctness/noUnusedVariables: storage_state.rs appends the call
async function restoreStorage(items, databases) {
  for (const { name, value } of JSON.parse(items)) localStorage.setItem(name, value);
  await Promise.all(JSON.parse(databases).map(restoreDatabase));
}

/** @param {Database} database */
function restoreDatabase({ name, version, stores }) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      try {
        for (const store of stores) restoreStore(opening.result, store);
      } catch (error) {
        reject(error);
      }
    };
    opening.onsuccess = () => resolve(opening.result.close());
    opening.onerror = () => reject(opening.error);
  });
}

/**
 * @param {IDBDatabase} database
 * @param {Store} saved
 */
function restoreStore(database, { name, autoIncrement, keyPath, keyPathArray, indexes, records }) {
  const store = database.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
  for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
  for (const row of records) {
    const value = 'value' in row ? row.value : decode(row.valueEncoded);
    store.add(value, 'key' in row ? row.key : decode(row.keyEncoded));
  }
}

/**
 * Reads a value that JSON cannot hold, as Playwright encodes it.
 * @param {any} encoded
 * @param {unknown[]} containers Those read so far, which a `ref` counts from 1.
 * @returns {any}
 */
function decode(encoded, containers = []) {
  if (typeof encoded !== 'object' || encoded === null) return encoded;
  if (Array.isArray(encoded)) return decodeContainer(encoded, containers);
  // Older releases of Playwright spell containers as objects.
  if ('a' in encoded) return decodeContainer(['a', ...encoded.a], containers);
  if ('o' in encoded) {
    return decodeContainer(['o', ...encoded.o.flatMap((/** @type {any} */ { k, v }) => [k, v])], containers);
  }
  if ('ref' in encoded) return containers[encoded.ref - 1];
  if ('v' in encoded) return encoded.v === 'undefined' ? undefined : encoded.v === 'null' ? null : Number(encoded.v);
  if ('d' in encoded) return new Date(encoded.d);
  if ('bi' in encoded) return BigInt(encoded.bi);
  if ('r' in encoded) return new RegExp(encoded.r.p, encoded.r.f);
  if ('e' in encoded) return Object.assign(new Error(encoded.e.m), { name: encoded.e.n, stack: encoded.e.s });
  if ('ab' in encoded) return decodeBytes(encoded.ab.b);
  if ('ta' in encoded) return new TYPED_ARRAYS[encoded.ta.k](decodeBytes(encoded.ta.b));
  throw new TypeError(`a stored value has the unknown encoding "${Object.keys(encoded)}"`);
}

/**
 * @param {any[]} encoded A letter for its kind, then its items, or its keys and values in turn.
 * @param {unknown[]} containers
 */
function decodeContainer([kind, ...items], containers) {
  /** @type {any} */
  const container = kind === 'a' ? [] : kind === 's' ? new Set() : kind === 'm' ? new Map() : Object.create(null);
  containers.push(container);
  const values = items.map((item) => decode(item, containers));
  values.forEach((value, index) => {
    if (kind === 'a') container.push(value);
    else if (kind === 's') container.add(value);
    else if (index % 2 === 0) return;
    else if (kind === 'm') container.set(values[index - 1], value);
    else container[values[index - 1]] = value;
  });
  return container;
}

/** @param {string} base64 */
const decodeBytes = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer;

/** @type {any} */
const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};
