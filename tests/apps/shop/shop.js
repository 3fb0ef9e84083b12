import { make, readCart, say, writeCart } from './store.js';

const showCount = () => document.querySelector('#count').replaceChildren(readCart().length);

function add(name) {
  writeCart([...readCart(), name]);
  showCount();
  say(`Added ${name}`);
}

const products = await (await fetch('/api/products')).json();
const rowOf = ({ name, price }) =>
  make('li', {}, make('h2', {}, name), `$${price} `, make('button', { onclick: () => add(name) }, 'Add to cart'));
document.querySelector('#products').append(...products.map(rowOf));
showCount();

const ticker = document.querySelector('#ticker');
setInterval(() => ticker.replaceChildren(`${Math.round(Math.random() * 1e6)} people are looking`), 120);

document.modelContext.registerTool({
  name: 'add_to_cart',
  description: 'Adds a tea to the cart.',
  inputSchema: { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] },
  execute({ name }) {
    add(name);
    return { items: readCart().length };
  },
});
document.modelContext.registerTool({
  name: 'open_cart',
  description: 'Goes to the cart.',
  execute() {
    setTimeout(() => location.assign('cart.html'), 50);
    return 'Opening the cart.';
  },
});
