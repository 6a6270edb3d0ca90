// Node's side of host.js.
import { Worker, parentPort } from 'node:worker_threads';

export { readFile } from 'node:fs/promises';

/** @type {typeof import('./host.js').startThread} */
export async function startThread(receive, fail) {
  // Some of the program's own flags, such as --input-type, would stop the worker.
  const worker = new Worker(new URL('./worker.js', import.meta.url), { execArgv: [] });
  worker.on('message', receive).on('error', fail);
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    stop: () => void worker.terminate(),
    keepAlive: (isWanted) => (isWanted ? worker.ref() : worker.unref()),
  };
}

/** @type {typeof import('./host.js').connectToParent} */
export async function connectToParent(receive) {
  parentPort?.on('message', receive);
  return { post: (message, transfer) => parentPort?.postMessage(message, transfer) };
}
