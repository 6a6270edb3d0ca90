// .schem, read by prismarine-nbt and, for version 2, prismarine-schematic.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import zlib from 'node:zlib';
import nbt from 'prismarine-nbt';
import { Schematic } from 'prismarine-schematic';
import { eachBlock, ramp, rampBlock, terrane } from './support.js';

const box = [-19, -9, -35, 45, 41, 37];
const minecraftName = (name) => (name === 'turf' ? 'grass_block' : name);

// gunzip checks the length and the checksum.
const readNbt = (path) => nbt.simplify(nbt.parseUncompressed(zlib.gunzipSync(fs.readFileSync(path))));

function decode(palette, bytes) {
  const names = Object.fromEntries(Object.entries(palette).map(([name, index]) => [index, name]));
  const blocks = [];
  for (let i = 0; i < bytes.length; i++) {
    blocks.push(names[bytes[i] >= 0 ? bytes[i] : (bytes[i] & 127) | (bytes[++i] << 7)]);
  }
  return blocks;
}

test('version 2 holds the same blocks in the same places', async () => {
  terrane('export', ...ramp, '--box', box, '-o', 'a.schem');
  const schematic = await Schematic.read(fs.readFileSync('a.schem'));
  assert.deepEqual(schematic.size.toArray(), box.slice(3));
  const nameOf = new Map();
  eachBlock(box, (x, y, z, i, j, k) => {
    const place = schematic.start().offset(i, j, k), state = schematic.getBlockStateId(place);
    if (!nameOf.has(state)) nameOf.set(state, schematic.getBlock(place).name);
    assert.equal(nameOf.get(state), minecraftName(rampBlock(x, y, z)));
  });
});

test('version 3 nests them', () => {
  terrane('export', ...ramp, '--box', box, '--schem-version', 3, '-o', 'three.schem');
  const { Version, Width, Height, Length, Blocks } = readNbt('three.schem').Schematic;
  assert.deepEqual([Version, Width, Height, Length], [3, ...box.slice(3)]);
  const expected = [];
  eachBlock(box, (x, y, z) => expected.push(`minecraft:${minecraftName(rampBlock(x, y, z))}`));
  assert.deepEqual(decode(Blocks.Palette, Blocks.Data), expected);
});

test('indices beyond 127 take two bytes, and leaves do not wither', () => {
  const kinds = [...Array(140).keys()];
  fs.writeFileSync('many.yaml', [
    'terrane: 1', 'fields: {height: 1}', 'blocks:',
    ...kinds.map((i) => `  b${i}: {minecraft: "mod:kind${i}_leaves"}`),
    'biomes:',
    ...kinds.slice(70).map((i) => `  n${i}: {where: x == ${i - 70}, ground: [b${i}, b${i - 70}]}`),
    '  rest: {ground: b0}',
  ].join('\n'));
  terrane('export', '--recipe', 'many.yaml', '--box', '0,-1,0,70,2,1', '-o', 'many.schem');
  const { Palette, PaletteMax, BlockData } = readNbt('many.schem');
  assert.equal(PaletteMax, 140);
  assert.deepEqual(decode(Palette, BlockData), kinds.map((i) => `mod:kind${i}_leaves[persistent=true]`));
});

test('a block with no name there is reported, and becomes the nearest in colour', () => {
  terrane('world', 'new', 'edited.world', ...ramp);
  terrane('world', 'fill', 'edited.world', '--box', '0,9,0,1,1,1', 'moss');
  const { stderr } = terrane('export', '--world', 'edited.world', '--box', '0,9,0,1,1,1', '-o', 'moss.schem');
  assert.match(stderr, /"moss" has no `minecraft` name/);
  assert.deepEqual(readNbt('moss.schem').Palette, { 'minecraft:grass_block': 0 });
});
