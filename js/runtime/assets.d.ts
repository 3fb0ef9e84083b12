declare module '*.css' {
  /** The sheet's text, with its imports inlined. */
  const text: string;
  export default text;
}
