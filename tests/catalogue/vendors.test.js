/** The kernels that need a vendor's own instructions compile for that vendor's GPUs. Nothing here runs them. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import test from 'node:test';
import { clang, programsFor, skip } from './compile.js';

const MATRIX_CHECKS = ['fp16', 'bf16', 'tf32', 'fp64', 'int8', 'fp8'].map((format) => `matrix.${format}`);

/**
 * @param {string} source
 * @param {...string} flags
 * @returns {string | null} the assembly, or null if the source itself refuses the target
 */
function compile(source, ...flags) {
    const args = ['-x', 'cl', '-cl-std=CL1.2', '-O1', '-S', '-o', '-', '-', ...flags];
    const { status, stdout, stderr } = spawnSync(clang, args, { input: source, encoding: 'utf8' });
    if (stderr.includes('this GPU lacks the instruction')) return null;
    assert.equal(status, 0, stderr);
    return stdout;
}

const AMD_GPUS = {
    gfx90a: ['fp16 mfma', 'bf16 mfma', 'fp64 mfma', 'int8 mfma-k16'],
    gfx940: ['fp16 mfma', 'bf16 mfma', 'tf32 mfma', 'fp64 mfma', 'int8 mfma-k32'],
    gfx1100: ['fp16 wmma', 'bf16 wmma', 'int8 wmma'],
};

for (const [gpu, variants] of Object.entries(AMD_GPUS)) {
    test(`AMD's ${gpu} gets its matrix instructions, and reads its unit's number`, { skip }, () => {
        const built = [];
        for (const { check, variant, source } of programsFor('amd', {}, 'quick', MATRIX_CHECKS)) {
            const assembly = compile(source, '-target', 'amdgcn-amd-amdhsa', `-mcpu=${gpu}`, '-nogpulib');
            if (assembly === null) continue;
            assert.match(assembly, new RegExp(`v_${variant.slice(0, 4)}_`));
            assert.match(assembly, /s_getreg_b32 .*HW_REG_HW_ID/);
            built.push(`${check.slice('matrix.'.length)} ${variant}`);
        }
        assert.deepEqual(built, variants);
    });
}

test('RDNA 3 keeps its matrix instructions under a compiler that does not define the size of a wave', { skip }, () => {
    const { source } = /** @type {{source: string}} */ (programsFor('amd', {}, 'quick', ['matrix.fp16']).find(({ variant }) => variant === 'wmma'));
    const flags = ['-target', 'amdgcn-amd-amdhsa', '-mcpu=gfx1100', '-nogpulib', '-U__AMDGCN_WAVEFRONT_SIZE'];
    assert.match(compile(source, ...flags) ?? '', /v_wmma_/);
});

for (const [size, a] of [[8, 'int8'], [16, 'short8']]) {
    test(`Intel's matrix functions get the right types in sub-groups of ${size}`, { skip }, () => {
        // From the specification of cl_intel_subgroup_matrix_multiply_accumulate, which clang's headers lack.
        const declarations = `
            float8 intel_sub_group_f16_f16_matrix_mad_k16(${a} a, int8 b, float8 acc);
            float8 intel_sub_group_bf16_bf16_matrix_mad_k16(${a} a, int8 b, float8 acc);
            int8 intel_sub_group_i8_i8_matrix_mad_k32(${a} a, int8 b, int8 acc);\n`;
        const programs = programsFor('intel', { matrix_sub_group: size }, 'quick', MATRIX_CHECKS);
        assert.equal(programs.length, 3);
        for (const { source } of programs)
            assert.match(compile(declarations + source, '-target', 'spir64', '-emit-llvm') ?? '', /call .*_matrix_mad_k/);
    });
}

test("NVIDIA's kernels become PTX that reads the unit's number", { skip }, () => {
    const programs = [
        ...programsFor('nvidia', { compute_capability: 90 }, 'quick', [...MATRIX_CHECKS, 'unit.fp16', 'unit.shuffles', 'throughput.soak']),
        ...programsFor('nvidia', { compute_capability: 80 }, 'hunt', ['unit.int32', 'throughput.bf16']),
    ];
    assert.equal(programs.length, 16);
    for (const { source } of programs) assert.match(compile(source, '-target', 'nvptx64--nvidiacl') ?? '', /%smid/);
});
