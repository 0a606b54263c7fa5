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

/** @type {{name: string, env: Environment, skip: string | false, bugs: Record<string, string>, deadly: string[]}[]} */
const drivers = [
    {
        name: 'PoCL 3.1',
        env: poclEnvironment(),
        skip: withoutPocl3,
        bugs: {
            'indexing.dimension_out_of_range': 'size_of_zero',
            'indexing.literal_dimension_out_of_range': 'size_of_zero',
            'compiler.literal_abs_diff': 'unwritten',
            'barrier.nested_return': 'unexplained',
        },
        deadly: ['barrier.joined_tail', 'barrier.large_private_array'],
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
        },
        deadly: ['barrier.joined_tail', 'barrier.large_private_array', 'barrier.falling_into_loop'],
    },
    {
        name: 'Rusticl 22.3',
        env: rusticl,
        skip: await unlessRelease(rusticl, /"22\.3\./),
        bugs: { 'arithmetic.saturated_nan': 'nan_to_limit', 'compiler.long_loop': 'loop_cut_short' },
        deadly: ['indexing.literal_dimension_out_of_range'],
    },
];

for (const { name, env, skip, bugs, deadly } of drivers) {
    test(`quick on ${name} finds its known defects and nothing else`, { skip }, async () => {
        const report = await runChecks(env, [], '--seed', SEED);
        assert.deepEqual(newFaults(report), []);
        assert.deepEqual(report.results.flatMap((result) => result.evidence.fixed ?? []), []);
        assert.equal(report.status, 0);
        assert.ok(report.runs[0].counts.pass > 80, JSON.stringify(report.runs[0].counts));
        for (const [check, signature] of Object.entries(bugs)) assertVerdict(report.result(check), 'fail', signature);
        for (const check of deadly) assertVerdict(report.result(check), 'skip', null, /known to crash/);
    });

    test(`the crashes and hangs of ${name} show when they are named`, { skip }, async () => {
        const report = await runChecks(env, deadly, '--timeout', '10s');
        for (const check of deadly) assert.match(report.result(check).signature ?? '', /^(crash|timeout):/, check);
        assert.equal(report.status, 0);
    });
}

test('PoCL 3.1 overflows a small stack with the values kept across a barrier', { skip: withoutPocl3 }, async () => {
    const args = ['run', '--json', '--devices', 'all', '--check', 'barrier.private_values'];
    const { status, stdout } = await execute('sh', ['-c', 'ulimit -s 512 && exec "$@"', 'sh', gpuvet, ...args]);
    assertVerdict(JSON.parse(stdout).runs[0].results[0], 'crash', 'crash:launch');
    assert.equal(status, 1);
});

test('deep screens floats, and soak verifies round after round', async () => {
    const sine = 'arithmetic.all_floats_sin';
    const { metrics } = (await runChecks(poclEnvironment(), [sine], '--profile', 'deep')).result(sine);
    assert.ok(metrics.worst_error.value > 0.4 && metrics.worst_error.value <= 4, `${metrics.worst_error.value} ULP`);
    assert.ok(metrics.coverage.value > 0 && metrics.coverage.value <= 100);

    const soak = await runChecks(poclEnvironment(), [], '--profile', 'soak', '--duration', '2s');
    assertVerdict(soak.result('throughput.soak'), 'pass', null);
    assert.ok(soak.result('throughput.soak').values_checked > 0);
});
