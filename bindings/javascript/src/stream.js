import { TerraneError, expectObject } from './error.js';
import { startThread } from './host.js';

/** @import { Core } from './core.js' */
/** @import { GeometryOptions, StreamEvent, StreamOptions, Vector } from './types.js' */

/**
 * What the worker sends after each round of work.
 * @typedef {object} Round
 * @property {StreamEvent[]} events
 * @property {number} bytes of their arrays
 * @property {import('./types.js').StreamStatistics} statistics
 * @property {boolean} hasGround
 * @property {number} revision
 */

const STREAM_KEYS = ['range', 'horizon', 'detail', 'memoryBytes', 'noOcclusion'];

/** Keeps the terrain around a viewer meshed, in a worker. `world.stream()` makes one. */
export class Stream {
  #core;
  #thread;
  #options;
  #forget;
  /** Edits up to this moment have been sent. */
  #moment;
  /** Counts the changes that bring new work. The worker says which one it has come to. */
  #revision = 0;
  /** @type {Round[]} what the worker has sent, and has not been polled */
  #rounds = [];
  /** @type {Round | undefined} the latest that has been polled whole */
  #latest;
  /** @type {Error | undefined} to throw from the next poll */
  #failure;
  /** @type {Error | undefined} to throw from every call */
  #end;
  /** @type {(() => void)[]} */
  #waiters = [];
  /** The viewer's latest position. Standing still leaves a loaded stream loaded. */
  #place = '';

