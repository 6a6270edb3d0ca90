// For bench/wasm_bench.c: prints the least user time, in seconds, to read a box from a new world.
// Usage: node time-blocks.js PRESET SEED Y SIDE HEIGHT TRIALS
import { World } from '../src/index.js';

const [preset, ...numbers] = process.argv.slice(2);
const [seed, y, side, height, trials] = numbers.map(Number);
const blocks = new Uint16Array(side * height * side);
let best = Infinity;
for (let trial = 0; trial < trials; trial++) {
  const world = await World.create({ preset, seed });
  const start = process.cpuUsage();
  world.blocks({ x: 0, y, z: 0, width: side, height, depth: side }, blocks);
  best = Math.min(best, process.cpuUsage(start).user / 1e6);
  await world.close();
}
console.log(best);
