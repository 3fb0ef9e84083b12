// What the shop's two pages share. `?broken` on the first page breaks the total.

if (location.search.includes('broken')) sessionStorage.broken = 'yes';

export const TEAS = [
  { sku: 'sencha', name: 'Sencha green tea', price: 12 },
  { sku: 'genmaicha', name: 'Genmaicha green tea', price: 9 },
  { sku: 'assam', name: 'Assam black tea', price: 7 },
];

export const load = (key) => JSON.parse(sessionStorage.getItem(key));
export const save = (key, value) => sessionStorage.setItem(key, JSON.stringify(value));

/** A result with JSON inside a text block, as the SDK makes it. */
export const text = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

export function register(name, properties, execute, annotations) {
  const inputSchema = { type: 'object', properties, required: Object.keys(properties) };
  const description = name.replaceAll('_', ' ');
  return document.modelContext.registerTool({ name, description, inputSchema, annotations, execute });
}
