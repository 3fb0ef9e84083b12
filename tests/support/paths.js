import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const onPath = (...names) =>
  names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const pkg = resolve(root, process.env.MACHVIVE_PKG ?? 'pkg');
export const target = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target');
export const cli = join(target, 'debug/machvive');
export const chrome = process.env.CHROME ?? onPath('chromium', 'chromium-browser', 'google-chrome');
const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'machvive-webmcp');
/** The Chromium of the origin trial, whose WebMCP differs. Tests that need it skip where it is absent. */
export const chrome150 =
  process.env.CHROME_150 ?? [join(cache, 'chromium-150/usr/lib/chromium/chromium')].find(existsSync);
export const firefox = process.env.FIREFOX ?? onPath('firefox', 'firefox-esr');

/** Test data that may not enter the repository. Tests that need it skip where it is absent. */
export const cases = resolve(root, '../shared/cases');
export const hasCases = existsSync(cases);
