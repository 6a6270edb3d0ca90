import { enums } from '../generated/api.js';
import { Core } from './core.js';
import { expect, expectObject } from './error.js';
import { loadModule } from './host.js';
import { CHUNK_SIZE, Library, NULL, expectRoom } from './library.js';
import { Save } from './saves.js';
import { Stream } from './stream.js';

/** @import * as T from './types.js' */
/** @import { Types } from '../generated/api.js' */

/**
 * @param {unknown} blocks
 * @param {string} label
 * @param {number} count
 */
function expectBlocks(blocks, label, count) {
  expect(blocks instanceof Uint16Array, label, 'a Uint16Array', blocks);
  const { length } = blocks;
  expect(length === count, `${label}.length`, `the box's ${count}`, length, RangeError);
}

/**
 * Cuts a stretch of one axis at the borders of chunks, and gives each part's start and length.
 * @param {number} start
 * @param {number} length
 */
function* chunkSpans(start, length) {
  for (const end = start + length; start < end;) {
    const next = Math.min(end, (Math.floor(start / CHUNK_SIZE) + 1) * CHUNK_SIZE);
    yield [start, next - start];
    start = next;
  }
}

/**
 * The recipes that are built in, as YAML by name.
 * @returns {Promise<Record<string, string>>}
 */
export async function presets() {
  const library = await Library.create(await loadModule());
  const list = [];
  for (let address; (address = library.call('trn_preset_at', list.length));) {
    list.push(library.read('trn_preset', address));
  }
  return Object.fromEntries(list.map(({ name, text }) => [name, text]));
}

/**
 * A recipe and a seed, and the edits to them. Its methods generate what they need on this thread.
 */
export class World {
  #core;
  #library;
  #handle;
  /** @type {Set<Stream>} */
  #streams = new Set();
  /** @type {Save | undefined} */
  #save;
  /** @type {Promise<unknown>} the latest write, whether or not it succeeds */
  #writing = Promise.resolve();
  /** @type {Promise<void> | undefined} a write that has not begun, and so will take any new edit */
  #nextWrite;
  #hasNewEdits = false;

