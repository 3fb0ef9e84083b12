import { load, register, save, text } from './shop.js';

register('prepare_order', { cartId: { type: 'string' } }, ({ cartId }) => {
  const cart = load('cart');
  if (cartId !== cart?.cartId) throw new Error('That is not your cart.');
  const total = cart.lines.reduce((sum, line) => sum + line.price * (sessionStorage.broken ? 1 : line.quantity), 0);
  const confirmationToken = `tok_${crypto.randomUUID().replaceAll('-', '')}`;
  save('token', confirmationToken);
  return text({ total, confirmationToken, expiresAt: new Date(Date.now() + 600_000).toISOString() });
});

register('confirm_order', { confirmationToken: { type: 'string' } }, ({ confirmationToken }) => {
  if (confirmationToken !== load('token')) throw new Error('The token is wrong or has been used.');
  save('token', null);
  document.querySelector('h1').textContent = 'Thank you';
  return text({ status: 'confirmed', receipt: crypto.randomUUID() });
});
