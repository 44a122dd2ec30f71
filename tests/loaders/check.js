// Checks the files that `run` made with Khronos's validator, three.js and gltfpack, and leaves their bounds for Godot.
const assert = require("node:assert");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { validateBytes } = require("gltf-validator");

const scratch = process.argv[2];
const modules = process.env.NODE_PATH;
const files = (folder) =>
  fs.readdirSync(path.join(scratch, folder)).filter((name) => /\.gl(b|tf)$/.test(name)).map((name) => path.join(scratch, folder, name));

// three.js expects a browser. Node has no image decoder, so textures load as blanks.
globalThis.self = globalThis;
globalThis.createImageBitmap = async () => ({ width: 1, height: 1 });
globalThis.ProgressEvent = class {};

async function loader() {
  const three = (file) => import(path.join(modules, "three", file));
  const { Box3 } = await three("build/three.module.js");
  const { GLTFLoader } = await three("examples/jsm/loaders/GLTFLoader.js");
  const { MeshoptDecoder } = await three("examples/jsm/libs/meshopt_decoder.module.js");
  return async (file) => {
    const bytes = new Uint8Array(fs.readFileSync(file)).buffer;
    const { scene, userData } = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(bytes, "");
    const meshes = scene.getObjectsByProperty("isMesh", true);
    assert.equal(meshes.length, 1, `${file} shows ${meshes.length} meshes`);
    const { min, max } = new Box3().setFromObject(scene, true);
    return { min: min.toArray(), max: max.toArray(), geometry: meshes[0].geometry, record: userData.propsmith };
  };
}

// Vertices transformed for each triangle, with a first-in first-out cache of 16.
function missRatio(indices) {
  const cache = [];
  for (const index of indices) {
    if (!cache.slice(-16).includes(index)) cache.push(index);
  }
  return (3 * cache.length) / indices.length;
}

function gltfpack(file, ...options) {
  const output = path.join(scratch, "packed.glb");
  execFileSync(path.join(modules, ".bin/gltfpack"), ["-i", file, "-o", output, ...options]);
  return output;
}

async function main() {
  const load = await loader();
  const [defaults, others] = [files("default"), [...files("compressed"), ...files("options")]];
  const bounds = {};
  for (const file of [...defaults, ...others]) {
    const { issues } = await validateBytes(new Uint8Array(fs.readFileSync(file)));
    const faults = issues.messages.filter(({ severity }) => severity <= (defaults.includes(file) ? 1 : 0));
    assert.deepEqual(faults, [], file);

    const { min, max, record } = await load(file);
    const size = Math.max(...max.map((high, axis) => high - min[axis]));
    const offsets = [min[0] + max[0], min[1], min[2] + max[2], size - (record.request.size ?? size)];
    assert(size > 0 && offsets.every((offset) => Math.abs(offset) < 2e-4 * size), `${file} has bounds ${min} to ${max}`);
    if (defaults.includes(file)) bounds[path.basename(file)] = [min, max];
  }
  fs.writeFileSync(path.join(scratch, "default/bounds.json"), JSON.stringify(bounds));

  const ratios = { "cache misses": [], "compressed size": [] };
  for (const compressed of files("compressed")) {
    const plain = path.join(scratch, "default", path.basename(compressed));
    const [ours, decoded, theirs] = [await load(plain), await load(compressed), await load(gltfpack(plain, "-noq"))];
    assert(ours.max.every((high, axis) => Math.abs(decoded.max[axis] / high - 1) < 2e-3), `${compressed} has other bounds`);
    assert.equal(decoded.geometry.index.count, ours.geometry.index.count);
    ratios["cache misses"].push(missRatio(theirs.geometry.index.array) / missRatio(ours.geometry.index.array));
    // The same extension, 14-bit positions and 8-bit normals. gltfpack drops our record, so that is not counted.
    const packed = gltfpack(plain, "-cc", "-ce", "ext", "-kn", "-km");
    const record = JSON.stringify(decoded.record).length;
    ratios["compressed size"].push(fs.statSync(packed).size / (fs.statSync(compressed).size - record));
  }
  for (const [measure, values] of Object.entries(ratios)) {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    console.log(`gltfpack's ${measure} over ours: ${low.toFixed(3)} to ${high.toFixed(3)}`);
    assert(low >= 0.95, `gltfpack improves our ${measure} by more than 5%`);
  }
  console.log(`the validator and three.js accept ${defaults.length + others.length} files`);
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
