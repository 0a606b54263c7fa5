/** The whole quick profile on real drivers: it raises no false alarm, and finds the bugs that they have. */
import assert from 'node:assert/strict';
import test from 'node:test';
import {
    driversEnvironment,
    execute,
    gpuvet,
    pocl7Environment,
    poclEnvironment,
    withoutPocl7,
} from '../scenarios/support/programs.js';
import { assertVerdict, newFaults, runChecks } from '../scenarios/support/runs.js';

/** @typedef {import('../scenarios/support/programs.js').Environment} Environment */

const SEED = process.env.GPUVET_TEST_SEED ?? '1';
const rusticl = { ...driversEnvironment('libRusticlOpenCL.so.1'), RUSTICL_ENABLE: 'llvmpipe', LP_CL: '1' };

/**
 * Known defects and their proofs hold for these releases. Another may have other bugs, or fewer.
 * @param {Environment} env
 * @param {RegExp} release
 * @returns {Promise<string | false>} a reason to skip; CI has none
 */
async function unlessRelease(env, release) {
    const { stdout } = await execute(gpuvet, ['devices', '--json'], env);
    return !release.test(stdout) && !process.env.CI && `the installed driver is not ${release.source}`;
}

const withoutPocl3 = await unlessRelease(poclEnvironment(), /3\.1\+debian/);

const WORK_GROUP_CHECKS = [
    'collective.any',
    'collective.all',
    'collective.reduce',
    'collective.scan',
    'collective.broadcast',
    'collective.vote_in_turn',
    'collective.chain',
    'collective.behind_guard',
];
const SUB_GROUP_CHECKS = [
    'collective.sub_group_layout',
    'collective.sub_group_enqueued_count',
    'collective.sub_group_required_size',
    'collective.sub_group_reduce',
    'collective.sub_group_scan',
    'collective.sub_group_broadcast',
    'collective.sub_group_shuffle',
    'collective.sub_group_relative_shuffle',
    'collective.sub_group_vote',
    'collective.sub_group_ballot',
    'collective.sub_group_ballot_readings',
    'collective.sub_group_chain',
    'collective.sub_group_behind_guard',
];
/** These need non-uniform groups, matrix units or NVIDIA's driver. */
const SKIPPED_BY_ALL = [
    ...['fp16', 'bf16', 'tf32', 'fp64', 'int8', 'fp8'].map((format) => `matrix.${format}`),
    'indexing.non_uniform_groups',
    'collective.partial_group',
    'collective.unadvertised_any',
    'collective.unadvertised_all',
    'collective.unadvertised_reduce',
    'collective.unadvertised_scan',
    'collective.unadvertised_broadcast',
    'collective.unadvertised_vote_in_turn',
    'collective.unadvertised_chain',
];
/** These are skipped where a launch of 2^31 items would take too long, which depends on the machine. */
const MAY_BE_TOO_SLOW = ['indexing.size_beyond_32_bits', 'indexing.id_beyond_32_bits'];

/**
 * @typedef {object} Driver
 * @property {string} name
 * @property {Environment} env
 * @property {string | false} skip
 * @property {Record<string, string>} bugs the signature of each check that fails
 * @property {string[]} crashes the checks that crash or hang it, and so are skipped unless they are named
 * @property {string[]} unsupported the checks that need a feature which it lacks, beside SKIPPED_BY_ALL
 */

