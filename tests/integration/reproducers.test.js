/** `gpuvet run --report` under planted faults: each reproducer builds, and fails just while its fault is there. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, test } from 'node:test';
import { narrowing, plantedFaults } from '../catalogue/faults.js';
import {
    CHEAP_CHECK,
    OTHER_CHEAP_CHECK,
    driversEnvironment,
    execute,
    faultLayer,
    gpuvet,
    oclgrindEnvironment,
    pocl7Environment,
    poclEnvironment,
    temporaryFolder,
    withoutPocl7,
} from '../scenarios/support/programs.js';
import { runChecks, withDefects } from '../scenarios/support/runs.js';

/**
 * @typedef {import('../scenarios/support/programs.js').Plan} Plan
 * @typedef {import('../scenarios/support/programs.js').Environment} Environment
 *
 * @typedef {object} Found
 * @property {import('../scenarios/support/runs.js').Result} result
 * @property {string} source of the reproducer
 * @property {string} markdown
 * @property {string} folder
 * @property {import('../scenarios/support/programs.js').Layer} layer
 * @property {(plan: Plan, args?: string[], more?: Environment) => ReturnType<typeof execute>} reproduce
 */

/**
 * Runs a check under a plan, and builds its reproducer.
 * @param {Plan} plan
 * @param {string} check
 * @param {{flags?: string[], shrink?: string, base?: Environment}} [options]
 * @returns {Promise<Found>}
 */
async function find(plan, check, { flags = [], shrink = '10m', base = poclEnvironment() } = {}) {
    const layer = faultLayer(plan, base);
    const root = temporaryFolder();
    const env = { ...layer.env, GPUVET_SHRINK: shrink };
    const report = await runChecks(env, [check], '--seed', '1', '--report', root, ...flags);
    const result = report.runs.flatMap((run) => run.results).find(({ outcome }) => outcome !== 'pass');
    assert.ok(result, `nothing failed: ${report.stderr}`);
    const folder = path.join(root, fs.readdirSync(root)[0] ?? assert.fail(report.stderr), check);
    const program = path.join(folder, 'a.out');
    const file = path.join(folder, 'reproducer.c');
    const built = await execute('cc', ['-Wall', '-Wextra', '-o', program, file, '-lOpenCL', '-lm'], process.env);
    assert.deepEqual([built.status, built.stderr], [0, '']);
    return {
        result,
        folder,
        layer,
        source: fs.readFileSync(file, 'utf8'),
        markdown: fs.readFileSync(path.join(folder, 'report.md'), 'utf8'),
        reproduce: (next, args = [], more = {}) => execute(program, args, { ...faultLayer(next, base).env, ...more }),
    };
}

/**
 * @param {Found} found
 * @param {Plan} plan
 * @param {RegExp} [output] under the fault
 * @param {Environment} [more]
 */
async function assertTellsApart(found, plan, output = /expected[^]*(actual|not printed)/, more = {}) {
    const broken = await found.reproduce(plan, [], more);
    assert.equal(broken.status, 1, broken.stdout + broken.stderr);
    assert.match(broken.stdout, output);
    const mended = await found.reproduce({ devices: plan.devices });
    assert.equal(mended.status, 0, mended.stdout + mended.stderr);
}

test('the reproducer of a fault on one compute unit names that unit, and insists on running there', async () => {
    const devices = [{ computeUnits: 8 }];
    const numbered = { name: 'numbered_units', count: 8 };
    const plan = { devices, faults: [numbered, { name: 'rare_on_unit', unit: 5, rarity: 10, bit: 3, operation: 1 }] };
    const found = await find(plan, 'unit.int32');
    assert.match(found.markdown, /\| 5 \| x \\\* y \| x = .* \| 0x0*8 \|[^]*other compute units give another answer/);
    const broken = await found.reproduce(plan);
    assert.equal(broken.status, 1);
    assert.match(broken.stdout, /compute unit 5, .* x \* y\n/);
    assert.equal((await found.reproduce({ devices, faults: [{ ...numbered, count: 4 }] })).status, 2);
    assert.equal((await found.reproduce({ devices, faults: [numbered] })).status, 0);
});

/** Between them: every family, comparison and kind of step. */
const SAMPLE = [
    'lost_last_group',
    'signed_32_bit_id',
    'store_past_end',
    'vote_reads_low_byte',
    'narrow_printf',
    'bit_stuck_at_1',
    'queued_launch_lost',
    'long_fill_stops_short',
    'rectangle_ignores_slice_pitch',
    'map_aligns_down',
    'initial_contents_lost',
    'linear_is_nearest',
    'image_fill_loses_last_row',
    'image_map_ignores_column',
    'sub_buffer_starts_at_page',
    'svm_address_aligned_down',
    'callback_at_once',
    'static_functions_merged',
    'spirv_shift_loses_sign',
];
const wanted = process.env.GPUVET_TEST_FAULTS?.split(',') ?? SAMPLE;
const concurrency = Math.min(os.availableParallelism(), 4);

