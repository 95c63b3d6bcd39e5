// What an ACP agent's error reply means. Its fields are read before its words.
import { messageOf } from '../../core/errors';
import { type AgentFailure, failureOf, fatal } from '../output/failure';
import { amount, record, text } from '../output/json';

/** ACP's code for a missing login. Kiro's V3 engine gives it to every error of its service, with the class in `data`. */
const AUTH_REQUIRED = -32000;
const PASSING_CLASSES = ['TRANSIENT', 'SERVER_ERROR'];

export interface Conversation {
  wasPrompted: boolean;
  /** The model has spoken or called a tool. */
  began: boolean;
  /** The models that the session offers. */
  models: readonly string[];
}

export function failureOfError(error: unknown, { wasPrompted, began, models }: Conversation): AgentFailure {
  const { code, data } = error as { code?: unknown; data?: unknown };
  const details = data === undefined || data === null ? '' : typeof data === 'string' ? data : JSON.stringify(data);
  // Gemini CLI gives the HTTP status as the code, and 500 for any error that has none.
  const failure = failureOf(`${messageOf(error)} ${details}`.trim(), code === 500 ? null : amount(code));
  const errorClass = text(record(data).retryErrorType);
  // A model that the session offers is only short of capacity.
  const isBusy = models.some((model) => failure.message.includes(`'${model}' is not available`));
  if (PASSING_CLASSES.includes(errorClass) || isBusy) return { ...failure, outcome: 'rate-limited', mayPass: false };
  if (failure.outcome !== 'failed') return failure;
  if (!wasPrompted || (code === AUTH_REQUIRED && !began && errorClass === '')) return fatal(failure.message);
  return errorClass === 'CLIENT_ERROR' ? { ...failure, mayPass: false } : failure;
}
