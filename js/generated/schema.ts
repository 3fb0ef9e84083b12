// Generated from the Rust types. To write it again: UPDATE_EXPECT=1 cargo test generated

/**
 * One broken rule.
 */
export type Violation = { 
/**
 * Where in the input. A missing or unexpected property has that property's own pointer.
 */
pointer: string, 
/**
 * The schema keyword.
 */
keyword: string, 
/**
 * One sentence, which never quotes the input.
 */
message: string, };
