// A recorded flow in which a person shops, and an agent's checkout fails on a request.

const ORIGIN = 'https://shop.test';
const at = (second) => new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();
const target = (role, name) => ({ role, name, css: ['#shop > .control'] });
const json = (value) => ({ contentType: 'application/json', text: JSON.stringify(value) });

export const action = (second, path, gesture, effects = {}) => ({
  id: `action-${second}`,
  startedAt: at(second),
  url: ORIGIN + path,
  ...gesture,
  effects,
});

export const click = (name) => ({ action: 'click', target: target('button', name) });

export const step = (second, path, tool, more) => ({
  id: `call-${second}`,
  flow: 'checkout',
  tool,
  caller: 'agent',
  startedAt: at(second),
  durationMs: 12 * second,
  url: ORIGIN + path,
  ...more,
});

export const flow = (actions) => ({
  id: 'checkout',
  name: 'Checkout with a coupon',
  startedAt: at(0),
  start: { url: `${ORIGIN}/`, viewport: { width: 1280, height: 720 }, locale: 'en-GB', timeZone: 'Europe/Lisbon' },
  actions,
});

export const CHECKOUT_ACTIONS = [
  action(1, '/', { action: 'edit', target: target('searchbox', 'Search'), value: 'sencha' }),
  action(4, '/', click('Add to cart'), {
    requests: [{ method: 'POST', url: `${ORIGIN}/api/cart`, status: 200, durationMs: 41 }],
    text: ['1 item in your cart'],
  }),
  action(6, '/', click('Cart'), { landed: { url: `${ORIGIN}/cart`, status: 200, title: 'Your cart' } }),
  action(9, '/cart', click('Gift wrap'), { errors: [{ name: 'ReferenceError', message: 'wrap is not defined' }] }),
];

export const CHECKOUT_CALLS = [
  step(2, '/', 'search', { params: { query: 'sencha' }, result: { items: [{ sku: 'tea-1' }] }, effects: {} }),
  step(8, '/cart', 'apply_coupon', { params: { code: 'SPRING' }, result: { success: false }, reportsFailure: true }),
  step(12, '/cart', 'checkout', {
    params: { email: 'ada.king@gmail.com', password: 'hunter2-tea', basket: 'Zq8xK2mWv9Lp4TnB7cRd' },
    status: 'error',
    errorName: 'TypeError',
    error: 'order is undefined',
    effects: {
      requests: [
        {
          method: 'POST',
          url: `${ORIGIN}/api/orders`,
          status: 500,
          durationMs: 130,
          sent: json({ sku: 'tea-1' }),
          received: json({ error: 'The warehouse is offline' }),
        },
      ],
      console: [{ level: 'error', text: 'Could not place the order' }],
      text: ['Something went wrong'],
    },
  }),
];

export const CHECKOUT = { flows: [flow(CHECKOUT_ACTIONS)] };
