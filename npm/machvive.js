#!/usr/bin/env node
// Starts the machvive program for this platform.

import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';

const platform = `${process.platform}-${process.arch}`;
const name = process.platform === 'win32' ? 'machvive.exe' : 'machvive';

/** @param {string} path */
const inPackage = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** A tarball that was packed from a checkout has the program inside. A release has a package for each platform. */
function findProgram() {
  const packed = inPackage(`pkg/bin/${platform}/${name}`);
  if (existsSync(packed)) return packed;
  try {
    return createRequire(import.meta.url).resolve(`machvive-webmcp-${platform}/${name}`);
  } catch {
    return fail(`this copy of machvive-webmcp has no program for ${platform}`);
  }
}

/**
 * @param {string} problem
 * @returns {never}
 */
function fail(problem) {
  console.error(`error: ${problem}.
If it was installed with --omit=optional, or on another platform, install it again here.
Otherwise build it here, with Rust, in a checkout of machvive-webmcp:
  npm pack                                  # a tarball with the program, to install in your app
  cargo install --locked --path crates/cli  # or the program alone`);
  process.exit(2);
}

const program = findProgram();
const env = { MACHVIVE_PKG: inPackage('pkg'), ...process.env };
const child = spawn(program, process.argv.slice(2), { stdio: 'inherit', env });
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']))
  process.on(signal, () => child.kill(signal));
child.on('error', (error) => fail(`${program} does not start: ${error.message}`));
child.on('exit', (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