/** @type {Driver[]} */
const drivers = [
    {
        name: 'PoCL 3.1',
        env: poclEnvironment(),
        skip: withoutPocl3,
        bugs: {
            'indexing.dimension_out_of_range': 'size_of_zero',
            'indexing.literal_dimension_out_of_range': 'size_of_zero',
            'compiler.literal_abs_diff': 'unwritten',
            'image.read': 'alpha_of_zero',
            'image.border': 'alpha_of_zero',
            'barrier.nested_return': 'unexplained',
        },
        crashes: ['barrier.joined_tail', 'barrier.large_private_array'],
        unsupported: [...WORK_GROUP_CHECKS, ...SUB_GROUP_CHECKS, 'unit.fp16', 'unit.shuffles'],
    },
    {
        name: 'PoCL 7.1',
        env: pocl7Environment(),
        skip: withoutPocl7,
        bugs: {
            'collective.sub_group_enqueued_count': 'always_one',
            'collective.sub_group_required_size': 'partial_sub_group_ignored',
            'barrier.nested_return': 'unexplained',
            'barrier.untaken_barrier': 'unexplained',
            'barrier.first_trip_only': 'unexplained',
            'barrier.stale_private_load': 'unexplained',
            'image.read': 'alpha_of_zero',
            'image.border': 'alpha_of_zero',
        },
        crashes: ['barrier.joined_tail', 'barrier.large_private_array', 'barrier.falling_into_loop'],
        unsupported: ['collective.sub_group_relative_shuffle', 'unit.fp16'],
    },
    {
        name: 'Rusticl 22.3',
        env: rusticl,
        skip: await unlessRelease(rusticl, /"22\.3\./),
        bugs: {
            'arithmetic.saturated_nan': 'nan_to_limit',
            'compiler.long_loop': 'loop_cut_short',
            'runtime.printf': 'unexplained',
        },
        crashes: ['indexing.literal_dimension_out_of_range', 'runtime.struct_arguments'],
        unsupported: [
            ...WORK_GROUP_CHECKS,
            ...SUB_GROUP_CHECKS,
            'collective.atomic_c11_global',
            'collective.atomic_c11_contention',
            'arithmetic.exact_divide',
            'throughput.fp64',
            'unit.fp16',
            'unit.fp64',
            'unit.shuffles',
        ],
    },
];

for (const { name, env, skip, bugs, crashes, unsupported } of drivers) {
    test(`quick on ${name} finds its known defects and nothing else`, { skip }, async () => {
        const report = await runChecks(env, [], '--seed', SEED);
        assert.deepEqual(newFaults(report), []);
        assert.deepEqual(report.results.flatMap((result) => result.evidence.fixed ?? []), []);
        assert.equal(report.status, 0);
        const skipped = report.results
            .filter(({ outcome }) => outcome === 'skip' || outcome === 'busy')
            .filter(({ check, message }) => !(MAY_BE_TOO_SLOW.includes(check) && /too slow/.test(message)))
            .map(({ check }) => check);
        assert.deepEqual(skipped.sort(), [...SKIPPED_BY_ALL, ...unsupported, ...crashes].sort());
        for (const [check, signature] of Object.entries(bugs)) assertVerdict(report.result(check), 'fail', signature);
        for (const check of crashes) assertVerdict(report.result(check), 'skip', null, /known to crash/);
    });

    test(`the crashes and hangs of ${name} show when they are named`, { skip }, async () => {
        const report = await runChecks(env, crashes, '--seed', SEED, '--timeout', '10s');
        for (const check of crashes) assert.match(report.result(check).signature ?? '', /^(crash|timeout):/, check);
        assert.equal(report.status, 0);
    });
}

/** The checks of `deep` that share one small kernel, or launch none. */
const COMMAND_CHECKS = [
    'image.fill',
    'image.transfers',
    ...['sub_buffers', 'rectangles', 'fills', 'maps', 'user_events', 'callbacks', 'release_in_callback', 'two_queues', 'out_of_order'].map(
        (name) => `runtime.${name}`,
    ),
];

/** @type {Record<string, string[]>} */
const COMMAND_DEFECTS = {
    'PoCL 3.1': ['pocl-fill-truncates', 'pocl-image-of-buffer', 'pocl-rectangle-in-sub-buffer', 'pocl-release-in-callback'],
    'PoCL 7.1': ['pocl-fill-truncates'],
    'Rusticl 22.3': ['rusticl-image-of-buffer'],
};

for (const { name, env, skip } of drivers) {
    test(`the commands and events of ${name} have their known defects and no others`, { skip }, async () => {
        const report = await runChecks(env, COMMAND_CHECKS, '--seed', SEED, '--profile', 'deep');
        assert.deepEqual(newFaults(report), []);
        const seen = report.results.flatMap((result) => result.evidence.faults ?? []).map((fault) => fault.known);
        for (const id of COMMAND_DEFECTS[name]) assert.ok(seen.includes(id), `${id} did not show`);
    });
}

test('PoCL 7.1 fails a kernel that loops over the dimensions', { skip: withoutPocl7 }, async () => {
    const result = (await runChecks(pocl7Environment(), ['indexing.dimension_loops'])).result('indexing.dimension_loops');
    assertVerdict(result, 'error', 'error:clFinish:-1');
    assert.equal(result.known?.id, 'pocl-dimension-in-loop');
});

test('PoCL 3.1 overflows a small stack with the values kept across a barrier', { skip: withoutPocl3 }, async () => {
    const args = ['run', '--json', '--seed', SEED, '--devices', 'all', '--check', 'barrier.private_values'];
    const { status, stdout } = await execute('sh', ['-c', 'ulimit -s 512 && exec "$@"', 'sh', gpuvet, ...args]);
    assertVerdict(JSON.parse(stdout).runs[0].results[0], 'crash', 'crash:launch');
    assert.equal(status, 1);
});

test('deep sweeps floats, and soak verifies round after round', async () => {
    const sine = 'arithmetic.all_floats_sin';
    const { metrics } = (await runChecks(poclEnvironment(), [sine], '--profile', 'deep', '--seed', SEED)).result(sine);
    assert.ok(metrics.worst_error.value > 0.4 && metrics.worst_error.value <= 4, `${metrics.worst_error.value} ULP`);
    assert.ok(metrics.coverage.value > 0 && metrics.coverage.value <= 100);

    const soak = await runChecks(poclEnvironment(), [], '--seed', SEED, '--profile', 'soak', '--duration', '2s');
    assertVerdict(soak.result('throughput.soak'), 'pass', null);
    assert.ok(soak.result('throughput.soak').values_checked > 0);
});
