// What the readers' tests share. They run in an empty folder, with the program in $TERRANE.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { PNG } from 'pngjs';

export const ramp = ['--recipe', process.env.ramp];

// What tests/support/ramp.yaml describes.
export const rampHeight = (x, z) => x / 4 + z / 8 + 1 / 16;
export const rampTop = (x, z) => Math.floor(rampHeight(x, z));

export function rampBlock(x, y, z) {
  const top = rampTop(x, z);
  if (y >= top) return y < 0 ? 'water' : 'air';
  if (y < top - 1) return 'stone';
  return top < 0 ? 'sand' : 'turf';
}

// Arrays among the arguments are joined with commas, as a box is.
export function terrane(...words) {
  const result = spawnSync(process.env.TERRANE, words.map(String), { encoding: 'utf8' });
  assert.equal(result.status, 0, result.stderr);
  return result;
}

export const readJson = (path) => JSON.parse(fs.readFileSync(path, 'utf8'));

export function readPng(path) {
  const png = PNG.sync.read(fs.readFileSync(path), { skipRescale: true });
  const rgb = (x, y) => [...png.data.subarray(4 * (y * png.width + x), 4 * (y * png.width + x) + 3)];
  return { ...png, rgb, grey: (x, y) => png.data[4 * (y * png.width + x)] };
}

// Calls back with each block's place in the world and within the box, in the order [y][z][x].
export function eachBlock([x, y, z, width, height, depth], visit) {
  for (let j = 0; j < height; j++) {
    for (let k = 0; k < depth; k++) {
      for (let i = 0; i < width; i++) visit(x + i, y + j, z + k, i, j, k);
    }
  }
}

// A box of real land about the spawn, with trees, plants and caves.
export function earthBox(side) {
  const { x, y, z } = JSON.parse(terrane('probe', '--json').stdout);
  return [x - 7, y - 21, z - 13, side, 53, side + 3];
}
