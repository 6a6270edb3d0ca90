// .glb, checked by Khronos's validator and measured through three's GLTFLoader.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import validator from 'gltf-validator';
import { Box3, Texture, Triangle, Vector3 } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { eachBlock, earthBox, ramp, rampBlock, rampHeight, readJson, terrane } from './support.js';

async function load(path) {
  const bytes = new Uint8Array(fs.readFileSync(path));
  const { issues } = await validator.validateBytes(bytes);
  assert.deepEqual(issues.messages.filter((issue) => issue.severity <= 1), []);
  // Node has no images to decode into. The validator has read them.
  const loader = new GLTFLoader().register(() => ({ name: 'blank', loadTexture: async () => new Texture() }));
  const { scene } = await loader.parseAsync(bytes.buffer, '');
  scene.updateMatrixWorld(true);
  return scene;
}

function eachTriangle(scene, visit) {
  scene.traverse((mesh) => {
    if (!mesh.isMesh) return;
    const { index, attributes } = mesh.geometry;
    const corner = (i) => new Vector3().fromBufferAttribute(attributes.position, index.getX(i)).applyMatrix4(mesh.matrixWorld);
    for (let i = 0; i < index.count; i += 3) {
      visit(new Triangle(corner(i), corner(i + 1), corner(i + 2)), mesh.material.name);
    }
  });
}

test('the faces enclose the solid blocks, facing outward, each in its place', async () => {
  const box = [-21, -9, -35, 150, 41, 40];
  terrane('export', ...ramp, '--box', box, '-o', 'a.glb');
  let volume = 0, expected = 0;
  eachTriangle(await load('a.glb'), (triangle, material) => {
    const inside = triangle.getMidpoint(new Vector3()).addScaledVector(triangle.getNormal(new Vector3()), -0.5).floor();
    assert.equal(material.split(' ')[0], rampBlock(inside.x + box[0], inside.y, inside.z + box[2]));
    if (!material.startsWith('water')) volume += triangle.a.dot(triangle.b.clone().cross(triangle.c)) / 6;
  });
  eachBlock(box, (x, y, z) => (expected += !['air', 'water'].includes(rampBlock(x, y, z))));
  assert.equal(Math.round(volume), expected);
});

// Blender 3.4 ignores instances, and smooths a texture unless both of its filters are NEAREST.
test('real land needs no extension, keeps its pixels sharp, and has each plant in its block', async () => {
  const box = earthBox(40);
  terrane('export', '--box', box, '-o', 'earth.glb');
  terrane('export', '--box', box, '-o', 'earth.npy');
  const { blocks } = readJson('earth.npy.json');
  const ids = new Uint16Array(new Uint8Array(fs.readFileSync('earth.npy')).buffer, 128);
  const file = fs.readFileSync('earth.glb');
  const { extensionsUsed, samplers, materials } = JSON.parse(file.subarray(20, 20 + file.readUInt32LE(12)));
  assert.equal(extensionsUsed, undefined);
  assert.deepEqual(samplers, [{ magFilter: 9728, minFilter: 9986 }]);

  const expected = [], found = [];
  const plants = new Set(blocks.filter((block) => block.class === 'plant').map((block) => block.name));
  eachBlock(box, (x, y, z, i, j, k) => {
    const { name } = blocks[ids[(j * box[5] + k) * box[3] + i]];
    if (plants.has(name)) expected.push(...Array(4).fill(`${name} ${i},${y},${k}`)); // two crossed squares
  });
  eachTriangle(await load('earth.glb'), (triangle, material) => {
    if (!plants.has(material)) return;
    const bounds = new Box3().setFromPoints([triangle.a, triangle.b, triangle.c]);
    const { x, z } = bounds.getCenter(new Vector3()).floor();
    found.push(`${material} ${x},${Math.floor(bounds.min.y)},${z}`);
  });
  assert.ok(expected.length > 0);
  assert.deepEqual(found.sort(), expected.sort());
  for (const { name, doubleSided } of materials) assert.ok(doubleSided || !plants.has(name));
});

test('a coarse mesh lies on the ground, faces up, and has its water', async () => {
  terrane('export', ...ramp, '--box', '-900,0,-40,1600,1,80', '--step', 8, '-o', 'coarse.glb');
  const areas = { land: 0, water: 0 };
  eachTriangle(await load('coarse.glb'), (triangle, material) => {
    const { x, y, z } = triangle.a, ground = rampHeight(x - 900, z - 40);
    if (material === 'land' || ground < 0) assert.equal(y, material === 'land' ? ground : 0);
    areas[material] += triangle.getArea() * triangle.getNormal(new Vector3()).y;
  });
  assert.equal(Math.round(areas.land), 1600 * 80);
  assert.ok(Math.abs(areas.water - 900 * 80) < 16 * 80);
});

test('tiles lie side by side, and near the origin however far the box is', async () => {
  terrane('export', ...ramp, '--box', '1000000000000,900,0,50,10,20', '--tile', 32, '-o', 'far.glb');
  const { min, max } = new Box3().setFromObject(await load('far_x1_y0.glb'));
  assert.deepEqual([...min, ...max], [32, 900, 0, 50, 910, 20]);
});

test('a box of air is valid', async () => {
  terrane('export', ...ramp, '--box', '0,900,0,4,4,4', '-o', 'air.glb');
  assert.ok(new Box3().setFromObject(await load('air.glb')).isEmpty());
});
