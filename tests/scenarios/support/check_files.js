/** Checks of the user's own, as files. */
import fs from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from './programs.js';

/**
 * @param {Record<string, string | Buffer>} files by name
 * @returns {string} a new folder with them
 */
export function folderWith(files) {
    const folder = temporaryFolder();
    for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
    return folder;
}

/**
 * @param {...string} kernels each is also the name of a test, whose answer the planted fault `xor_is_or` spoils
 * @returns {string} a check file
 */
export function xorCheck(...kernels) {
    const tests = kernels.map((name) => `[test]\nname: ${name}\nkernel_name: ${name}\narg_out: 0 buffer uint[2] 6 5\narg_in: 1 uint 3\n`);
    const code = kernels.map((name) => `kernel void ${name}(global uint *out, uint a) { out[get_global_id(0)] = a ^ (5 + get_global_id(0)); }\n`);
    return `/*!\n[config]\nname: Exclusive or.\nglobal_size: 2 0 0\n${tests.join('')}!*/\n${code.join('')}`;
}
