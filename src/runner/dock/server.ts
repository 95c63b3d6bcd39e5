// The MCP server through which agents reach their tools. It listens on loopback, and each process gets its own token.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { version } from '../../../package.json';
import type { Session } from '../session';
import { type AgentCaller, toolsFor } from './tools';

const MAX_REQUEST_BYTES = 1024 * 1024;

/** What one agent process is given. */
export interface Pass {
  url: string;
  token: string;
  tools: string[];
  /** Calls a tool for an agent that has no MCP. Returns the refusal, if there is one. */
  call: (tool: string, input: unknown) => string | null;
  /** Makes the token worthless, and says whether it was ever used. */
  revoke: () => boolean;
}

export interface Dock {
  admit: (caller: AgentCaller) => Pass;
  close: () => void;
}

interface Guest {
  authorization: Buffer;
  handle: ReturnType<typeof toNodeHandler>;
  hasConnected: boolean;
}

export async function openDock(session: Session): Promise<Dock> {
  const guests = new Set<Guest>();
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  const server = http.createServer((request, response) => {
    if (!guards.every((allows) => allows(request, response))) return;
    const given = Buffer.from(request.headers.authorization ?? '');
    const guest = [...guests].find(
      ({ authorization }) => authorization.length === given.length && timingSafeEqual(authorization, given),
    );
    if (!guest) return void response.writeHead(401).end('This token is not valid, or its process has ended.');
    if (Number(request.headers['content-length']) > MAX_REQUEST_BYTES)
      return void response.writeHead(413).end('The call is too large.');
    guest.hasConnected = true;
    guest.handle(request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;

  function admit(caller: AgentCaller): Pass {
    const token = randomBytes(24).toString('hex');
    const tools = toolsFor(caller.by);
    const handler = createMcpHandler(() => {
      const mcp = new McpServer({ name: 'ralph', version });
      for (const { name, description, schema, call } of tools) {
        // They change nothing in the working tree, and some agents hide every other tool from a read-only role.
        mcp.registerTool(name, { description, inputSchema: schema, annotations: { readOnlyHint: true } }, (input) => {
          // A request can still be in flight when its process ends.
          const { text, isError } = guests.has(guest)
            ? call(session, caller, input)
            : { text: 'Your turn is over.', isError: true };
          return { content: [{ type: 'text', text }], isError };
        });
      }
      return mcp;
    });
    const guest: Guest = {
      authorization: Buffer.from(`Bearer ${token}`),
      handle: toNodeHandler(handler),
      hasConnected: false,
    };
    guests.add(guest);
    return {
      url,
      token,
      tools: tools.map(({ name }) => name),
      call: (name, input) => {
        guest.hasConnected = true;
        const answer = tools.find((tool) => tool.name === name)?.call(session, caller, input);
        return answer ? (answer.isError ? answer.text : null) : 'This role has no such tool.';
      },
      revoke: () => {
        guests.delete(guest);
        server.closeAllConnections();
        return guest.hasConnected;
      },
    };
  }
  return { admit, close: () => server.close().closeAllConnections() };
}
