import init, * as glue from '#wasm/validator';
import bytes from '#wasm/validator.bytes';
import type { ValidatorPart } from '../contracts/validator.js';
import { providePart } from '../runtime/provide.js';
import { start } from '../runtime/wasm.js';

providePart('validator', async (): Promise<ValidatorPart> => {
  await start(init, bytes);
  return { ...glue };
});
