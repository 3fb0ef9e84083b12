import { chrome } from './paths.js';

/** A name for the test server that is no secure context. */
export const INSECURE_HOST = 'insecure.test';

/** Playwright's launch options for Chromium, with its own WebMCP or without. */
export const launchOptions = (native) => ({
  executablePath: chrome,
  args: [
    native ? '--enable-features=WebMCP' : '--disable-blink-features=WebMCP',
    `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1`,
    '--no-proxy-server',
    '--disable-quic',
  ],
});
