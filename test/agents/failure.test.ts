import { expect, test } from 'vitest';
import { failureOf } from '../../src/agents/output/failure';
import { resetTimeIn } from '../../src/agents/output/reset-time';
import { failureOfError } from '../../src/agents/acp/errors';

test.each([
  ['rate-limited', 'exceeded retry limit, last status: 429 Too Many Requests', null],
  ['rate-limited', 'a wording that nobody has seen', 429],
  ['rate-limited', 'Overloaded', 529],
  ['rate-limited', "You've hit your usage limit. Try again at 3:45 PM.", null],
  ['rate-limited', 'You exceeded your current quota, please check your plan and billing details.', 429],
  ['rate-limited', 'ThrottlingException', null],
  ['rate-limited', 'The model is temporarily unavailable', null],
  ['rate-limited', 'getaddrinfo ENOTFOUND', null],
  ['fatal', 'Credit balance is too low', 400],
  ['fatal', '{"error":{"message":"No more","code":"insufficient_quota"}}', 429],
  ['fatal', 'You have reached your monthly usage limit', null],
  ['fatal', 'Not logged in · Please run /login', null],
  ['fatal', 'ExpiredTokenException', null],
  ['fatal', 'Invalid model ID: nope', null],
  ['fatal', 'The model `nope` does not exist', null],
  ...[
    'API Error: Connection lost mid-response',
    'Your computer went to sleep mid-response',
    'Stream idle timeout',
    'You are out of extra usage · resets 9pm',
    'Kiro failed to generate a response',
    'The service failed to process the request',
    'The stream timed out',
  ].map((message) => ['rate-limited', message, null] as const),
  ['fatal', "You've hit your monthly spend limit", 429],
  ['fatal', "You're out of usage credits", 429],
  ['fatal', 'You hit your spend cap', null],
  ['fatal', 'Your refresh token was already used', null],
  ['fatal', 'Your refresh token was revoked. Please log out and sign in again', null],
  ['fatal', 'The bearer token included in the request is invalid.', null],
  ['failed', 'Prompt is too long: 429000 tokens', 400],
])('%s: %s', (outcome, message, status) => {
  expect(failureOf(message, status).outcome).toBe(outcome);
});

const kiroError = (message, retryErrorType, errorType) =>
  Object.assign(new Error(message), { code: -32000, data: { retryErrorType, errorType } });

test.each([
  [
    'rate-limited',
    kiroError('The model service returned a temporary error. Please try again.', 'TRANSIENT', 'InternalServerError'),
  ],
  ['rate-limited', kiroError('Your connection was interrupted', 'TRANSIENT', 'ServerConnectionResetError')],
  ['rate-limited', kiroError('The model service returned an error.', 'SERVER_ERROR', 'ServiceUnavailableError')],
  ['fatal', kiroError("You've reached your overage limit.", 'CLIENT_ERROR', 'OverageLimitReachedError')],
  ['failed', kiroError('The request is malformed.', 'CLIENT_ERROR', 'ValidationError')],
  ['rate-limited', new Error("The model 'listed' is not available")],
  ['fatal', new Error("The model 'other' is not available")],
])("%s, before the model has spoken or after: Kiro's %s", (outcome, error) => {
  for (const began of [false, true])
    expect(failureOfError(error, { wasPrompted: true, began, models: ['listed'] })).toMatchObject({ outcome });
});

const NOON = new Date(2030, 0, 1, 12).getTime();

test.each([
  ['Suggested retry after 3600s.', 3600],
  ['Please retry in 34.5s', 34.5],
  ['Please try again in 250ms.', 0.25],
  ['Your quota will reset after 1h2m3s.', 3723],
  ['try again in 1 day 2 hours and 5 minutes', 93_900],
  ['{"retryDelay":"7s"}', 7],
  ['Try again at 3:45 PM.', 13_560],
  ['It resets 9pm', 32_400],
  ['It resets 11:30am', 84_600],
  ['try again at Jan 2nd, 2030 12:00 AM.', 43_260],
  [`It resets at ${new Date(NOON + 9000).toISOString()}.`, 9],
])('"%s" lifts after %d s', (message, seconds) => {
  expect(resetTimeIn(message, NOON)).toBe(new Date(NOON + seconds * 1000).toISOString());
});

test.each(['Try again later.', 'retried 5 times in 6 seconds', `retry in ${'9'.repeat(30)} days`])(
  '"%s" states no time',
  (message) => expect(resetTimeIn(message, NOON)).toBeNull(),
);

test('a reset in another time zone is at that zone’s hour', () => {
  expect(resetTimeIn('resets 9pm (Asia/Tokyo)', Date.parse('2030-01-01T10:00:30Z'))).toBe('2030-01-01T12:00:00.000Z');
});
