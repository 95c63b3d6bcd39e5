import { amount, type Json, record, text } from '../output/json';
import type { Transcript } from '../output/transcript';
import type { Calls } from './calls';

/** Gives a reader for the `update` of each `session/update`. */
export function updateReader(transcript: Transcript, calls: Calls): (update: Json) => void {
  let messageId: unknown;
  return (update) => {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (update.messageId !== messageId) transcript.endMessage();
        messageId = update.messageId;
        transcript.sayPiece(text(record(update.content).text));
        break;
      case 'agent_thought_chunk':
        transcript.progress();
        break;
      case 'tool_call':
      case 'tool_call_update':
        calls.update(update);
        break;
      case 'usage_update': {
        const cost = record(update.cost);
        const costUsd = cost.currency === 'USD' ? amount(cost.amount) : null;
        // An agent that has no price for its model reports zero.
        if (costUsd) transcript.usage = { ...transcript.usage, costUsd };
      }
    }
  };
}
