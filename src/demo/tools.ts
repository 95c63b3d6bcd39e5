// The demo's agent reaches the runner as a real one does: over MCP, with the token of its turn.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { version } from '../../package.json';

export async function callTool(name: string, input: Record<string, unknown>): Promise<void> {
  const { RALPH_LOOP_MCP_URL: url = '', RALPH_LOOP_MCP_TOKEN: token = '' } = process.env;
  const client = new Client({ name: 'ralph-loop-demo', version });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  try {
    const { isError, content } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(`${name} was refused: ${JSON.stringify(content)}`);
  } finally {
    await client.close();
  }
}

export function giveVerdict(approved: boolean, feedback: string): Promise<void> {
  return callTool('ralph_loop_dock', { approved, feedback });
}

export function askPerson(question: string): Promise<void> {
  return giveVerdict(false, `BLOCKED: ${question}`);
}