  /**
   * @private
   * @param {Core} core
   */
  constructor(core) {
    if (!(core instanceof Core))
      throw new TypeError('make a world with await World.create(options)');
    const { library, handle, info } = (this.#core = core);
    this.#library = library;
    this.#handle = handle;
    /** @readonly */
    this.seed = info.seed;
    /**
     * `seed`, unless the recipe passed over that one as a dud.
     * @readonly
     */
    this.usedSeed = info.usedSeed;
    /** @readonly */
    this.seaLevel = info.hasSea ? info.seaLevel : null;
    /**
     * @readonly
     * @type {readonly T.BlockType[]} by id
     */
    this.blockTypes = core.blockTypes.map(
      ({
        name,
        blockClass,
        color,
        tint,
        glow,
        liquid,
        defaultState,
        level,
        isFalling,
        isCube,
        collides,
      }) => ({
        name,
        blockClass,
        color,
        tint,
        glow,
        liquid,
        defaultState,
        level,
        isFalling,
        isCube,
        collides,
      }),
    );
    /**
     * @readonly
     * @type {readonly T.Biome[]} by id
     */
    this.biomes = Array.from({ length: info.biomeCount }, (_, biome) =>
      library.read('trn_biome_info', library.call('trn_world_biome_info', handle, biome)),
    );
    /** @readonly */
    this.fieldNames = library.readList('string', info.fieldNames, info.fieldCount);
  }

  // ---- Making and keeping.

  /**
   * A world whose edits stay in memory.
   * @param {T.WorldOptions} [options]
   */
  static async create(options = {}) {
    return new World(await Core.create(await loadModule(), options));
  }

  /**
   * Makes a world again from its `snapshot()`.
   * @param {T.Snapshot} snapshot
   * @param {{cacheBytes?: number}} [options]
   */
  static async restore(snapshot, { cacheBytes } = {}) {
    const isWhole =
      snapshot?.source?.recipe && snapshot.chunks instanceof Map && snapshot.records instanceof Map;
    expect(isWhole, 'snapshot', 'what world.snapshot() gave', snapshot);
    return new World(
      await Core.create(await loadModule(), { ...snapshot.source, cacheBytes }, snapshot),
    );
  }

  /**
   * Opens the world that IndexedDB has under a name, and saves each edit there.
   * @param {string} name
   * @param {T.WorldOptions} [optionsIfNew] a saved world keeps its own seed and recipe
   */
  static async open(name, optionsIfNew = {}) {
    const save = await Save.open(name);
    try {
      const snapshot = await save.read();
      const world = await (snapshot
        ? World.restore(snapshot, optionsIfNew)
        : World.create(optionsIfNew));
      if (!snapshot) await save.write(world.#core.store, world.#core.snapshot().source);
      world.#save = save;
      return world;
    } catch (error) {
      save.close();
      throw error;
    }
  }

  /**
   * Removes a world from IndexedDB.
   * @param {string} name
   */
  static delete(name) {
    return Save.delete(name);
  }

  /**
   * All that the world is made from, with its edits.
   * @returns {T.Snapshot}
   */
  snapshot() {
    return structuredClone(this.#core.snapshot());
  }

  /** In a world from `open`, waits until every edit so far is on the disk. */
  async save() {
    this.#core.flush();
    const save = this.#save;
    if (!save) return;
    this.#nextWrite ??= this.#writing.then(() => {
      this.#nextWrite = undefined;
      return save.write(this.#core.store);
    });
    this.#writing = this.#nextWrite.catch(() => {});
    return this.#nextWrite;
  }

  /** Saves, ends the streams and frees the memory. If saving fails, the world stays open. */
  async close() {
    const hasUnsaved = () => Object.values(this.#core.store.changed).some((keys) => keys.size);
    // More edits may be made during each write.
    while (this.#save && !this.#library.isClosed && (this.#core.flush(), hasUnsaved()))
      await this.save();
    for (const stream of this.#streams) stream.close();
    this.#library.close();
    this.#save?.close();
  }

  /** Hands on all the edits of one task together. A save that fails is an unhandled rejection. */
  async #afterEdit() {
    if (this.#hasNewEdits) return;
    this.#hasNewEdits = true;
    await undefined;
    this.#hasNewEdits = false;
    if (this.#library.isClosed) return;
    for (const stream of this.#streams) stream.followEdits();
    if (this.#save) await this.save();
  }

  // ---- Reading.

  /**
   * Does `work` with a box that has been checked.
   * @template R
   * @param {T.Box} box
   * @param {(address: number, count: number) => R} work
   */
  #withBox(box, work) {
    return this.#library.scope(() => {
      const address = this.#library.put('trn_box', box, 'box');
      this.#library.call('trn_box_check', address);
      const { width, height, depth } = this.#library.read('trn_box', address);
      return work(address, width * height * depth);
    });
  }

  /**
   * @template R
   * @param {T.Grid} grid
   * @param {(address: number, area: number, height: number) => R} work
   */
  #withGrid(grid, work) {
    expectObject(grid, 'grid');
    const { x, y = 0, z, width, height = 1, depth, step = 1 } = grid;
    return this.#library.scope(() => {
      const address = this.#library.put(
        'trn_grid',
        { x, y, z, width, height, depth, step },
        'grid',
      );
      for (const [name, count] of Object.entries({ width, height, depth, step })) {
        expect(count > 0, `grid.${name}`, 'at least 1', count, RangeError);
      }
      return work(address, width * depth, height);
    });
  }

  /** @param {string} name such as "stone" or "oak_stairs[facing=east]" */
  blockId(name) {
    return this.#library.ask('Uint16', 'trn_world_block_named', this.#handle, name);
  }

  /** @param {T.Position} position */
  block(position) {
    return this.#library.ask('Uint16', 'trn_world_get', this.#handle, position);
  }

  /**
   * A box's ids, indexed (y * depth + z) * width + x.
   * @param {T.Box} box
   * @param {Uint16Array} [into] an array of the box's volume, to fill in place of a new one
   */
  blocks(box, into) {
    const library = this.#library;
    return this.#withBox(box, (address, count) => {
      expectRoom(2 * count, 'the box');
      const blocks = into === undefined ? new Uint16Array(count) : into;
      expectBlocks(blocks, 'into', count);
      // The box passes through the module one row of chunks at a time, which stays in the
      // processor's cache and keeps the module's memory small.
      const { x, y, z, width, height, depth } = library.read('trn_box', address);
      const room = library.blank(
        'Uint16',
        width * Math.min(height, CHUNK_SIZE) * Math.min(depth, CHUNK_SIZE),
      );
      for (const [near, rows] of chunkSpans(z, depth)) {
        for (const [low, layers] of chunkSpans(y, height)) {
          library.write('trn_box', address, {
            x,
            y: low,
            z: near,
            width,
            height: layers,
            depth: rows,
          });
          library.call('trn_world_read', this.#handle, address, room);
          const area = width * rows;
          const piece = library.array('Uint16', room, area * layers);
          for (let i = 0; i < layers; i++) {
            const first = ((low - y + i) * depth + near - z) * width;
            blocks.set(piece.subarray(i * area, (i + 1) * area), first);
          }
        }
      }
      return blocks;
    });
  }

