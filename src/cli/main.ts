#!/usr/bin/env node
import { EXIT, FIX_DISK } from '../core/errors';
import { printError } from './output/print';
import { outputFailure } from './output/stdout';
import { runCli } from './program';

// Output that cannot be written must not crash a run. It changes the exit code at the end.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

void runCli(process.argv.slice(2)).then(async (code) => {
  const failure = await outputFailure();
  if (failure !== null) printError(['red', `The output could not be written: ${failure}`], `\n${FIX_DISK}`);
  process.exitCode = failure === null ? code : EXIT.failed;
});
