// Prints the errors that the Khronos validator finds in a file, as JSON. Needs gltf-validator in $THREE_HOME.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const validator = createRequire(join(process.env.THREE_HOME, "index.js"))("gltf-validator");
const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(process.argv[2])), { maxIssues: 0 });
console.log(JSON.stringify(issues.messages.filter(({ severity }) => severity === 0)));
