/** A known defect stays visible, changes no exit status, and hides nothing else. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { CHEAP_CHECK, OTHER_CHEAP_CHECK, faultLayer, poclEnvironment, sourceDir, temporaryFolder } from './support/programs.js';
import { assertVerdict, runChecks, withDefects } from './support/runs.js';

const OFFSET = 'offset.beyond_32_bits';

/**
 * @param {Record<string, string>} keys
 * @returns {string} an entry for PoCL
 */
function entry(keys) {
    const all = { driver: 'Portable*', note: 'Seen here.', ...keys };
    return `[mine]\n${Object.entries(all)
        .map(([key, value]) => `${key} = ${value}\n`)
        .join('')}`;
}

const NARROW_IDS = { check: OFFSET, signature: 'sign_extended_32' };

test("the shipped entries cover NVIDIA's 32-bit sizes, and not another vendor's", async () => {
    const check = 'indexing.size_beyond_32_bits';
    const layer = faultLayer({
        devices: [{ platform: 'NVIDIA CUDA', driver: '580.178.04' }],
        faults: ['signed_32_bit_size'],
    });
    const report = await runChecks(layer.env, [check, OTHER_CHEAP_CHECK]);
    assertVerdict(report.result(check), 'fail', 'sign_extended_32');
    assert.equal(report.result(check).known?.id, 'nvidia-32-bit-global-size');
    assert.deepEqual([report.status, report.runs[0].outcome], [0, 'pass']);
    assert.deepEqual([report.runs[0].counts.fail, report.runs[0].counts.known], [1, 1]);

    layer.change({ devices: [{ platform: 'Another' }], faults: ['signed_32_bit_size'] });
    assert.equal((await runChecks(layer.env, [check])).status, 1);
});

test("NVIDIA's entry for offsets that are cut to 32 bits does not cover ids that are", async () => {
    const layer = faultLayer({ devices: [{ platform: 'NVIDIA CUDA' }], faults: ['signed_32_bit_offset'] });
    const known = await runChecks(layer.env, [OFFSET]);
    assert.deepEqual([known.status, known.result(OFFSET).known?.id], [0, 'nvidia-32-bit-offset']);

    layer.change({ devices: [{ platform: 'NVIDIA CUDA' }], faults: ['signed_32_bit_id'] });
    const other = await runChecks(layer.env, [OFFSET]);
    assertVerdict(other.result(OFFSET), 'fail', 'sign_extended_32');
    assert.deepEqual([other.status, other.result(OFFSET).variant], [1, '1d-across-2^31']);
});

test("NVIDIA's entry for saturated NaNs does not cover one that goes from float to int", async () => {
    const layer = faultLayer({ devices: [{ platform: 'NVIDIA CUDA' }], faults: ['convert_nan_to_minimum'] });
    const report = await runChecks(layer.env, ['arithmetic.saturated_nan']);
    assertVerdict(report.result('arithmetic.saturated_nan'), 'fail', 'nan_to_limit');
    assert.equal(report.status, 1);
});

test('another wrong answer in the same check still counts', async () => {
    const layer = faultLayer({ faults: ['signed_32_bit_id'] });
    const defects = withDefects(entry(NARROW_IDS));
    const known = await runChecks(layer.env, [OFFSET], ...defects);
    assert.deepEqual([known.status, known.result(OFFSET).known], [0, { id: 'mine', note: 'Seen here.' }]);

    layer.change({ faults: ['signed_32_bit_id', { name: 'flipped_bit', once: true }] });
    const besideIt = await runChecks(layer.env, [OFFSET], ...defects);
    assertVerdict(besideIt.result(OFFSET), 'fail', 'unexplained');
    assert.deepEqual([besideIt.status, besideIt.result(OFFSET).known], [1, null]);

    layer.change({ faults: ['signed_32_bit_id', 'dropped_z_offset'] });
    const afterIt = await runChecks(layer.env, [OFFSET], ...defects);
    assert.deepEqual([afterIt.status, afterIt.result(OFFSET).variant], [1, '3d-across-2^31']);
    assert.equal(afterIt.result(OFFSET).evidence.faults[0].known, 'mine');
});

test("an entry's hashes narrow its models, unless they are there for an unexplained fault", async () => {
    const { env } = faultLayer({ faults: ['signed_32_bit_id'] });
    for (const [signature, status] of /** @type {const} */ ([
        ['sign_extended_32', 1],
        ['sign_extended_32, unexplained', 0],
    ])) {
        const defects = withDefects(entry({ check: OFFSET, signature, output_hash: '0x1' }));
        assert.equal((await runChecks(env, [OFFSET], ...defects)).status, status, signature);
    }
});

