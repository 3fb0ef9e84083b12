// What the wasm module imports. As one object, since wasm-bindgen repeats a key for each function imported directly.

export * as guard from './guard.js';
