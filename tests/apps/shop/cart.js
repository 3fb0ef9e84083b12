import { make, readCart, say, writeCart } from './store.js';

function remove(name) {
  if (!confirm(`Remove ${name}?`)) return;
  writeCart(readCart().filter((other) => other !== name));
  showLines();
  say(`Removed ${name}`);
}

function showLines() {
  const lineOf = (name) => make('li', {}, `${name} `, make('button', { onclick: () => remove(name) }, 'Remove'));
  document.querySelector('#lines').replaceChildren(...readCart().map(lineOf));
}

async function placeOrder() {
  const order = {
    items: readCart(),
    gift: document.querySelector('#gift').checked,
    card: document.querySelector('#card').value,
  };
  const response = await fetch('/api/orders', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(order),
  });
  // It trusts the answer, so a 500 shows as a TypeError that names no request.
  const { status } = (await response.json()).order;
  say(`Your order is ${status}`);
  return { status };
}

showLines();
document.querySelector('#pay').onclick = placeOrder;
document.modelContext.registerTool({
  name: 'get_cart',
  description: 'Lists the cart.',
  annotations: { readOnlyHint: true },
  execute: () => ({ items: readCart() }),
});
document.modelContext.registerTool({ name: 'checkout', description: 'Orders the cart.', execute: placeOrder });