test('an entry holds only for its versions, devices and variants', async () => {
    const { env } = faultLayer({ devices: [{ driver: '12.4.1-beta', name: 'Card X' }], faults: ['signed_32_bit_id'] });
    /** @type {[Record<string, string>, number][]} */
    const statuses = [
        [{ versions: '12.4', device: 'card *', variant: '1d-*, 3d-*' }, 0],
        [{ versions: '12.5..' }, 1],
        [{ device: 'Card Y' }, 1],
        [{ variant: '1d-*' }, 1],
    ];
    for (const [keys, status] of statuses) {
        const report = await runChecks(env, [OFFSET], ...withDefects(entry({ ...NARROW_IDS, ...keys })));
        assert.equal(report.status, status, JSON.stringify(keys));
    }
});

test('an unexplained fault is known only by its output for fixed inputs', async () => {
    const layer = faultLayer({ faults: ['narrow_printf', { name: 'flipped_bit', only: 'local_exchange' }] });
    const first = await runChecks(layer.env, [OTHER_CHEAP_CHECK, CHEAP_CHECK]);
    const hash = first.result(OTHER_CHEAP_CHECK).evidence.output_hash;
    const defects = withDefects(entry({ check: '*', signature: 'unexplained', output_hash: hash }));

    const again = await runChecks(layer.env, [OTHER_CHEAP_CHECK, CHEAP_CHECK], ...defects);
    assert.deepEqual(
        again.results.map((result) => result.known?.id),
        ['mine', undefined],
    );
    layer.change({ faults: ['narrow_printf', 'flipped_bit'] });
    assert.equal((await runChecks(layer.env, [OTHER_CHEAP_CHECK], ...defects)).status, 1);
});

test('a fault on seeded inputs is known for every seed, but not with a fleeting error beside it', async () => {
    const layer = faultLayer({ faults: ['flipped_bit'] });
    const hash = (await runChecks(layer.env, [CHEAP_CHECK], '--seed', '1')).result(CHEAP_CHECK).evidence.output_hash;
    const flags = ['--seed', '2', ...withDefects(entry({ check: '*', signature: 'unexplained', output_hash: hash }))];
    assert.equal((await runChecks(layer.env, [CHEAP_CHECK], ...flags)).result(CHEAP_CHECK).known?.id, 'mine');

    layer.change({ faults: ['flipped_bit', { name: 'lost_last_group', once: true }] });
    const fleeting = await runChecks(layer.env, [CHEAP_CHECK], ...flags);
    assert.deepEqual([fleeting.status, fleeting.result(CHEAP_CHECK).evidence.output_hash], [1, undefined]);

    layer.change({ faults: ['flipped_bit', 'lost_last_group'] });
    assert.equal((await runChecks(layer.env, [CHEAP_CHECK], ...flags)).status, 1);
});

test('quick avoids a known crash unless it is named; deep runs it and the variants after it', async () => {
    const check = 'barrier.private_values';
    const layer = faultLayer({ faults: [{ name: 'crash_building', only: 'UNROLLED 0' }] });
    const defects = withDefects(entry({ check, variant: 'loop', signature: 'crash:build' }));

    const avoided = await runChecks(layer.env, ['barrier.private_value?'], ...defects);
    assertVerdict(avoided.result(check), 'pass', null, /loop was skipped: known to crash.*mine: Seen here/);
    assert.ok(!layer.notes().includes('crash_building'));

    layer.change({ faults: [{ name: 'crash', only: 'keep_across_barrier_u0' }] });
    const inLaunch = withDefects(entry({ check, variant: 'loop', signature: 'crash:launch' }));
    for (const [glob, profile] of [
        [check, 'quick'],
        ['barrier.private_value?', 'deep'],
    ]) {
        const report = await runChecks(layer.env, [glob], '--profile', profile, ...inLaunch);
        assertVerdict(report.result(check), 'crash', 'crash:launch');
        assert.deepEqual([report.status, report.result(check).values_checked], [0, 16385]);
    }
});

test('a known crash in a launch does not account for an earlier crash in a shared build', async () => {
    const check = 'barrier.private_values';
    const faults = [
        { name: 'crash_building', once: true },
        { name: 'crash', only: 'keep_across_barrier' },
    ];
    const defects = withDefects(entry({ check, signature: 'crash:launch' }));
    const report = await runChecks(faultLayer({ faults }).env, [check, CHEAP_CHECK], ...defects);
    assertVerdict(report.result(check), 'crash', 'crash:build', /none did this again alone/);
    assert.equal(report.status, 1);
});

