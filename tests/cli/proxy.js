import { WebSocket, WebSocketServer } from 'ws';

/**
 * Stands between the CLI and a browser's DevTools WebSocket. Each hook may change its message before that is passed on.
 * `onCommand` also gets a function that sends the browser a further command.
 */
export async function startProxy(browserEndpoint, { onCommand, onEvent }) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await new Promise((listening) => server.on('listening', listening));
  server.on('connection', (client) => {
    const browser = new WebSocket(browserEndpoint);
    const opened = new Promise((open) => browser.on('open', open));
    const send = (command) => browser.send(JSON.stringify(command));
    browser.on('message', (text) => {
      const message = JSON.parse(text);
      onEvent?.(message);
      client.send(JSON.stringify(message));
    });
    client.on('message', async (text) => {
      const command = JSON.parse(text);
      await opened;
      onCommand?.(command, send);
      send(command);
    });
    client.on('close', () => browser.close());
  });
  return { endpoint: `ws://127.0.0.1:${server.address().port}`, close: () => server.close() };
}
