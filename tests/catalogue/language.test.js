/** Every check's kernel is plain OpenCL C. The drivers in CI accept more, such as variadic macros, which NVIDIA's 535 refuses. */
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { buildDir, temporaryFolder } from '../scenarios/support/programs.js';
import { clang, programsFor, skip } from './compile.js';

const FEATURES = `int64 fp16 fp64 work_group_collectives non_uniform_groups sub_groups printf 64_bit_addresses full_profile
    fp32_exact_divide int64_atomics int64_extended_atomics device_scope_atomics sub_group_shuffle sub_group_relative_shuffle
    sub_group_ballot images 3d_image_writes read_write_images out_of_order_queues linker`.split(/\s+/);

/**
 * @param {string} standard
 * @param {{check: string, source: string}[]} programs
 * @returns {string} the compiler's errors
 */
function strictErrors(standard, programs) {
    const cwd = temporaryFolder();
    for (const { check, source } of programs) fs.writeFileSync(path.join(cwd, `${check}.cl`), source);
    // Clang's driver would start a process for each file.
    const flags = `-cc1 -triple spir64 -finclude-default-header -fdeclare-opencl-builtins -cl-std=${standard}
        -fsyntax-only -pedantic-errors -DGIVEN=1`.split(/\s+/);
    const { status, stderr } = spawnSync(clang, [...flags, ...fs.readdirSync(cwd)], { cwd, encoding: 'utf8' });
    return status === 0 ? '' : stderr;
}

test('a strict compiler refuses a variadic macro', { skip }, () => {
    assert.match(strictErrors('CL1.2', [{ check: 'planted', source: '#define ALL(...) __VA_ARGS__\n' }]), /variadic/);
});

test('a strict compiler accepts the last variant of every check', { skip }, () => {
    /** @type {{checks: {name: string, family: string}[]}} */
    const { checks } = JSON.parse(execFileSync(path.join(buildDir, 'gpuvet'), ['checks', '--json'], { encoding: 'utf8' }));
    const names = checks.filter(({ family }) => family !== 'fuzz' && family !== 'custom').map(({ name }) => name);
    const limits = { c_version: 300, max_group_size: 256, max_item_sizes: [256, 256, 64], svm: 15, features: FEATURES };
    const programs = programsFor('other', limits, 'deep', names);
    assert.ok(new Set(programs.map(({ check }) => check)).size > 0.9 * names.length);
    assert.equal(strictErrors('CL1.2', programs.filter(({ options }) => !options.includes('-cl-std'))), '');
    assert.equal(strictErrors('CL3.0', programs.filter(({ options }) => options.includes('-cl-std=CL3.0'))), '');
});
