// Generated from the Rust types. To write it again: UPDATE_EXPECT=1 cargo test generated
import type { Personal } from './model.js';

/**
 * How a [`Gate`] treats what passes it.
 */
export type GateOptions = { personal?: Personal, 
/**
 * Further values to mask wherever they occur.
 */
mask?: Array<string>, 
/**
 * Whether to gather a review, which takes another pass.
 */
review?: boolean, };

/**
 * What a gate did to a file, and what it may have missed. Each list is in the order of first appearance.
 */
export type Review = { 
/**
 * Secrets. Each `value` is a placeholder.
 */
masked: Array<ReviewItem>, 
/**
 * Personal data. Each `value` is the real one.
 */
replaced: Array<ReviewItem>, 
/**
 * Values that look random and are still in the file.
 */
kept: Array<ReviewItem>, 
/**
 * How many further values the lists had no room for.
 */
leftOut: number, };

/**
 * One value, however often it occurs.
 */
export type ReviewItem = { value: string, 
/**
 * What the file has in place of a personal value.
 */
standIn?: string, 
/**
 * Such as `Its field is named "password"`.
 */
why: string, 
/**
 * Where it first occurs, such as `sign_in, params, user.password`.
 */
place: string, count: number, };
