// What the validator's wasm module offers of the audit. All values cross as JSON text.

export interface Finding {
  /** The rule's id, such as `undescribed-param`. */
  rule: string;
  severity: 'error' | 'warning';
  /** The tool's name; `null` for a finding about the whole set, such as `too-many-tools`. */
  tool: string | null;
  /** The tool's position in the audited list (names can repeat); `null` for the whole set and for calls. */
  index: number | null;
  /** A JSON Pointer into the descriptor, or into the logged call (`/result/user/email`). */
  place: string;
  message: string;
  fix: string;
}

export interface Audit {
  /**
   * Audits the tools of one page. Returns the JSON text of `Finding[]`, each tool's errors first.
   * @param descriptors JSON text of an array of descriptors. A form tool's may carry `secretParams`.
   * @param off JSON text of `{[toolName]: ruleId[]}`: rules that are switched off.
   */
  auditTools(descriptors: string, off: string): string;
  /**
   * Audits logged calls. Returns the JSON text of `Finding[]`, one for each tool, rule and place.
   * @param calls JSON text of an array of entries; only `tool`, `status` and `result` are read.
   * @param off As for `auditTools`.
   */
  auditCalls(calls: string, off: string): string;
}
