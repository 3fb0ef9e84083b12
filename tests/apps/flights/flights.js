// Works as a React app does: it renders late, splits sentences into text nodes, and controls its input.

const state = { flights: [], airline: '' };
const results = document.querySelector('#results');
let shown = [];

function render() {
  shown = state.flights.filter((flight) => flight.airline.toLowerCase().includes(state.airline.toLowerCase()));
  const rows = shown.map(({ airline, to, price }) => {
    const row = document.createElement('p');
    row.append(airline, ' to ', to, ' for $', price);
    return row;
  });
  const count = document.createElement('h2');
  count.append(shown.length, ' flights');
  results.replaceChildren(count, ...rows);
}

let rendering;
function setState(change) {
  Object.assign(state, change);
  clearTimeout(rendering);
  rendering = setTimeout(render, 150);
}

// React's own `value` hides a script's change from the `input` listener.
const field = document.querySelector('#airline');
const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
let tracked = '';
Object.defineProperty(field, 'value', {
  get: native.get,
  set(value) {
    tracked = value;
    native.set.call(this, value);
  },
});
field.addEventListener('input', () => {
  if (field.value === tracked) return;
  tracked = field.value;
  setState({ airline: tracked });
});

function load() {
  const to = new URLSearchParams(location.search).get('to');
  if (!to) return setState({ flights: [] });
  const request = new XMLHttpRequest();
  request.open('GET', `/api/flights?to=${encodeURIComponent(to)}`);
  request.onload = () => setState({ flights: JSON.parse(request.responseText) });
  request.send();
}
addEventListener('popstate', load);
load();

document.modelContext.registerTool({
  name: 'search_flights',
  description: 'Starts a search.',
  inputSchema: { type: 'object', properties: { to: { type: 'string' } }, required: ['to'] },
  execute({ to }) {
    history.pushState(null, '', `?to=${encodeURIComponent(to)}`);
    load();
    return 'Searching.';
  },
});
document.modelContext.registerTool({
  name: 'list_flights',
  description: 'Lists the flights that are shown.',
  annotations: { readOnlyHint: true },
  execute: () => shown,
});