  /**
   * @param {Core} core
   * @param {StreamOptions & GeometryOptions} allOptions
   * @param {() => void} forget called when it closes
   */
  constructor(core, allOptions, forget) {
    expectObject(allOptions, 'options', [...STREAM_KEYS, 'convention', 'useTextures']);
    const { convention, useTextures, ...options } = allOptions;
    const geometry = { convention, useTextures };
    this.#core = core;
    this.#forget = forget;
    core.library.scope(() => core.library.put('trn_geometry_options', geometry, 'options'));
    this.#options = this.#check(options);
    const snapshot = core.snapshot();
    this.#moment = core.changesSince(0n).moment;
    this.#thread = startThread(
      (message) => this.#receive(message),
      (error) => this.#stop(error),
    );
    this.#thread.catch((error) => this.#stop(error));
    this.#send({
      command: 'start',
      module: core.module,
      snapshot,
      cacheBytes: core.cacheBytes,
      options,
      geometry,
    });
    this.#withThread((thread) => thread.keepAlive(false));
  }

  /**
   * An idle stream on this thread finds a wrong option at once.
   * @param {StreamOptions} options
   */
  #check(options) {
    const { library, handle } = this.#core;
    library.scope(() => {
      const stream = library.call(
        'trn_stream_create',
        handle,
        library.put('trn_stream_options', options, 'options'),
      );
      library.call('trn_stream_destroy', stream);
    });
    return options;
  }

  /** @param {(thread: import('./host.js').Thread) => void} use */
  #withThread(use) {
    this.#thread.then(use, () => {}); // the constructor hears of a failure to start
  }

  /** @param {{command: string, [name: string]: unknown}} message */
  #send(message) {
    const revision = this.#revision;
    this.#withThread((thread) => thread.post({ ...message, revision }));
  }

  /** @param {Round | {error: Error, code: any, isFatal: boolean}} message */
  #receive(message) {
    if (this.#end) return;
    if ('error' in message) {
      const error = message.code
        ? new TerraneError(message.code, message.error.message)
        : message.error;
      if (message.isFatal) this.#stop(error);
      else this.#failure ??= error;
    } else if (message.events.length) {
      this.#rounds.push(message);
    } else if (this.#rounds.length) {
      const { statistics, hasGround, revision } = message;
      Object.assign(this.#rounds[this.#rounds.length - 1], { statistics, hasGround, revision });
    } else {
      this.#latest = message;
    }
    this.#wake();
  }

  #wake() {
    for (const resolve of this.#waiters.splice(0)) resolve();
    this.#withThread((thread) => thread.keepAlive(this.#waiters.length > 0));
  }

  /** @param {Error} cause */
  #stop(cause) {
    this.#end ??= cause;
    this.#rounds = [];
    this.#forget();
    this.#wake();
    this.#withThread((thread) => thread.stop());
  }

  #expectOpen() {
    if (this.#end) throw this.#end;
  }

  /**
   * Sends the worker the world's new edits. The world calls this itself.
   * @internal
   */
  followEdits() {
    if (this.#end) return;
    try {
      const { chunks, moment } = this.#core.changesSince(this.#moment);
      const edits = chunks.map((chunk) => ({
        chunk,
        bytes: this.#core.fetchBytes('trn_world_encode_edits', chunk, false),
      }));
      this.#moment = moment;
      if (!edits.length) return;
      this.#revision++;
      this.#send({ command: 'edit', edits });
    } catch (error) {
      this.#failure ??= /** @type {Error} */ (error);
    }
  }

  /**
   * Says where the viewer is and which way it looks. Nothing loads until the first move.
   * @param {Vector} position
   * @param {Vector} [direction]
   */
  move(position, direction = { x: 0, y: 0, z: 0 }) {
    this.#expectOpen();
    const { library } = this.#core;
    // An engine's vector may keep x, y and z behind getters, which a message would lose.
    const plain = (/** @type {Vector} */ vector, /** @type {string} */ label) =>
      library.scope(() => library.read('trn_vector', library.put('trn_vector', vector, label)));
    const viewer = {
      position: plain(position, 'position'),
      direction: plain(direction, 'direction'),
    };
    const place = Object.values(viewer.position).join();
    if (place !== this.#place) this.#revision++;
    this.#place = place;
    this.#send({ command: 'move', ...viewer });
  }

  /**
   * Changes the options that are given, and keeps the others.
   * @param {StreamOptions} options
   */
  configure(options) {
    this.#expectOpen();
    expectObject(options, 'options', STREAM_KEYS);
    this.#options = this.#check({ ...this.#options, ...options });
    this.#revision++;
    this.#send({ command: 'configure', options: this.#options });
  }

  /**
   * The events that are ready, without waiting. If you leave the loop early, do so after one
   * without `hasMore`; the rest stay for the next poll. It throws once for a part that could not be
   * made, and the stream carries on without that part.
   * @returns {Generator<StreamEvent, void>}
   */
  *poll() {
    this.#expectOpen();
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
    while (this.#rounds.length) {
      const [round] = this.#rounds;
      const event = /** @type {StreamEvent} */ (round.events.shift());
      if (!round.events.length) {
        this.#latest = this.#rounds.shift();
        this.#send({ command: 'polled', bytes: round.bytes });
      }
      yield event;
    }
  }

  /**
   * Waits for each event in turn, and ends when all is loaded.
   * @returns {AsyncGenerator<StreamEvent, void>}
   */
  async *[Symbol.asyncIterator]() {
    for (;;) {
      yield* this.poll();
      this.#expectOpen();
      if (this.#failure || this.#rounds.length) continue;
      if (!this.#place || this.isLoaded) return;
      this.#withThread((thread) => thread.keepAlive(true));
      await new Promise((resolve) => this.#waiters.push(() => resolve(undefined)));
    }
  }

  /** Nothing is left to do or to poll, for the latest move and edits. */
  get isLoaded() {
    this.#expectOpen();
    this.followEdits();
    const latest = this.#latest;
    return (
      !this.#rounds.length && latest?.revision === this.#revision && latest.statistics.isLoaded
    );
  }

  /**
   * The chunks around the viewer have been polled, as of the latest move that the worker has seen.
   */
  get hasGround() {
    this.#expectOpen();
    return this.#latest?.hasGround ?? false;
  }

  /** How far the loading has come. Undefined until the worker first answers. */
  get statistics() {
    this.#expectOpen();
    return this.#latest?.statistics;
  }

  /** Ends the worker. Closing the world does this too. */
  close() {
    this.#stop(new TerraneError('closed', 'the stream is closed'));
  }
}
