#!/usr/bin/env node
import { runCli } from './program';

// A reader that has gone, such as `head` or a closed terminal, must not crash a run.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

void runCli(process.argv.slice(2)).then((code) => (process.exitCode = code));
