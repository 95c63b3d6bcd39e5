// The fake agent: a shell script that speaks Claude Code's stream format.

const COMPLETE = '<promise>COMPLETE</promise>';
const LINE_BYTES = 1000;

const said = (text) =>
  JSON.stringify({ type: 'assistant', message: { role: 'assistant', content: [{ type: 'text', text }] } });
const RESULT = JSON.stringify({ type: 'result', subtype: 'success', is_error: false, result: COMPLETE });
const FILLER = said(''.padEnd(LINE_BYTES - 1 - said('').length, 'Reading the code. '));

/** The files that the agent writes. Each task adds one line, to a file of its own unless a process id comes again. */
export const WORK_FILE = /^work-\d+\.txt$/;

/** A task takes `seconds` and prints `outputMb`. */
export function agentScript({ seconds = 0, outputMb = 0 } = {}) {
  return [
    '#!/bin/sh',
    'case "$1" in',
    "  --version) echo '2.1.0 (Claude Code)'; exit ;;",
    `  auth) echo '{"loggedIn":true}'; exit ;;`,
    'esac',
    'cat > /dev/null',
    seconds > 0 && `sleep ${seconds}`,
    outputMb > 0 && `yes '${FILLER}' | head -n ${(outputMb * 1e6) / LINE_BYTES}`,
    'echo done >> "work-$$.txt"',
    `echo '${said(COMPLETE)}'`,
    `echo '${RESULT}'`,
  ]
    .filter(Boolean)
    .join('\n');
}
