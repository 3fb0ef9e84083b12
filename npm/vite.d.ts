export interface Options {
  /** Whether the inspector and the analytics panel are added to each page. They are by default. */
  dock?: boolean;
}

/** The part of Vite's `Plugin` that is used here, so that these types need no Vite. */
export interface Plugin {
  name: string;
  apply: 'serve';
  configureServer(server: {
    config: { base: string };
    middlewares: { use(path: string, handle: Middleware): unknown };
  }): void;
  transformIndexHtml(html: string): {
    tag: string;
    attrs: Record<string, string | boolean>;
    injectTo: 'head-prepend' | 'body';
  }[];
}

type Middleware = (
  request: { url?: string },
  response: { setHeader(name: string, value: string): unknown; end(body: Uint8Array): unknown },
  next: (error?: unknown) => void,
) => void;

/** Loads the toolkit first on each page of the development server, and adds its dock. A build holds none of it. */
export default function machvive(options?: Options): Plugin;
