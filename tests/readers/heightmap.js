// Heightmaps, decoded by pngjs.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import test from 'node:test';
import { ramp, rampHeight, readJson, readPng, terrane } from './support.js';

function eachPixel({ width, height }, visit) {
  for (let z = 0; z < height; z++) for (let x = 0; x < width; x++) visit(x, z);
}

const near = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);

function expectRamp(picture, [left, top], [low, high], step = 1) {
  eachPixel(picture, (x, z) =>
    near(low + (picture.grey(x, z) / 65535) * (high - low),
      rampHeight(left + x * step, top + z * step), (high - low) / 65535));
}

function readRaw(path, width) {
  const bytes = fs.readFileSync(path);
  return { width, height: bytes.length / 2 / width, grey: (x, z) => bytes.readUInt16LE(2 * (z * width + x)) };
}

test('a pixel is a column, with the fraction of its height, over the range of the box', () => {
  terrane('export', ...ramp, '--box', '-300,-128,-70,600,256,140', '-o', 'a.png');
  const picture = readPng('a.png');
  assert.deepEqual([picture.width, picture.height, picture.depth, picture.colorType], [600, 140, 16, 0]);
  assert.deepEqual(readJson('a.png.json').range, [-128, 128]);
  expectRamp(picture, [-300, -70], [-128, 128]);
});

test('an .r16 is little-endian, and a step skips columns', () => {
  terrane('export', ...ramp, '--box', '-50,-64,-9,100,128,31', '--step', 3, '-o', 'a.r16');
  const picture = readRaw('a.r16', 34);
  assert.equal(picture.height, 11);
  expectRamp(picture, [-50, -9], [-64, 64], 3);
});

test('a box too low for the ground flattens nothing', () => {
  assert.match(terrane('export', ...ramp, '--box', '-90,0,0,300,1,20', '-o', 'low.png').stderr, /heights run from/);
  expectRamp(readPng('low.png'), [-90, 0], readJson('low.png.json').range);
});

test('what a fixed range flattens is counted', () => {
  const { stderr } = terrane('export', ...ramp, '--box', '0,0,0,50,1,1', '--range', '0,10', '-o', 'cut.png');
  assert.match(stderr, /^10 columns lie outside/);
  assert.equal(readPng('cut.png').grey(49, 0), 65535);
});

test('weights add up to 255, and the water map gives the level or 0', () => {
  terrane('export', ...ramp, '--box', '-30,-32,-4,50,64,9', '--weights', 'ground', '--water', '-o', 'w.png');
  const about = readJson('w.png.json');
  const layers = Object.fromEntries(about.weights.map((layer) => [layer.name, readPng(`w${layer.file_ending}`)]));
  const water = readPng('w.water.png');
  assert.deepEqual(Object.keys(layers), ['sand', 'turf']);
  assert.equal(layers.sand.depth, 8);
  eachPixel(water, (x, z) => {
    const height = rampHeight(x - 30, z - 4);
    assert.equal(layers.sand.grey(x, z) + layers.turf.grey(x, z), 255);
    if (Math.abs(height) > 0.5) assert.equal(layers.turf.grey(x, z), height > 0 ? 255 : 0);
    assert.equal(water.grey(x, z), height < 0 ? 32768 : 0);
  });
});

test('tiles of real land share their edge rows, and equal the whole', () => {
  const job = ['export', '--box', '-70,-256,-50,129,1024,100', '--weights', 'biome', '--water'];
  terrane(...job, '-o', 'whole.png');
  terrane(...job, '--tile', 65, '-o', 'part.png');
  const { tiles } = readJson('part.png.json');
  assert.deepEqual(tiles.count, [2, 2]);
  for (const ending of ['.png', ...tiles.beside]) {
    const whole = readPng(`whole${ending}`);
    for (const [i, j] of [[0, 0], [1, 0], [0, 1], [1, 1]]) {
      const tile = readPng(`part_x${i}_y${j}${ending}`);
      assert.deepEqual([tile.width, tile.height], [65, j ? 36 : 65]);
      eachPixel(tile, (x, z) => assert.equal(tile.grey(x, z), whole.grey(64 * i + x, 64 * j + z)));
    }
  }
});

test("Unreal's own formula gives the heights back, at one of its sizes", () => {
  terrane('export', ...ramp, '--box', '-40,-20,24,130,200,100', '--for', 'unreal', '-o', 'unreal.png');
  const picture = readPng('unreal.png'), { unreal } = readJson('unreal.png.json');
  assert.deepEqual([picture.width, picture.height], [253, 127]);
  const [left, top, middle] = unreal.location, [across, down, up] = unreal.scale;
  eachPixel(picture, (x, y) =>
    near(middle + ((picture.grey(x, y) - 32768) / 128) * up,
      100 * rampHeight((left + x * across) / 100, (top + y * down) / 100), 0.2));
});

