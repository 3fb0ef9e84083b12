import { defineTool, registerTools } from 'machvive-webmcp/sdk';
import { useEffect, useState } from 'react';

export function Tasks() {
  const [tasks, setTasks] = useState<string[]>([]);

  useEffect(() => {
    const addTask = defineTool({
      stableKey: 'tasks.add',
      name: 'add_task',
      description: 'Adds a task to the to-do list.',
      inputSchema: {
        type: 'object',
        properties: { task: { type: 'string', minLength: 2, description: 'What needs doing.' } },
        required: ['task'],
      },
      execute({ task }: { task: string }) {
        setTasks((earlier) => [...earlier, task]);
        return { added: task };
      },
    });
    return registerTools([addTask]).unregister;
  }, []);

  return <h1>To do: {tasks.join(', ') || 'nothing'}</h1>;
}
