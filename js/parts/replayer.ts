import * as glue from '#wasm/replayer';
import bytes from '#wasm/replayer.bytes';
import type { Replay, ReplayerPart, ReplayServices } from '../contracts/replayer.js';
import { providePart } from '../runtime/provide.js';
import { start } from '../runtime/wasm.js';

providePart('replayer', async (): Promise<ReplayerPart> => {
  await start(glue.default, bytes);

  // The log and the panel both ask on a new page, and the second must not overtake the first.
  let asked: Promise<glue.Replay | undefined> = Promise.resolve(undefined);
  const current = (services: ReplayServices) => {
    const ask = () => glue.current(services);
    asked = asked.then(ask, ask);
    return asked;
  };

  return {
    prepare: (recording, services, options) => glue.prepare(recording, services, options) as Replay,
    current: current as ReplayerPart['current'],
    report: glue.report,
    async replayAll(recording, services, options) {
      const replay = recording === undefined ? await current(services) : glue.prepare(recording, services, options);
      if (!replay) throw new Error('This tab has no replay to resume.');
      return replay.runToEnd(options);
    },
  };
});