test('a file from Windows, with other letter case and quotes, reads the same', async () => {
    const text = '\ufeff[ Mine ]\r\n  Driver = "portable*" \r\nCHECK=Offset.*\r\nSignature = Sign_Extended_32 ; why\r\n';
    const { env } = faultLayer({ faults: ['signed_32_bit_id'] });
    const report = await runChecks(env, [OFFSET], ...withDefects(`${text}note = ${'x'.repeat(300)}\r\nnote = bug #12`));
    assert.deepEqual(report.result(OFFSET).known, { id: 'mine', note: `${'x'.repeat(300)} bug #12` });
});

/** @type {[string, RegExp][]} */
const mistakes = [
    [entry({ check: OFFSET, signature: 'unexplained' }), /local.ini:1: \[mine\] needs an output_hash/],
    [entry({ check: OFFSET, signature: '*' }), /list each signature in full/],
    [entry({ ...NARROW_IDS, variant: ',' }), /'variant' names nothing/],
    [entry({ ...NARROW_IDS, variant: 'a, "b"' }), /'variant' has quotes within its list/],
    [entry({ ...NARROW_IDS, sometimes: 'often' }), /'sometimes' is yes or no/],
    [entry({ signature: 'crash:build' }), /needs a check/],
    [entry({ ...NARROW_IDS, verison: '1' }), /local.ini:6: there is no key 'verison'; use driver, versions/],
    [entry({ ...NARROW_IDS, versions: '7..6' }), /ends before it starts/],
    [entry({ ...NARROW_IDS, output_hash: 'abc' }), /'abc' is no hash/],
    [entry(NARROW_IDS).repeat(2), /local.ini:6: \[mine\] is already on line 1/],
    ['driver = x\n', /local.ini:1: 'driver' stands before any entry/],
];

test('a wrong entry is refused in one line that names it', async () => {
    for (const [text, message] of mistakes) {
        const report = await runChecks(poclEnvironment(), [OFFSET], ...withDefects(text));
        assert.match(report.stderr, message);
        assert.deepEqual([report.status, report.stderr.trim().split('\n').length], [2, 1]);
    }
});

test('entries that were seen on a CPU do not excuse a card', async () => {
    /** @param {string} platform @param {string} name @param {string} check @param {string[]} faults */
    const knownOn = async (platform, name, check, faults) =>
        (await runChecks(faultLayer({ devices: [{ platform, name }], faults }).env, [check])).result(check).known?.id;
    assert.equal(await knownOn('Clover', 'llvmpipe (LLVM 15)', OFFSET, ['signed_32_bit_id']), 'clover-32-bit-offset');
    assert.equal(await knownOn('Clover', 'AMD Radeon RX 580', OFFSET, ['signed_32_bit_id']), undefined);
    assert.equal(await knownOn('Intel(R) OpenCL Graphics', 'Arc A770', OFFSET, ['signed_32_bit_id']), 'intel-gpu-32-bit-offset');
    const shipped = ['rusticl', 'pocl'].map((name) => fs.readFileSync(`${sourceDir}/runner/defects/${name}.ini`, 'utf8'));
    for (const text of shipped.flatMap((file) => file.split(/^\[/m).slice(1))) assert.match(text, /^device = /m);
});

test('what a daemon has accepted counts, and so does a file that an editor named .ini.txt', async () => {
    const home = temporaryFolder();
    const folder = path.join(home, 'gpuvet/known-defects.d');
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'a.ini.txt'), entry(NARROW_IDS));
    fs.writeFileSync(path.join(folder, 'b.cfg'), '');
    const report = await runChecks({ ...faultLayer({ faults: ['signed_32_bit_id'] }).env, XDG_STATE_HOME: home }, [OFFSET]);
    assert.deepEqual([report.status, report.result(OFFSET).known?.id], [0, 'mine']);
    assert.match(report.stderr, /b\.cfg is not read/);
});

test("entries that make a worker's request larger than any argument stop no test", async () => {
    const variants = Array.from({ length: 1000 }, (_, i) => `variant = absent-${i}\n`).join('');
    const flags = withDefects(entry({ check: '*', signature: 'crash:build', note: 'x'.repeat(180) }) + variants);
    // A check that is named in full would not be told of its known crashes.
    assert.equal((await runChecks(poclEnvironment(), [`${CHEAP_CHECK}*`], ...flags)).result(CHEAP_CHECK).outcome, 'pass');
});
