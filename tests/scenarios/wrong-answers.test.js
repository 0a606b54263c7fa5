/** Each planted fault gives the right verdict in the right check. */
import assert from 'node:assert/strict';
import test from 'node:test';
import { CHEAP_CHECK, faultLayer, pocl7Environment, withoutPocl7 } from './support/programs.js';
import { assertVerdict, runChecks } from './support/runs.js';

/**
 * @param {import('./support/programs.js').Fault | string} fault
 * @param {string[]} checks
 * @param {import('./support/programs.js').Environment} [base]
 * @returns {Promise<import('./support/runs.js').Report>}
 */
async function plant(fault, checks, base) {
    const layer = faultLayer({ faults: [fault] }, base);
    const report = await runChecks(layer.env, checks, '--seed', '1');
    assert.ok(layer.notes().includes(typeof fault === 'string' ? fault : fault.name), 'the fault never fired');
    return report;
}

/** @type {[fault: string, check: string, signature: string, message: RegExp, untouched?: string][]} */
const verdicts = [
    ['dropped_offset', 'offset.global_id', 'offset_ignored', /get_global_id\(0\).*offset ignored/, 'indexing.ids'],
    ['dropped_offset', 'offset.beyond_32_bits', 'offset_ignored', /gave 0, expected 0x7fffffdb/],
    ['dropped_z_offset', 'offset.global_id', 'offset_ignored', /get_global_id\(2\)/],
    ['skipped_launch', 'offset.global_id', 'items_missed', /work-items were missed/],
    ['repeated_launch', 'offset.global_id', 'items_repeated', /gave 2, expected 1: .* more than once/],
    ['lost_last_group', 'indexing.ids', 'unexplained', /also wrong: visits/],
    ['lost_carry', 'arithmetic.carry_64', 'lost_carry', /expected \w+ \(135630747429\): the carry/, CHEAP_CHECK],
    ['ignored_last_voter', 'collective.local_vote', 'last_voter_ignored', /last item/, 'collective.local_scan'],
    ['dropped_barrier', CHEAP_CHECK, 'unexplained', /values wrong/, 'arithmetic.printf_64'],
    ['dropped_barrier', 'collective.local_scan', 'unexplained', /sum\[\d+\] gave/],
    ['dropped_barrier', 'collective.local_reduce', 'unexplained', /sum\[\d+\] gave/],
    ['skipped_launch', 'barrier.private_values', 'unwritten', /never wrote there \(16385 of 16385/],
    ['flipped_bit', 'barrier.private_values', 'unexplained', /out\[8192\] gave .*\(1 of 16385 values wrong\)/],
    ['store_past_end', CHEAP_CHECK, 'unexplained', /outside its \d+ bytes, was overwritten/],
    ['store_before_start', CHEAP_CHECK, 'unexplained', /byte -1 of out/],
    ['short_read', CHEAP_CHECK, 'unexplained', /values wrong/],
    ['narrow_printf', 'arithmetic.printf_64', 'unexplained', /3 135630747429".*fault is in printf's formatting/],
    ['lost_carry', 'arithmetic.printf_64', 'unexplained', /\(135630747429\).*fault is in the arithmetic/],
    ['index_through_float', 'indexing.linear_index', 'unexplained', /index\[16777217\] gave 0x1000000 /],
    ['float_truncated', 'indexing.float_index', 'unexplained', /gave 16777218 .*expected 16777220/],
    ['ignored_early_return', 'indexing.linear_index', 'unexplained', /was overwritten/],
    ['signed_32_bit_size', 'indexing.size_beyond_32_bits', 'sign_extended_32', /gave 0xffffffff8.*expected 0x8/],
    ['signed_32_bit_id', 'indexing.id_beyond_32_bits', 'sign_extended_32', /gave 0xffffffff80000000 /],
    ['one_wrong_far_id', 'indexing.id_beyond_32_bits', 'unexplained', /at 0x40000007 gave 0x40000008 /],
    ['blind_tally', 'indexing.id_beyond_32_bits', 'unexplained', /planted .* was reported 0 times/],
];

for (const [fault, check, signature, message, untouched] of verdicts) {
    test(`${fault} fails ${check} as ${signature}`, async () => {
        const report = await plant(fault, untouched ? [check, untouched] : [check]);
        assertVerdict(report.result(check), 'fail', signature, message);
        assert.equal(report.result(check).phase, 'compare');
        assert.equal(report.status, 1);
        if (untouched) assertVerdict(report.result(untouched), 'pass', null);
    });
}

test('the collective built-ins run, and an ignored last voter fails them', { skip: withoutPocl7 }, async () => {
    const checks = ['collective.any', 'collective.all'];
    const healthy = await runChecks(pocl7Environment(), checks);
    const faulty = await plant('ignored_last_voter', checks, pocl7Environment());
    for (const check of checks) {
        assertVerdict(healthy.result(check), 'pass', null);
        assertVerdict(faulty.result(check), 'fail', 'last_voter_ignored');
    }
});

test('an id that is cut to 32 bits is told from one that is sign-extended', async () => {
    const { evidence } = (await plant('unsigned_32_bit_id', ['offset.beyond_32_bits'])).results[0];
    assert.equal(evidence.faults.at(-1).signature, 'truncated_32');
});

test('a flipped bit is shown with both values and the launch', async () => {
    const { evidence } = (await plant('flipped_bit', [CHEAP_CHECK])).result(CHEAP_CHECK);
    assert.equal(evidence.mismatch_count, 1);
    assert.equal(BigInt(evidence.mismatches[0].expected) ^ BigInt(evidence.mismatches[0].actual), 0x10n);
    assert.match(evidence.launch, /^local_exchange: global \d+, local 1024$/);
});

test('a refused size, 32 address bits and a small memory are skips with their reason', async () => {
    const check = 'indexing.size_beyond_32_bits';
    const refused = await plant('refused_large_launch', [check]);
    assertVerdict(refused.result(check), 'skip', null, /refuses .* CL_INVALID_GLOBAL_WORK_SIZE/);
    assert.equal(refused.status, 3);

    const { env } = faultLayer({ devices: [{ addressBits: 32, allocationLimit: 32 << 20 }] });
    const small = await runChecks(env, [check, 'offset.beyond_32_bits', 'indexing.linear_index']);
    assertVerdict(small.result(check), 'skip', null, /lacks 64 bit addresses/);
    assertVerdict(small.result('offset.beyond_32_bits'), 'skip', null, /lacks 64 bit addresses/);
    assertVerdict(small.result('indexing.linear_index'), 'skip', null, /more than the device has/);
});

test("on NVIDIA's driver, unadvertised built-ins that do not build are skips", async () => {
    const layer = faultLayer({ devices: [{ platform: 'NVIDIA CUDA' }] });
    const report = await runChecks(layer.env, ['collective.unadvertised_any', 'collective.any']);
    assertVerdict(report.result('collective.unadvertised_any'), 'skip', null, /does not build it/);
    assertVerdict(report.result('collective.any'), 'skip', null, /lacks work group collectives/);
    assert.ok(layer.notes().includes('not built'));
});
