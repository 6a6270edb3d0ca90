// The samples of tests/frozen, digested as tests/frozen/samples.h does but through the package.
import { enums } from '../generated/api.js';
import { World } from '../src/index.js';

/** FNV-1a of 64 bits, in two halves because BigInt would take most of the test's time. */
class Digest {
  high = 0xcbf29ce4;
  low = 0x84222325;

  add(values) {
    for (const value of values) {
      const low = (this.low ^ value) >>> 0;
      this.high =
        (Math.imul(this.high, 0x1b3) + (low << 8) + Math.floor((low * 0x1b3) / 2 ** 32)) >>> 0;
      this.low = Math.imul(low, 0x1b3) >>> 0;
    }
  }

  addBytesOf(array) {
    this.add(new Uint8Array(array.buffer));
  }

  addNumbers(...numbers) {
    this.addBytesOf(Float64Array.from(numbers, (number) => Number(number) + 0));
  }

  addName(name) {
    this.add(new TextEncoder().encode(`${name}\0`));
  }

  toString() {
    return [this.high, this.low].map((half) => half.toString(16).padStart(8, '0')).join('');
  }
}

const FAR_AWAY = 1e12;
const COLUMN_MEMBERS =
  'y height slope ground biome temperature moisture hasWater waterLevel waterDepth flowX flowZ discharge'.split(
    ' ',
  );

const kinds = {
  blocks: (digest, world, box) => digest.add(world.blocks(box)),
  columns(digest, world, { x, z, width, depth }) {
    const columns = world.columns({ x, z, width, depth });
    for (let i = 0; i < width * depth; i++)
      digest.addNumbers(...COLUMN_MEMBERS.map((name) => columns[name][i]));
  },
  rivers(digest, world, box) {
    for (const { id, next, ends, discharge, width, points } of world.rivers(box)) {
      digest.addBytesOf(BigUint64Array.of(id, next));
      digest.addNumbers(enums.trn_reach_end[ends], discharge, width, ...points);
    }
  },
  field(digest, world, _, name) {
    const corners = [
      { x: -38, y: -9, z: -38, step: 7 },
      { x: -2053, y: -70, z: -1030 },
      { x: FAR_AWAY - 5, y: 200, z: -FAR_AWAY - 5 },
    ];
    for (const corner of corners)
      digest.addNumbers(...world.field(name, { ...corner, width: 12, height: 3, depth: 12 }));
  },
  file: (digest, world, _, name) => digest.add(world.snapshot().source.files[name]),
  world(digest, world) {
    for (const type of world.blockTypes.filter(({ level }) => level === 0)) {
      digest.addName(type.name);
      digest.addNumbers(enums.trn_block_class[type.blockClass], type.isFalling, type.liquid);
    }
    for (const { name } of world.biomes) digest.addName(name);
    digest.addBytesOf(BigUint64Array.of(world.usedSeed));
    digest.addBytesOf(BigInt64Array.from(Object.values(world.spawn()), BigInt));
  },
};

/**
 * Throws unless every sample is as recorded. `files` has the bytes of tests/frozen/recipes by name.
 */
export async function checkFrozen(files) {
  const recipes = Object.keys(files).filter((name) => name.endsWith('.yaml'));
  const changed = [];
  let count = 0;
  for (const name of recipes.map((file) => file.slice(0, -'.yaml'.length))) {
    const world = await World.create({ seed: name, recipe: files[`${name}.yaml`], files });
    for (const line of new TextDecoder().decode(files[`${name}.hashes`]).trim().split('\n')) {
      const [kind, place, wanted, ...subject] = line.split(' ');
      const [x, y, z, width, height, depth] = place.split(',').map(Number);
      const digest = new Digest();
      kinds[kind](digest, world, { x, y, z, width, height, depth }, subject.join(' '));
      if (String(digest) !== wanted) changed.push(`${name}: ${line}`);
      count++;
    }
    await world.close();
  }
  if (!count || changed.length)
    throw new Error(`${changed.length} of ${count} samples differ:\n${changed.join('\n')}`);
  return `${count} samples of ${recipes.length} recipes`;
}