test('Unity gets a square of 2^n + 1, with its rows reversed so as not to be mirrored', () => {
  terrane('export', ...ramp, '--box', '-12,-10,8,40,100,20', '--for', 'unity', '-o', 'unity.raw');
  const picture = readRaw('unity.raw', 65), { unity } = readJson('unity.raw.json');
  assert.equal(picture.height, 65);
  const [left, low, south] = unity.position;
  eachPixel(picture, (x, row) =>
    near(low + (picture.grey(x, row) / 65536) * unity.terrain_size[1], rampHeight(left + x, -(south + row)), 0.002));
});

test("Unreal's tiles lie side by side, and each raw one has its size beside it", () => {
  terrane('export', ...ramp, '--box', '-40,-20,24,200,200,130', '--for', 'unreal', '--tile', 127, '-o', 'u.r16');
  const { unreal, range, tiles } = readJson('u.r16.json');
  assert.deepEqual(tiles.count, [2, 2]);
  for (const [i, j] of [[0, 0], [1, 0], [0, 1], [1, 1]]) {
    assert.deepEqual(readJson(`u_x${i}_y${j}.json`), { width: 127, height: 127, bpp: 16 });
    expectRamp(readRaw(`u_x${i}_y${j}.r16`, 127), [-40 + 127 * i, 24 + 127 * j], range);
  }
  assert.deepEqual(unreal.center.slice(0, 2), [8700, 15100]);
});

test("each of Unreal's sizes is a whole number of its components", () => {
  for (const [width, depth] of [[130, 100], [4000, 10], [4100, 10]]) {
    terrane('export', ...ramp, '--box', [0, 0, 0, width, 1100, depth], '--for', 'unreal', '--weights', 'none', '-o', 's.raw');
    const size = readJson('s.json'), sides = [size.width - 1, size.height - 1];
    assert.equal(fs.statSync('s.raw').size, 2 * size.width * size.height);
    assert.ok([126, 254].some((squares) => sides.every((side) => side % squares === 0 && side / squares <= 32)));
  }
});

test("Unity's tiles share their edges where their records put them", () => {
  terrane('export', ...ramp, '--box', '5,-10,8,60,100,60', '--for', 'unity', '--tile', 33, '-o', 'y.raw');
  const { position: [left, low, south], terrain_size } = readJson('y_x1_y1.raw.json').unity;
  assert.deepEqual([left, south], [37, -72]);
  const picture = readRaw('y_x1_y1.raw', 33);
  eachPixel(picture, (x, row) =>
    near(low + (picture.grey(x, row) / 65536) * terrain_size[1], rampHeight(left + x, -(south + row)), 0.002));
});

// As Terrain3D's importer does: the file must fill whole regions of the 32 x 32 that there are.
function expectGodotTakes(path) {
  const { r16_size, r16_range, region_size, import_position, vertex_spacing, offset } = readJson(`${path}.json`).godot;
  for (const axis of [0, 1]) {
    assert.ok(import_position[axis] % region_size === 0 && r16_size[axis] % region_size === 0);
    assert.ok(import_position[axis] >= -16 * region_size && import_position[axis] + r16_size[axis] <= 16 * region_size);
  }
  const picture = readRaw(path, r16_size[0]);
  assert.equal(picture.height, r16_size[1]);
  expectRamp(picture, import_position.map((at, axis) => at * vertex_spacing + offset[axis]), r16_range, vertex_spacing);
  return offset;
}

test("Godot's files fill whole regions, at Terrane's own coordinates", () => {
  const job = ['export', ...ramp, '--box', '-8,-10,16,100,100,20', '--for', 'godot'];
  terrane(...job, '--step', 2, '-o', 'godot.r16');
  terrane(...job, '--tile', 64, '-o', 'tiled.r16');
  for (const path of ['godot.r16', 'tiled_x0_y0.r16', 'tiled_x1_y0.r16']) assert.deepEqual(expectGodotTakes(path), [0, 0]);
});

test("a box beyond Terrain3D's reach is put about its origin", () => {
  const plane = fs.readFileSync(ramp[1], 'utf8').replace('clamp(x, -4000, 4000)', 'x');
  fs.writeFileSync('plane.yaml', plane);
  terrane('export', '--recipe', 'plane.yaml', '--box', '9001,2200,3,200,200,200', '--for', 'godot', '-o', 'far.r16');
  assert.notDeepEqual(expectGodotTakes('far.r16'), [0, 0]);
});

function refusal(...words) {
  const { status, stderr } = spawnSync(process.env.TERRANE, words.map(String), { encoding: 'utf8' });
  assert.notEqual(status, 0);
  return stderr;
}

