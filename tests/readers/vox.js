// .vox, read by three's VOXLoader.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { VOXLoader } from 'three/examples/jsm/loaders/VOXLoader.js';
import { eachBlock, ramp, rampBlock, terrane } from './support.js';

const names = { 0x808080: 'stone', 0x40a040: 'turf', 0x90d0e0: 'sand', 0xc06020: 'water' }; // as BGR

function load(path) {
  const bytes = fs.readFileSync(path);
  assert.equal(bytes.readUInt32LE(16), bytes.length - 20);
  return new VOXLoader().parse(new Uint8Array(bytes).buffer);
}

// Each model's cells, placed by the rule in the format's description, keyed by x, y and z.
function cellsOf({ chunks, scene }) {
  const { palette } = chunks.at(-1), cells = new Map();
  scene.children.forEach(({ position }, index) => {
    const { size, data } = chunks[index];
    assert.ok(Math.max(size.x, size.y, size.z) <= 256);
    // three has turned the translation to y up.
    const corner = [position.x - (size.x >> 1), -position.z - (size.y >> 1), position.y - (size.z >> 1)];
    for (let i = 0; i < data.length; i += 4) {
      cells.set(corner.map((start, axis) => start + data[i + axis]).join(), names[palette[data[i + 3]] & 0xffffff]);
    }
  });
  return cells;
}

for (const box of [[-9, -7, -12, 21, 13, 18], [-140, -40, -1, 261, 75, 2], [0, -290, -150, 1, 301, 259]]) {
  test(`${box} is turned to z up, not mirrored, and whole across its models`, () => {
    terrane('export', ...ramp, '--box', box, '-o', 'a.vox');
    const cells = cellsOf(load('a.vox'));
    const [, , , width, , depth] = box;
    let filled = 0;
    eachBlock(box, (x, y, z, i, j, k) => {
      const name = cells.get([i - (width >> 1), depth - 1 - k - (depth >> 1), j].join()) ?? 'air';
      assert.equal(name, rampBlock(x, y, z));
      filled += name !== 'air';
    });
    assert.equal(cells.size, filled);
  });
}

test('a box of air is one empty model', () => {
  terrane('export', ...ramp, '--box', '0,900,0,4,4,4', '-o', 'air.vox');
  assert.deepEqual(load('air.vox').chunks.map((chunk) => chunk.data.length), [0]);
});

test('glass is glass, a lamp emits as much as it glows, and a full palette is reported', () => {
  const kinds = [...Array(254).keys()];
  fs.writeFileSync('many.yaml', [
    'terrane: 1', 'fields: {height: 1}', 'blocks:',
    '  pane: {class: clear, texture: pane}', '  ember: {glow: 0.25}',
    ...kinds.map((i) => `  b${i}: {color: "0000${i.toString(16).padStart(2, '0')}"}`),
    'biomes:', 
    ...kinds.slice(127).map((i) => `  n${i}: {where: x == ${i - 126}, ground: [b${i}, b${i - 127}]}`),
    '  rest: {ground: [pane, ember]}',
  ].join('\n'));
  const { stderr } = terrane('export', '--recipe', 'many.yaml', '--box', '0,-1,0,128,2,1', '-o', 'many.vox');
  assert.match(stderr, /255 colours, so 1 more/);
  const materials = fs.readFileSync('many.vox', 'latin1').split('MATL').slice(1);
  assert.deepEqual(materials.map((chunk) => chunk.match(/_[a-z]+|\d\.\d+/g).join(' ')),
    ['_type _emit _emit 0.25', '_type _glass _trans 0.50']);
});
