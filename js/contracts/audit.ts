// What the validator's wasm module offers of the audit. All values cross as JSON text.

export type { Finding } from '../generated/audit.js';

export interface Audit {
  /**
   * Audits the tools of one page. Returns the JSON text of `Finding[]`, each tool's errors first.
   * @param descriptors JSON text of an array of descriptors. A form tool's may carry `secretParams` and `unnamedControls`.
   * @param off JSON text of `{[toolName]: ruleId[]}`: rules that are switched off.
   */
  auditTools(descriptors: string, off: string): string;
  /**
   * Audits logged calls. Returns the JSON text of `Finding[]`, one for each tool, rule and place.
   * @param calls JSON text of the audit crate's `CallTexts`: entries, and the descriptors that they name.
   * @param off As for `auditTools`.
   */
  auditCalls(calls: string, off: string): string;
}