test('what an engine cannot take is refused', () => {
  const job = ['export', ...ramp, '-o', 'no.r16', '--box'];
  assert.match(refusal(...job, '0,0,0,16385,1,1', '--for', 'godot'), /at most 16384 pixels/);
  assert.match(refusal(...job, '0,0,0,9,1,9', '--for', 'godot', '--step', 101), /step of at most 100/);
  assert.match(refusal(...job, '0,0,0,9,1,9', '--for', 'unity', '--tile', 5000), /more than Unity takes/);
});

function writeRecipe(name, height, more = '') {
  fs.writeFileSync(name, `terrane: 1
params: {snowy: 1}
fields: {height: '${height}'}
blocks: {grass: {color: 6a9c3c}, snow: {color: f0f4f8}, water: {class: liquid}, fall: {class: liquid, falling: true}}
biomes: {high: {where: snowy and elevation > 290, ground: snow}, low: {ground: grass}}
${more}`);
  return ['--recipe', name];
}

test('at any step a pixel is the column that a step of 1 gives, unless the export is approximate', () => {
  const hills = writeRecipe('hills.yaml', '300 + fbm(perlin, wavelength=3000, octaves=5, amplitude=400)',
    'sea: {block: water}\nwater: {falling_block: fall, rain: 1}');
  const job = ['export', ...hills, '--box', '-5,-512,7,321,2048,321', '--water', '--range', '-512,1536'];
  terrane(...job, '-o', 'fine.png');
  for (const step of [5, 64, 320]) {
    terrane(...job, '--step', step, '-o', 'coarse.png');
    for (const ending of ['.png', '.water.png']) {
      const fine = readPng(`fine${ending}`), coarse = readPng(`coarse${ending}`);
      eachPixel(coarse, (x, z) => assert.equal(coarse.grey(x, z), fine.grey(x * step, z * step)));
    }
  }
  terrane(...job, '--step', 320, '--approximate', '-o', 'rough.png');
  assert.equal(readJson('rough.png.json').approximate, true);
  assert.notDeepEqual(readPng('rough.png').data, readPng('coarse.png').data);
});

// One column, at 333,2, stands 300 high on a plain.
const needle = () => writeRecipe('needle.yaml', '10 + 290 * (x == 333 and z == 2)');

test('a peak of one column keeps its height and its layer, in one file and in shards', () => {
  const job = ['export', ...needle(), '--box', '0,0,0,3000,200,20', '--weights', 'ground'];
  terrane(...job, '-o', 'peak.png');
  for (const shard of ['2/3', '0/3', '1/3']) terrane(...job, '--shard', shard, '-o', 'peaks.png');
  for (const [name, stem] of [['peak', 'peak'], ['peaks', 'peaks_x0_y0']]) {
    const [low, high] = readJson(`${name}.png.json`).range;
    near(low + (readPng(`${stem}.png`).grey(333, 2) / 65535) * (high - low), 300, 0.01);
    assert.ok(readPng(`${stem}.weight1-snow.png`).grey(333, 2) > 0);
  }
});

test('a job too large to survey whole fails at a peak that its sample missed', () => {
  const job = ['export', ...needle(), '--box', '0,0,0,20000,200,20000', '--tile', 512, '-o', 'vast.r16'];
  assert.match(refusal(...job, '--shard', '0/9999'), /height at 333,2 is 300/);
  assert.ok(!fs.existsSync('vast_x0_y0.r16'));
});

test('the maps beside a heightmap are those of the last export, and other files stay', () => {
  const job = ['export', ...needle(), '--box', '330,0,0,9,400,9', '--weights', 'ground', '-o', 'again.png'];
  terrane(...job, '--water');
  fs.writeFileSync('again.weight1-mine.png', '');
  terrane(...job, '--set', 'snowy=0');
  assert.deepEqual(fs.readdirSync('.').filter((name) => name.startsWith('again')).sort(),
    ['again.png', 'again.png.json', 'again.weight0-grass.png', 'again.weight1-mine.png']);
});

test('an edit changes the height', () => {
  terrane('world', 'new', 'edited.world', ...ramp);
  terrane('world', 'fill', 'edited.world', '--box', '1,0,0,1,20,1', 'stone');
  terrane('export', '--world', 'edited.world', '--box', '0,0,0,3,40,1', '-o', 'edited.png');
  near((readPng('edited.png').grey(1, 0) / 65535) * 40, 20, 1);
  terrane('export', '--world', 'edited.world', '--box', '-39,-20,0,41,60,1', '--step', 40, '-o', 'edited.png');
  near((readPng('edited.png').grey(1, 0) / 65535) * 60 - 20, 20, 1);
});
