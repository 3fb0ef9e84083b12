import { load, register, save, TEAS } from './shop.js';

const search = ({ query }) => ({ query, teas: TEAS.filter(({ name }) => name.includes(query)) });
register('search', { query: { type: 'string' } }, search, { readOnlyHint: true });

register('add_to_cart', { sku: { type: 'string' }, quantity: { type: 'integer' } }, ({ sku, quantity }) => {
  const tea = TEAS.find((tea) => tea.sku === sku);
  if (!tea) throw new Error(`No tea has the SKU ${sku}.`);
  const cart = load('cart') ?? { cartId: crypto.randomUUID(), lines: [] };
  // The way to the checkout opens a moment after the cart has its first item.
  if (cart.lines.length === 0) setTimeout(() => register('go_to_checkout', { cartId: { type: 'string' } }, leave), 50);
  cart.lines.push({ sku, quantity, price: tea.price });
  save('cart', cart);
  return cart;
});

function leave({ cartId }) {
  if (cartId !== load('cart').cartId) throw new Error('That is not your cart.');
  location.href = 'checkout.html';
  return `Opening the checkout for cart ${cartId}.`;
}