  /**
   * The generated ground at one place.
   * @param {number} x
   * @param {number} z
   * @returns {T.Column}
   */
  column(x, z) {
    return this.#library.ask('trn_column', 'trn_world_column', this.#handle, x, z);
  }

  /**
   * An array for each member of a column, indexed z * width + x. A colour takes four bytes.
   * @param {T.Grid} grid
   * @param {{edited?: boolean}} [options] whether heights and water follow the edits
   * @returns {T.Columns}
   */
  columns(grid, options = {}) {
    expectObject(options, 'options', ['edited']);
    return this.#withGrid(grid, (address, count) => {
      const columns = this.#library.blank('trn_column', count, 'the grid');
      this.#library.call(
        options.edited ? 'trn_world_edited_columns' : 'trn_world_columns',
        this.#handle,
        address,
        columns,
      );
      return this.#library.readByMember('trn_column', columns, count);
    });
  }

  /**
   * The values of one of the recipe's fields.
   * @param {string} name
   * @param {T.Grid} grid
   */
  field(name, grid) {
    return this.#withGrid(grid, (address, area, height) => {
      const values = this.#library.blank('Float32', area * height, 'the grid');
      this.#library.call('trn_world_field', this.#handle, name, address, values);
      return this.#library.array('Float32', values, area * height).slice();
    });
  }

  /**
   * @param {T.Position} position
   * @returns {T.Light}
   */
  light(position) {
    return this.#library.ask('trn_light', 'trn_world_light', this.#handle, position);
  }

  /**
   * A box's light, indexed as its blocks are.
   * @param {T.Box} box
   * @returns {T.Lights}
   */
  lights(box) {
    return this.#withBox(box, (address, count) => {
      const lights = this.#library.blank('trn_light', count, 'the box');
      this.#library.call('trn_world_read_light', this.#handle, address, lights, 0);
      return this.#library.readByMember('trn_light', lights, count);
    });
  }

  /**
   * The stretches of river that touch a box's footprint. Each point is an x, a y and a z.
   * @param {T.Box} box
   */
  rivers(box) {
    const library = this.#library;
    /** @type {T.Reach[]} */
    const reaches = [];
    const visit = library.callback('visit', (address) => {
      const { points, pointCount, ...reach } = library.read('trn_reach', address);
      reaches.push({ ...reach, points: library.array('Float64', points, 3 * pointCount).slice() });
    });
    library.scope(() =>
      library.call('trn_world_rivers', this.#handle, library.put('trn_box', box, 'box'), visit, 0),
    );
    return reaches;
  }

  /**
   * Where a player's feet should start.
   * @returns {T.Position}
   */
  spawn() {
    return this.#library.ask('trn_position', 'trn_world_spawn', this.#handle);
  }

  // ---- Editing. Each call is all or nothing.

  /**
   * @param {T.Position} position
   * @param {T.Block} block
   */
  set(position, block) {
    this.#library.call('trn_world_set', this.#handle, position, this.#core.blockId(block));
    void this.#afterEdit();
  }

  /**
   * @param {T.Box} box
   * @param {T.Block} block
   */
  fill(box, block) {
    this.#withBox(box, (address) =>
      this.#library.call('trn_world_fill', this.#handle, address, this.#core.blockId(block), 0),
    );
    void this.#afterEdit();
  }

  /**
   * @param {T.Box} box
   * @param {Uint16Array} blocks as `blocks()` gives them
   */
  write(box, blocks) {
    this.#withBox(box, (address, count) => {
      expectBlocks(blocks, 'blocks', count);
      this.#library.call(
        'trn_world_write',
        this.#handle,
        address,
        this.#library.putBytes(blocks, 'blocks').bytes,
      );
    });
    void this.#afterEdit();
  }

  /** Lets liquids run for one tick. Recipes are written for five ticks a second. */
  flow() {
    const report = this.#library.ask('trn_flow_report', 'trn_world_flow', this.#handle, 0);
    void this.#afterEdit();
    return {
      changedBlocks: Number(report.changedBlocks),
      pendingChunks: Number(report.pendingChunks),
    };
  }

  /**
   * Your own bytes, kept at a block or under a name.
   * @param {T.Position | string} key
   */
  record(key) {
    const bytes = this.#core.fetchBytes(
      typeof key === 'string' ? 'trn_world_named_record' : 'trn_world_block_record',
      key,
    );
    return bytes.length ? bytes : null;
  }

  /**
   * @param {T.Position | string} key
   * @param {T.Bytes | null} data null removes it
   */
  setRecord(key, data) {
    const library = this.#library;
    library.scope(() => {
      const place =
        typeof key === 'string'
          ? { name: key, position: { x: 0, y: 0, z: 0 } }
          : { name: NULL, position: key };
      const records = library.put(
        'trn_record',
        { ...place, ...library.putBytes(data === null ? '' : data, 'data') },
        'record',
      );
      library.call(
        'trn_world_edit',
        this.#handle,
        library.put('trn_edit', { records, recordCount: 1 }, 'edit'),
      );
    });
    void this.#afterEdit();
  }

  // ---- Physics.

  /**
   * The first block along a ray that collides, or that is of its `classes`.
   * @param {T.Ray} ray
   * @returns {T.Hit | null}
   */
  raycast(ray) {
    expectObject(ray, 'ray');
    const { classes: names = [] } = ray;
    const known = enums.trn_block_class;
    const areKnown = Array.isArray(names) && names.every((name) => Object.hasOwn(known, name));
    expect(areKnown, 'ray.classes', `a list of some of ${Object.keys(known).join(', ')}`, names);
    const classes = names.reduce((mask, name) => mask | (1 << known[name]), 0);
    // Left out, C would take these as zero.
    const whole = { ...ray, origin: ray.origin ?? null, reach: ray.reach ?? null, classes };
    const { isFound, ...hit } = this.#library.scope(() =>
      this.#library.ask(
        'trn_hit',
        'trn_world_raycast',
        this.#handle,
        this.#library.put('trn_ray', whole, 'ray'),
      ),
    );
    return isFound ? hit : null;
  }

  /**
   * Gives the body as it is after moving by up to `motion`, sliding along what it meets.
   * @param {T.Body} body
   * @param {T.Vector} motion
   * @returns {Required<T.Body>}
   */
  move(body, motion) {
    expectObject(body, 'body');
    return this.#library.scope(() => {
      const address = this.#library.put('trn_body', { ...body, feet: body.feet ?? null }, 'body');
      this.#library.call('trn_world_move', this.#handle, address, motion);
      return this.#library.read('trn_body', address);
    });
  }

  /**
   * For another physics engine: all that collides, as boxes of a low x, y and z and then a high.
   * @param {T.Box} box
   */
  collisionBounds(box) {
    return this.#withBox(box, (region) => {
      const { address, count } = this.#core.measureAndFill(
        'trn_bounds',
        'trn_world_collision_bounds',
        region,
      );
      return this.#library.array('Float64', address, 6 * count).slice();
    });
  }

  // ---- Drawing.

  /**
   * Meshes the chunk, or at a higher level the distant tile, that holds a block.
   * @param {T.Position} at
   * @param {T.MeshOptions} [options]
   */
  mesh(at, options = {}) {
    expectObject(at, 'at');
    expectObject(options, 'options', ['level', 'noOcclusion', 'convention', 'useTextures']);
    const { level, noOcclusion, ...geometry } = options;
    const library = this.#library;
    const mesh = library.scope(() =>
      library.call(
        'trn_mesh_create',
        this.#handle,
        library.put('trn_mesh_options', { at, level, noOcclusion }, 'options'),
      ),
    );
    try {
      return this.#core.copyMesh(mesh, geometry);
    } finally {
      library.call('trn_mesh_destroy', mesh);
    }
  }

  /**
   * One side of a block as RGBA pixels, top row first, with 255 in `tinted` where its tint applies.
   * @param {T.Block} block
   * @param {Types['trn_facing']} facing
   */
  texture(block, facing, resolution = 16) {
    const library = this.#library;
    expect(typeof resolution === 'number', 'resolution', 'a number', resolution);
    const count = Math.ceil(resolution ** 2) || 0;
    return library.scope(() => {
      const [pixels, tinted] = ['trn_color', 'Uint8'].map((type) =>
        library.blank(type, count, 'the texture'),
      );
      library.call(
        'trn_world_texture',
        this.#handle,
        this.#core.blockId(block),
        facing,
        resolution,
        pixels,
        tinted,
      );
      return {
        pixels: library.array('Uint8', pixels, 4 * count).slice(),
        tinted: library.array('Uint8', tinted, count).slice(),
      };
    });
  }

  /**
   * Starts a worker that meshes the terrain around a viewer.
   * @param {T.StreamOptions & T.GeometryOptions} [options]
   */
  stream(options = {}) {
    /** @type {Stream} */
    const stream = new Stream(this.#core, options, () => this.#streams.delete(stream));
    this.#streams.add(stream);
    return stream;
  }
}
