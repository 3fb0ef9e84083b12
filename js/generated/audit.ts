// Generated from the Rust types. To write it again: UPDATE_EXPECT=1 cargo test generated

/**
 * One problem, where it is, and what to do about it.
 */
export type Finding = { rule: Rule, severity: Severity, 
/**
 * `None` for a finding about all the tools together.
 */
tool: string | null, 
/**
 * The tool's position in the audited list, since names can repeat.
 */
index: number | null, 
/**
 * A JSON Pointer into the descriptor, or into the logged call.
 */
place: string, message: string, fix: string, };

/**
 * One check. Its id is public: users name it to switch it off.
 */
export type Rule = "invalid-name" | "duplicate-name" | "missing-description" | "invalid-schema" | "unknown-required" | "unsatisfiable-schema" | "unnamed-control" | "instructs-agent" | "hidden-characters" | "false-read-only" | "auto-submits-secret" | "unacknowledged-destructive" | "secret-in-response" | "result-breaks-schema" | "example-breaks-schema" | "unsatisfiable-param" | "choices-in-prose" | "unconfirmed-action" | "undescribed-param" | "secret-param" | "long-name" | "long-description" | "long-param-description" | "similar-tools" | "too-many-tools" | "undescribed-operation" | "personal-data-in-response" | "failure-as-success" | "misused-param" | "secret-in-result" | "personal-data-in-result" | "bare-empty-list" | "long-output";

/**
 * Errors fail a run; warnings do not.
 */
export type Severity = "error" | "warning";
