declare module '*.css' {
  /** The sheet's text, with its imports inlined. */
  const text: string;
  export default text;
}

/** Newer than TypeScript's library. */
interface Uint8ArrayConstructor {
  fromHex(hex: string): Uint8Array<ArrayBuffer>;
}
