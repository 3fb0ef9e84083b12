'use client';

import { defineTool, registerTools } from 'machvive-webmcp/sdk';
import { useEffect } from 'react';

const addTask = defineTool({
  stableKey: 'tasks.add',
  name: 'add_task',
  description: 'Adds a task to the to-do list.',
  inputSchema: { type: 'object', properties: { task: { type: 'string', minLength: 2 } }, required: ['task'] },
  execute({ task }) {
    localStorage.setItem('latest task', task);
    return { added: task };
  },
});

export default function Page() {
  useEffect(() => registerTools([addTask]).unregister, []);
  return (
    <main>
      <h1>To do</h1>
    </main>
  );
}
