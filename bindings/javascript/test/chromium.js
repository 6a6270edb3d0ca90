// Runs page.js in headless Chromium, from a server as plain as any static host. CHROMIUM may name
// the browser's program.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { readFolder } from './folder.js';

const frozen = readFolder('../../../tests/frozen/recipes/');
const files = new Map([
  ['/', '<!doctype html><script type="module" src="/test/page.js"></script>'],
  ['/frozen', JSON.stringify(Object.keys(frozen))],
]);
const folders = {
  frozen,
  src: readFolder('../src/'),
  generated: readFolder('../generated/'),
  test: readFolder('./'),
};
for (const [folder, contents] of Object.entries(folders)) {
  for (const [name, bytes] of Object.entries(contents)) files.set(`/${folder}/${name}`, bytes);
}

let hasEnded = false;
const server = createServer(async (request, response) => {
  const [path] = request.url.split('?');
  if (path === '/report') {
    const { name, note, failure, isLast } = await json(request);
    console.log(failure ? `FAILED: ${name}\n${failure}` : `ok: ${name}${note ? ` (${note})` : ''}`);
    if (failure) process.exitCode = 1;
    hasEnded = isLast;
    if (isLast) browser.kill();
  } else if (!files.has(path)) {
    response.statusCode = 404;
  }
  response.setHeader(
    'Content-Type',
    path === '/' ? 'text/html' : path.endsWith('.js') ? 'text/javascript' : 'text/plain',
  );
  response.end(files.get(path));
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const profile = mkdtempSync(join(tmpdir(), 'terrane-chromium-'));
const flags = [
  ...'--headless --disable-gpu --disable-quic --no-first-run --disable-sync --no-proxy-server'.split(
    ' ',
  ),
  ...'--disable-background-networking --disable-component-update'.split(' '),
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  `--user-data-dir=${profile}`,
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), // it will not start as root otherwise
];
const browser = spawn(
  process.env.CHROMIUM ?? 'chromium',
  [...flags, `http://127.0.0.1:${server.address().port}/`],
  {
    stdio: 'ignore',
    timeout: 600_000,
  },
);
await once(browser, 'exit');
server.close();
server.closeAllConnections();
rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
if (!hasEnded) throw new Error('Chromium ended before the tests did');