describe('wrong answers', { concurrency }, () => {
    /** @type {import('../catalogue/faults.js').PlantedFault[]} */
    const faults = [
        ...plantedFaults.filter(({ name }) => wanted.includes(name) || wanted.includes('all')),
        { name: 'flipped_bit', check: 'compiler.reversed_guard', meaning: '' },
        { name: 'blind_tally', check: 'throughput.memory_bandwidth', meaning: '' },
    ];
    for (const fault of faults) {
        const { name, check, needsPocl7, seed, profile } = fault;
        test(`${name} in ${check}`, { skip: needsPocl7 && withoutPocl7 }, async () => {
            const flags = [...(seed === undefined ? [] : ['--seed', `${seed}`]), '--profile', profile ?? 'quick'];
            flags.push(...narrowing(fault, [check]));
            const base = needsPocl7 ? pocl7Environment() : poclEnvironment();
            const found = await find({ faults: [name] }, check, { flags, base });
            assert.equal(found.result.outcome, 'fail');
            await assertTellsApart(found, { faults: [name] });
        });
    }

    test('an operation on one value is cut down to that', async () => {
        const plan = { faults: ['half_load_flushes'] };
        const found = await find(plan, 'arithmetic.half_storage', { base: oclgrindEnvironment() });
        const { shrinking, case: stored, mismatches, map } = found.result.evidence;
        assert.deepEqual([shrinking.state, shrinking.failed, shrinking.total], ['shrunk', 10, 10]);
        assert.match(shrinking.launch, /^apply: global 1x1, local 1x1/);
        assert.doesNotMatch(stored.source, /vstore_half/);
        assert.ok(found.source.split('\n').length < 600);
        assert.doesNotMatch(found.source, /compare_tally|transfer|capture_printed|compare_guards/);
        assert.deepEqual([mismatches[0].type, mismatches[0].field], ['float', 'vload_half']);
        const counted = map.counts.reduce((/** @type {number} */ a, /** @type {number} */ b) => a + b);
        assert.equal(counted, found.result.evidence.mismatch_count);
        assert.match(found.markdown, /the fault came in 10 of 10 runs/);
        await assertTellsApart(found, plan, new RegExp(`expected 0x0*${mismatches[0].expected.slice(2)} `));
    });

    for (const shrink of ['10m', '0']) {
        test(`a miscompilation of only a shared program, with GPUVET_SHRINK=${shrink}`, async () => {
            const plan = { faults: [{ name: 'lost_carry', only: 'carry_64_u' }] };
            const found = await find(plan, 'arithmetic.carry_64', { shrink, base: oclgrindEnvironment() });
            assert.equal(found.result.evidence.shrinking.state, shrink === '0' ? 'untried' : 'shrunk');
            await assertTellsApart(found, plan);
        });
    }

    test('a fault that does not repeat keeps its whole case', async () => {
        const found = await find({ faults: [{ name: 'flipped_bit', once: true }] }, CHEAP_CHECK);
        const { shrinking, case: stored, launch } = found.result.evidence;
        assert.deepEqual([shrinking.state, shrinking.failed, shrinking.launch], ['unrepeated', 0, launch]);
        assert.equal(stored.comparisons[0].count, undefined);
        assert.match(found.markdown, /0 of 10 runs[^]*probably the card/);
        assert.equal((await found.reproduce({ faults: ['flipped_bit'] })).status, 1);
    });

    test('a known defect gets a small case without the device', async () => {
        const plan = { faults: ['lost_carry'] };
        const flags = withDefects(
            '[carry]\ndriver = Oclgrind*\nversions = any\ncheck = arithmetic.carry_64\nsignature = lost_carry\nnote = n\n',
        );
        const base = oclgrindEnvironment();
        const layer = faultLayer(plan, base);
        const report = await runChecks({ ...layer.env, GPUVET_SHRINK: '10m' }, ['arithmetic.carry_64'], ...flags);
        const { known, evidence } = report.result('arithmetic.carry_64');
        assert.deepEqual([report.status, known?.id, evidence.shrinking.state], [0, 'carry', 'untried']);
        assert.ok(JSON.stringify(evidence.case).length < 6000);
        assert.equal(layer.notes().filter((note) => note === 'built').length, 1);
        await assertTellsApart(await find(plan, 'arithmetic.carry_64', { flags, shrink: '0', base }), plan);
    });
});

