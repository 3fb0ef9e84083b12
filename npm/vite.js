import { readFile } from 'node:fs/promises';

/** The script, and the parts that it loads from beside itself. */
const FILES = /^\/(machvive|parts\/[a-z]+)\.js$/;
const PANELS = ['machvive-webmcp-inspect', 'machvive-webmcp-analytics'];

/** @type {typeof import('./vite.d.ts').default} */
export default function machvive({ dock = true } = {}) {
  let folder = '/@machvive';
  return {
    name: 'machvive-webmcp',
    apply: 'serve',

    configureServer({ config, middlewares }) {
      folder = `${config.base}@machvive`;
      middlewares.use(folder, (request, response, next) => {
        const [file] = request.url?.split('?')[0]?.match(FILES) ?? [];
        if (!file) return next();
        readFile(new URL(`../pkg${file}`, import.meta.url)).then((script) => {
          response.setHeader('Content-Type', 'text/javascript; charset=utf-8');
          response.end(script);
        }, next);
      });
    },

    // A classic script runs before every module, so no tool is registered unseen.
    transformIndexHtml: (html) => [
      { tag: 'script', attrs: { src: `${folder}/machvive.js` }, injectTo: 'head-prepend' },
      ...PANELS.filter((tag) => dock && !html.includes(`<${tag}`)).map((tag) => ({
        tag,
        attrs: { floating: true },
        injectTo: /** @type {const} */ ('body'),
      })),
    ],
  };
}
