// Heightmaps, decoded by pngjs.
import assert from 'node:assert/strict';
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

test("Godot's tiles adjoin without sharing a row", () => {
  terrane('export', ...ramp, '--box', '-8,-10,16,100,100,20', '--for', 'godot', '--tile', 64, '-o', 'godot.r16');
  const { position: [x, z], r16_range } = readJson('godot.r16.json').godot;
  expectRamp(readRaw('godot_x1_y0.r16', 64), [x + 64, z], r16_range);
});

test('an edit changes the height', () => {
  terrane('world', 'new', 'edited.world', ...ramp);
  terrane('world', 'fill', 'edited.world', '--box', '1,0,0,1,20,1', 'stone');
  terrane('export', '--world', 'edited.world', '--box', '0,0,0,3,40,1', '-o', 'edited.png');
  near((readPng('edited.png').grey(1, 0) / 65535) * 40, 20, 1);
});
