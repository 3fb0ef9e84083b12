export * from './webmcp-polyfill.js';
export * from './webmcp-analytics.js';
export * from './webmcp-inspect.js';
export * from './lorum-ipsum.js';
export * from './sdk.js';
