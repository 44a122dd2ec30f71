// Fails if Khronos's validator reports an error or a warning for any of the files named.
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

async function main(files) {
  for (const file of files) {
    const { issues } = await validateBytes(new Uint8Array(readFileSync(file)));
    if (issues.numErrors + issues.numWarnings > 0) {
      console.error(file, issues.messages);
      process.exitCode = 1;
    }
  }
  console.log(`validated ${files.length} files`);
}

main(process.argv.slice(2));
