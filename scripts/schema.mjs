// Writes the JSON schema of .ralph-loop.json from the definition that the runner itself reads the file with.
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './dependencies.mjs';

export async function writeSchema(build) {
  const { outputFiles } = await build({
    entryPoints: [path.join(ROOT, 'src/store/config-schema.ts')],
    bundle: true,
    platform: 'node',
    format: 'esm',
    write: false,
  });
  const source = Buffer.from(outputFiles[0].contents).toString('base64');
  const { jsonSchema } = await import(`data:text/javascript;base64,${source}`);
  fs.mkdirSync(path.join(ROOT, 'schema'), { recursive: true });
  fs.writeFileSync(path.join(ROOT, 'schema/ralph-loop.schema.json'), `${JSON.stringify(jsonSchema(), null, 2)}\n`);
}
