export const readCart = () => JSON.parse(sessionStorage.cart ?? '[]');
export const writeCart = (names) => sessionStorage.setItem('cart', JSON.stringify(names));
export const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
export const say = (text) => document.querySelector('#notice').replaceChildren(text);
