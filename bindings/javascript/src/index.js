export { TerraneError } from './error.js';
export { Stream } from './stream.js';
export { World, presets } from './world.js';
