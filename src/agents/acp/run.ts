// Runs one prompt in one session of the Agent Client Protocol.
import type { AgentResult } from '../adapter';
import { startAgentProcess } from '../agent-process';
import { type Launch, SERVER } from '../driver';
import { failed, fatal } from '../output/failure';
import { amount, type Json, record, records, text } from '../output/json';
import { Transcript } from '../output/transcript';
import { Calls } from './calls';
import type { Connection } from './connection';
import { failureOfError } from './errors';
import { answerPermission } from './permission';
import { updateReader } from './updates';

/** The options in which ACP agents differ. */
export interface Dialect {
  args: string[];
  env?: Record<string, string>;
  /** Whether `args` already names the model. If so, the session is not asked to set it. */
  hasModel?: boolean;
  /** Whether the token counts in the prompt's reply cover only a part of the run. */
  hasPartialUsage?: boolean;
  /** Receives each notification first, and returns true if it has handled it. */
  intercept?: (method: string, params: Json, transcript: Transcript) => boolean;
  onLog?: (line: string, transcript: Transcript) => void;
}

export interface AcpRun {
  result: AgentResult;
  /** Whether the program ever answered in the protocol. */
  answered: boolean;
}

const CANCEL_GRACE_MS = 3000;
/** An agent that takes longer to open a session is most likely waiting for a login that nobody sees. */
const OPENING_MS = 180_000;

export async function runAcp(launch: Launch, dialect: Dialect): Promise<AcpRun> {
  const { connect } = await import('./connection');
  const transcript = new Transcript(launch);
  const calls = new Calls(transcript);
  const readUpdate = updateReader(transcript, calls);
  const state = { answered: false, ended: false, sessionId: null as string | null, models: [] as string[] };

  const connection = connect(
    (line) => process.write(line),
    (request) =>
      launch.signal.aborted ? { outcome: { outcome: 'cancelled' } } : answerPermission(request, calls, launch),
  );
  const { process, result } = startAgentProcess(launch, transcript, {
    args: dialect.args,
    env: dialect.env,
    // These agents log freely to standard error. Its last lines are quoted if one dies.
    onLog: (line) => dialect.onLog?.(line, transcript),
    onEvent(message) {
      if (message.jsonrpc !== '2.0') return;
      state.answered = true;
      if ('id' in message) {
        connection.receive(message);
        return;
      }
      // Notifications go around the SDK, which would queue them without bound and refuse kinds that it does not know.
      const params = record(message.params);
      if (dialect.intercept?.(text(message.method), params, transcript)) return;
      if (message.method === 'session/update') readUpdate(record(params.update));
    },
    cancel() {
      // If it gets a signal without a cancel request, Gemini CLI calls its model once more before it exits.
      const { sessionId } = state;
      if (sessionId !== null) connection.agent.notify('session/cancel', { sessionId }).catch(() => undefined);
      process.endAfter(sessionId === null ? 0 : CANCEL_GRACE_MS);
    },
  });

  async function converse(): Promise<void> {
    const slow = fatal(`${launch.title} did not open a session. Start it in a terminal to see what it waits for.`);
    const timer = setTimeout(() => transcript.abandon(slow), OPENING_MS);
    try {
      const { sessionId, models } = await openSession(connection, launch, dialect).finally(() => clearTimeout(timer));
      if (launch.signal.aborted) return;
      Object.assign(state, { sessionId, models });
      const prompt = [{ type: 'text' as const, text: launch.prompt }];
      readReply(record(await connection.agent.request('session/prompt', { sessionId, prompt })), transcript, dialect);
    } catch (error) {
      if (!state.ended)
        transcript.fail(
          failureOfError(error, {
            wasPrompted: state.sessionId !== null,
            began: transcript.began,
            models: state.models,
          }),
        );
    } finally {
      process.closeInput();
    }
  }
  const conversation = converse();
  await process.ended;
  // A reply that came just before the exit is still on its way through the SDK.
  await new Promise((resolve) => setImmediate(resolve));
  state.ended = true;
  connection.close();
  await conversation;
  return { result: await result(), answered: state.answered };
}

async function openSession(
  { agent, protocolVersion }: Connection,
  launch: Launch,
  dialect: Dialect,
): Promise<{ sessionId: string; models: string[] }> {
  const { dock, model, cwd } = launch;
  const clientInfo = { name: 'ralph-loop', version: '1' };
  const greeting = record(await agent.request('initialize', { protocolVersion, clientCapabilities: {}, clientInfo }));
  if (dock && record(record(greeting.agentCapabilities).mcpCapabilities).http !== true) {
    const setting = `agents.${launch.name}.mcp`;
    throw new Error(`${launch.title} takes no MCP server over HTTP. Set ${setting} to false in .ralph-loop.json.`);
  }
  const headers = [{ name: 'Authorization', value: `Bearer ${dock?.token ?? ''}` }];
  const mcpServers = dock ? [{ type: 'http' as const, name: SERVER, url: dock.url, headers }] : [];
  const session = record(await agent.request('session/new', { cwd, mcpServers }));
  const sessionId = text(session.sessionId);
  const models = records(record(session.models).availableModels).map(({ modelId }) => text(modelId));
  if (model === null || dialect.hasModel) return { sessionId, models };

  const option = records(session.configOptions).find(({ id, category }) => id === 'model' || category === 'model');
  if (option) await agent.request('session/set_config_option', { sessionId, configId: text(option.id), value: model });
  else await agent.request('session/set_model', { sessionId, modelId: model });
  return { sessionId, models };
}

function readReply({ stopReason, usage }: Json, transcript: Transcript, dialect: Dialect): void {
  if (!dialect.hasPartialUsage) {
    const { inputTokens, outputTokens, totalTokens } = record(usage);
    const [all, output] = [amount(totalTokens), amount(outputTokens)];
    // Agents differ on whether `inputTokens` holds the cached ones, but the total always does.
    const input = all !== null && output !== null ? all - output : amount(inputTokens);
    transcript.usage = { ...transcript.usage, inputTokens: input, outputTokens: output };
  }
  if (stopReason === 'end_turn') transcript.finish();
  else transcript.fail(failed(`The agent stopped before it had finished: ${text(stopReason) || 'no reason given'}.`));
}