describe('breakdowns', { concurrency }, () => {
    /** @type {[fault: string, signature: string, output: RegExp][]} */
    const breakdowns = [
        ['crash', 'crash:launch', /crashed with signal 11/],
        ['crash_reading', 'crash:read', /crashed with signal 11/],
        ['crash_building', 'crash:build', /crashed with signal 11/],
        ['crash_opening', 'crash:open', /crashed with signal 11/],
        ['exit', 'crash:launch', /ended the test, with status 0/],
        ['refused_launch', 'error:clEnqueueNDRangeKernel:-5', /clEnqueueNDRangeKernel returned error -5/],
        ['syntax_error', 'error:clBuildProgram:-11', /planted[^]*clBuildProgram returned error -11/],
    ];
    for (const [name, signature, output] of breakdowns) {
        test(name, async () => {
            const found = await find({ faults: [name] }, OTHER_CHEAP_CHECK, { base: oclgrindEnvironment() });
            assert.equal(found.result.signature, signature);
            assert.match(found.markdown, /same seed: the fault came in 3 of 3 runs/);
            assert.equal(found.result.evidence.shrinking?.state, name === 'crash_opening' ? undefined : 'shrunk');
            await assertTellsApart(found, { faults: [name] }, output);
        });
    }

    test('a hang is reproduced, but never tried again by gpuvet', async () => {
        await runChecks(poclEnvironment(), [OTHER_CHEAP_CHECK]);
        const found = await find({ faults: ['hang'] }, OTHER_CHEAP_CHECK, { flags: ['--timeout', '3s'] });
        assert.equal(found.result.outcome, 'timeout');
        assert.ok(found.layer.notes().filter((note) => note === 'hang').length <= 1);
        await assertTellsApart(found, { faults: ['hang'] }, /hung/, { DEADLINE: '1' });
    });

    test('a crash in a calibration case gives that case, with no second launch', async () => {
        const found = await find({ faults: ['crash'] }, 'indexing.id_beyond_32_bits', { shrink: '0' });
        assert.match(found.result.evidence.shrinking.launch, /^compare_far_items: global \d{5},/);
        await assertTellsApart(found, { faults: ['crash'] }, /crashed/);
    });

    test('a crash while shrinking changes no verdict, and loses no case', async () => {
        const plan = { faults: ['half_load_flushes', { name: 'crash_building', only: 'OPERATIONS OPERATION(' }] };
        const found = await find(plan, 'arithmetic.half_storage', { base: oclgrindEnvironment() });
        assert.ok(found.layer.notes().includes('crash_building'));
        assert.deepEqual([found.result.outcome, found.result.evidence.stderr], ['fail', undefined]);
        await assertTellsApart(found, plan);
    });
});

describe('the files', { concurrency }, () => {
    const uuid = '0123abcd-0000-4000-8000-00000000beef';

    test('hostile text stays text, and the faulty card of two is chosen', async () => {
        const name = Buffer.concat([Buffer.from('<b>"*/ ??/\n#error x\\ |`%s\u202e'), Buffer.from([0xff, 0x5c])]);
        /** @type {Plan} */
        const plan = {
            devices: [
                { type: 'gpu', name, driver: '/* 1 ??) "', pci: '0000:01:00.0' },
                { type: 'gpu', name, driver: '/* 1 ??) "', pci: '0000:02:00.0', uuid },
            ],
            faults: [{ name: 'flipped_bit', device: 1 }],
        };
        const found = await find(plan, CHEAP_CHECK, { flags: ['--anonymous'] });
        await assertTellsApart(found, plan);
        assert.equal((await found.reproduce(plan, ['0'])).status, 0);
        assert.doesNotMatch(found.markdown.split('## How to reproduce')[0], /(?<!\\)[<`]/);
        assert.equal(path.basename(path.dirname(found.folder)), 'device-2');
        for (const text of [found.source, found.markdown]) {
            assert.doesNotMatch(text, /0123abcd|pocl-[0-9a-f]{12}|\| Host/i);
        }

        const listed = await found.reproduce(plan, ['--list']);
        assert.equal(listed.status, 2);
        assert.match(listed.stdout, /^ {2}1 {2}<b>/m);
        assert.ok(listed.stdout.includes(`) at ${plan.devices[1].pci}\n`), listed.stdout);
        assert.equal((await found.reproduce(plan, [plan.devices[1].pci])).status, 1);
        const { OCL_ICD_VENDORS } = driversEnvironment();
        assert.equal((await found.reproduce({}, [], { OCL_ICD_VENDORS })).status, 2);
        assert.equal((await found.reproduce({ ...plan, faults: ['refused_launch'] })).status, 2);
    });

    test('a report names the host and the card unless it is anonymous', async () => {
        const plan = { devices: [{ type: /** @type {const} */ ('gpu'), uuid }], faults: ['flipped_bit'] };
        const { markdown, source } = await find(plan, CHEAP_CHECK, { shrink: '0' });
        assert.ok(markdown.includes(`| UUID | ${uuid} |`));
        assert.ok(markdown.replaceAll('\\', '').includes(`| Host | ${os.hostname()} |`));
        assert.doesNotMatch(source, /0123abcd/);
    });

    test('a folder that cannot be written is refused before any test', async () => {
        const file = path.join(temporaryFolder(), 'file');
        fs.writeFileSync(file, '');
        const refused = await execute(gpuvet, ['run', '--devices', 'all', '--report', file]);
        assert.deepEqual([refused.status, refused.stdout], [2, '']);
        assert.match(refused.stderr, /cannot write to the folder .*Not a directory/);
        const lonely = await execute(gpuvet, ['run', '--anonymous']);
        assert.equal(lonely.status, 2);
        assert.match(lonely.stderr, /add --report/);
    });
});
