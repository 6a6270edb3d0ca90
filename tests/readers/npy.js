// .npy, read by the rules in NumPy's description of the format.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { eachBlock, ramp, rampBlock, readJson, terrane } from './support.js';

function readNpy(path) {
  const bytes = fs.readFileSync(path);
  assert.equal(bytes.toString('latin1', 0, 8), '\x93NUMPY\x01\x00');
  const start = 10 + bytes.readUInt16LE(8);
  const header = bytes.toString('latin1', 10, start);
  assert.equal(start % 64, 0);
  assert.match(header, /^\{'descr': '<u2', 'fortran_order': False, 'shape': \(.*\), \} *\n$/);
  const shape = header.match(/\((.*)\)/)[1].split(',').map(Number);
  assert.equal(bytes.length - start, 2 * shape[0] * shape[1] * shape[2]);
  const about = readJson(`${path}.json`);
  const name = (x, y, z) =>
    about.blocks[bytes.readUInt16LE(start + 2 * ((y * shape[1] + z) * shape[2] + x))].name;
  return { shape, about, name };
}

for (const box of [[-33, -14, -35, 71, 29, 67], [-2100, -300, -1, 2150, 310, 2], [-1, -1, -1, 1, 1, 1]]) {
  test(`the blocks of ${box} are indexed [y, z, x]`, () => {
    terrane('export', ...ramp, '--box', box, '-o', 'a.NPY');
    const { shape, about, name } = readNpy('a.NPY');
    assert.deepEqual(shape, [box[4], box[5], box[3]]);
    assert.deepEqual(about.origin, box.slice(0, 3));
    eachBlock(box, (x, y, z, ...within) => assert.equal(name(...within), rampBlock(x, y, z)));
  });
}

test('the file beside it gives ids, names and classes', () => {
  terrane('export', '--box', '0,0,0,1,1,1', '--format', 'npy', '-o', 'blocks');
  const { blocks } = readJson('blocks.json');
  assert.deepEqual(blocks[0], { id: 0, name: 'air', class: 'air' });
  assert.equal(blocks.find((block) => block.name === 'stone').class, 'solid');
  assert.equal(blocks.find((block) => block.falling).class, 'liquid');
});

test('each tile says where it lies', () => {
  terrane('export', ...ramp, '--box', '-20,-8,-9,40,16,20', '--tile', 32, '-o', 'tile.npy');
  const { about, name } = readNpy('tile_x1_y0.npy');
  assert.deepEqual([...about.origin, ...about.size], [12, -8, -9, 8, 16, 20]);
  eachBlock([12, -8, -9, 8, 16, 20], (x, y, z, ...within) =>
    assert.equal(name(...within), rampBlock(x, y, z)));
});

test('a world file brings its edits', () => {
  terrane('world', 'new', 'edited.world', ...ramp);
  terrane('world', 'fill', 'edited.world', '--box', '-1,5,-33,1,1,1', 'lamp');
  terrane('export', '--world', 'edited.world', '--box', '-2,5,-33,2,1,1', '-o', 'edited.npy');
  const { name } = readNpy('edited.npy');
  assert.deepEqual([name(0, 0, 0), name(1, 0, 0)], ['air', 'lamp']);
});
