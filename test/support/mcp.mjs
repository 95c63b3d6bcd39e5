// A small MCP client. It uses node:http, which loads faster than fetch and lets a test set any header.
import http from 'node:http';

const PROTOCOL = '2025-06-18';

/** Sends one JSON-RPC message, or a raw body. Resolves to the status and the reply, if there is one. */
export function post({ url, token }, message, headers = {}) {
  const body = typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', ...message });
  const all = {
    ...(token && { authorization: `Bearer ${token}` }),
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    'mcp-protocol-version': PROTOCOL,
    ...headers,
  };
  return new Promise((resolve, reject) => {
    const request = http.request(url, { method: 'POST', headers: all, agent: false }, (response) => {
      let text = '';
      response.setEncoding('utf8').on('data', (chunk) => (text += chunk));
      response.on('error', reject).on('end', () => {
        const json = /^(?:data: )?(\{.*)$/m.exec(text)?.[1];
        resolve({ status: response.statusCode, text, reply: json && JSON.parse(json) });
      });
    });
    request.on('error', reject).end(body);
  });
}

export async function request(dock, method, params, headers) {
  const hello = { protocolVersion: PROTOCOL, capabilities: {}, clientInfo: { name: 'scripted', version: '1' } };
  await post(dock, { id: 1, method: 'initialize', params: hello }, headers);
  await post(dock, { method: 'notifications/initialized' }, headers);
  return post(dock, { id: 2, method, params }, headers);
}

export async function callTool(dock, name, input, headers) {
  const { status, text, reply } = await request(dock, 'tools/call', { name, arguments: input }, headers);
  const result = reply?.result;
  return { status, ok: Boolean(result) && !result.isError, text: result?.content[0].text ?? text };
}
