// tsc writes types/ from the comments in src/.
export * from './types/index.js';
export type * from './types/types.js';
