// What `loadPart('validator')` gives: JSON Schema validation for the panels. Values cross as JSON text.

import type { Audit } from './audit.js';

export type { Violation } from '../generated/schema.js';

export interface CompiledSchema {
  /** JSON text of `Violation[]`: `[]` for valid input. `format` is never a rule. Throws if `input` is not JSON. */
  validate(input: string): string;
  /** The same, against the subschema at a JSON Pointer. */
  validateAt(pointer: string, input: string): string;
  free(): void;
}

export interface ValidatorPart extends Audit {
  /** Throws an `Error` in plain words for a schema that is malformed, too large or refers to another document. */
  compile(schema: string): CompiledSchema;
  /** Whether a schema's `pattern` accepts `text`. */
  matchesPattern(pattern: string, text: string): boolean;
  /** A short text that `pattern` is likely to accept. */
  samplePattern(pattern: string): string | undefined;
  /** Whether `text` has this `format`. A format that is not known fits every text. */
  fitsFormat(format: string, text: string): boolean;
}

declare module '../runtime/provide.js' {
  interface Parts {
    validator: ValidatorPart;
  }
}
