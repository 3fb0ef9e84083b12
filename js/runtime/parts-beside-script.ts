import { fetchPartsWith } from './parts.js';

const script = document.currentScript as HTMLScriptElement | null;

function addScript(url: URL): Promise<unknown> {
  const tag = document.createElement('script');
  tag.src = url.href;
  tag.nonce = script?.nonce;
  return new Promise((resolve, reject) => {
    tag.onload = resolve;
    tag.onerror = () => reject(new Error(`${url} did not load`));
    document.head.append(tag);
  }).finally(() => tag.remove());
}

// Another origin without CORS, a sandboxed page or a file: URL needs a script tag. Trusted Types refuses one, and
// allows import().
if (script?.src) {
  fetchPartsWith((name) => {
    const url = new URL(`parts/${name}.js`, script.src);
    if (url.origin === window.origin && url.protocol !== 'file:') return import(url.href);
    try {
      return addScript(url);
    } catch {
      return import(url.href);
    }
  });
}
