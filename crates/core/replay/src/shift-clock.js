/**
 * Runs in the page. Moves every way in which a script reads the date. Timers and `performance.now()` run as before.
 * @param {number} shift In milliseconds.
 */
export function shiftClock(shift) {
  const RealDate = Date;
  const realNow = Date.now;
  const now = () => realNow() + shift;
  RealDate.now = now;
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => String(new RealDate(now())),
    construct: (_, args, subclass) => Reflect.construct(RealDate, args.length ? args : [now()], subclass),
  });

  /**
   * @param {object} owner
   * @param {string} name
   * @param {'value' | 'get' | 'set'} part
   * @param {(call: (...args: any[]) => any, ...args: any[]) => unknown} around
   */
  function wrap(owner, name, part, around) {
    const original = Object.getOwnPropertyDescriptor(owner, name)?.[part];
    if (!original) return;
    /** @type {ProxyHandler<Function>['apply']} */
    const apply = (_, self, args) => around(original.bind(self), ...args);
    Object.defineProperty(owner, name, { [part]: new Proxy(original, { apply }) });
  }

  /** @param {(date: unknown) => unknown} format */
  const orNow = (format, date = now()) => format(date);
  wrap(Intl.DateTimeFormat.prototype, 'format', 'get', (get) => orNow.bind(null, get()));
  wrap(Intl.DateTimeFormat.prototype, 'formatToParts', 'value', orNow);
  wrap(Performance.prototype, 'timeOrigin', 'get', (get) => get() + shift);

  // The browser's own clock decides when a cookie expires, and would drop one that lasts until "tomorrow".
  wrap(Document.prototype, 'cookie', 'set', (set, cookie) =>
    set(
      String(cookie).replace(/(?<=;\s*expires=)[^;]+/i, (date) =>
        RealDate.parse(date) > now() ? new RealDate(RealDate.parse(date) - shift).toUTCString() : date,
      ),
    ),
  );

  const { Now, Instant } = Reflect.get(globalThis, 'Temporal') ?? {};
  if (!Now) return;
  Now.instant = () => Instant.fromEpochMilliseconds(now());
  Now.zonedDateTimeISO = (zone = Now.timeZoneId()) => Now.instant().toZonedDateTimeISO(zone);
  for (const kind of ['DateTime', 'Date', 'Time']) {
    Now[`plain${kind}ISO`] = (/** @type {string} */ zone) => Now.zonedDateTimeISO(zone)[`toPlain${kind}`]();
  }
}
