#!/usr/bin/env node
// Answers as Claude Code does, with a cost, which a custom agent has no way to report.
const fs = require('node:fs');

const say = (event) => console.log(JSON.stringify(event));

if (process.argv.includes('--version')) console.log('2.1.0 (Claude Code)');
else if (process.argv.includes('auth')) say({ loggedIn: true });
else {
  fs.writeFileSync('prompt.txt', fs.readFileSync(0));
  say({ type: 'assistant', message: { content: [{ type: 'text', text: 'It is built.' }] } });
  say({
    type: 'result',
    subtype: 'success',
    total_cost_usd: 0.42,
    usage: { input_tokens: 12_000, output_tokens: 500 },
  });
}
