/** What a CI farm reads: `gpuvet run --junit` and `gpuvet compare`. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { card, startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, OTHER_CHEAP_CHECK } from './support/programs.js';
import { driversEnvironment, execute, faultLayer, gpuvet, oclgrindEnvironment, poclEnvironment, temporaryFolder } from './support/programs.js';
import { runChecks, withDefects } from './support/runs.js';

const SKIPPED_CHECK = 'collective.unadvertised_any';

/** @param {string | Buffer | object} content @returns {string} the path of a file with it */
function saved(content) {
    const file = path.join(temporaryFolder(), 'saved');
    fs.writeFileSync(file, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
    return file;
}

/**
 * @param {import('./support/programs.js').Environment} env @param {...string} flags
 * @returns {Promise<{status: number | null, ask: (...xpaths: string[]) => Promise<string[]>}>}
 */
async function junit(env, ...flags) {
    const { status, stdout } = await execute(gpuvet, ['run', '--junit', '--devices', 'all', ...flags], env);
    const file = saved(stdout);
    /** @param {string} xpath */
    const ask = async (xpath) => {
        const answer = await execute('xmllint', ['--nonet', '--xpath', `string(${xpath})`, file]);
        assert.deepEqual([answer.status, answer.stderr], [0, ''], stdout);
        return answer.stdout.replace(/\n$/, '');
    };
    const counted = { tests: 'testcase', failures: 'testcase/failure', errors: 'testcase/error', skipped: 'testcase/skipped' };
    const wrongTotal = Object.entries(counted).map(([name, what]) => `not(@${name} = count(.//${what}))`);
    assert.equal(await ask(`count((/testsuites | /testsuites/testsuite)[${wrongTotal.join(' or ')}])`), '0', stdout);
    return { status, ask: (...xpaths) => Promise.all(xpaths.map(ask)) };
}

test('--junit is valid whatever a driver says, and tells failures, errors and skips from passes', async () => {
    const name = Buffer.concat([Buffer.from('<a b="c">&amp; ]]> \x01\uffff\ufffe é'), Buffer.from([0xff])]);
    const { env } = faultLayer({
        devices: [{ ...card(1), name }, card(2), card(3)],
        faults: [{ name: 'flipped_bit', device: 1 }, { name: 'crash', device: 2 }],
    });
    const { status, ask } = await junit(env, '--check', `${CHEAP_CHECK},${SKIPPED_CHECK}`, '--seed', '7');
    assert.equal(status, 1);
    /** @param {number} suite @returns {string} */
    const cheap = (suite) => `//testsuite[${suite}]/testcase[@name="${CHEAP_CHECK}"]`;
    assert.deepEqual(
        await ask(
            '//testsuite[1]//property[@name="device"]/@value',
            `name(${cheap(1)}/*)`,
            `${cheap(2)}/failure/@type`,
            `${cheap(3)}/error/@type`,
            `count(//testcase[@name="${SKIPPED_CHECK}"]/skipped[contains(@message, "only NVIDIA")])`,
        ),
        ['<a b="c">&amp; ]]> \ufffd\ufffd\ufffd é\ufffd', 'system-out', 'fail', 'crash', '3'],
    );
    assert.match((await ask(`${cheap(2)}/failure`))[0], /gave 0x.*expected 0x[^]*\nto repeat it: gpuvet run .*0x0+7\n$/);
});

test('--junit shows a known defect as a skip that names it', async () => {
    const { env } = faultLayer({ faults: ['refused_launch'] });
    const { signature } = (await runChecks(env, [CHEAP_CHECK])).result(CHEAP_CHECK);
    const entry = `[refusal]\ndriver = Portable*\nversions = any\ncheck = ${CHEAP_CHECK}\nsignature = ${signature}\nnote = a < b\n`;
    const { status, ask } = await junit(env, '--check', CHEAP_CHECK, ...withDefects(entry));
    const [message, tests] = await ask('//skipped/@message', '/testsuites/@tests');
    assert.deepEqual([status, tests], [0, '1']);
    assert.match(message, /^known defect refusal \(a < b\): error: /);
});

test('--junit is not green when nothing was tested', async () => {
    for (const env of [driversEnvironment(), poclEnvironment()]) {
        const { status, ask } = await junit(env, '--check', SKIPPED_CHECK);
        assert.equal(status, 3);
        assert.match((await ask('//error/@message'))[0], /^nothing was tested/);
    }
});

test('--junit names the cases of a search alike with and without a finding, and shows its kernel', async () => {
    const base = { ...oclgrindEnvironment(), OCLGRIND_BUILD_OPTIONS: '-cl-opt-disable' };
    const flags = ['--profile', 'fuzz', '--seed', '1', '--jobs', '1', '--limit', '1'];
    const clean = await junit(base, ...flags);
    assert.deepEqual(await clean.ask('//testcase/@name'), ['fuzz.generated[programs]']);
    const { status, ask } = await junit(faultLayer({ faults: ['xor_is_or'] }, base).env, ...flags);
    const [summaries, failure] = await ask('count(//testcase[@name="fuzz.generated[programs]"])', '//*[@name="fuzz.generated[wrong-plain]"]/failure');
    assert.deepEqual([status, summaries], [1, '1']);
    assert.match(failure, /^kernel:\n[^]*kernel void generated[^]* \^ /m);
});

/**
 * @param {string | Buffer | object} before @param {string | Buffer | object} after
 * @returns {Promise<any>} the comparison, with the exit `status`
 */
async function compare(before, after) {
    const { status, stdout, stderr } = await execute(gpuvet, ['compare', saved(before), saved(after), '--json']);
    assert.ok(stdout, stderr);
    return { status, ...JSON.parse(stdout) };
}

test('compare tells a real regression from its fix, between the daemon and gpuvet run', async (t) => {
    const checks = [OTHER_CHEAP_CHECK, CHEAP_CHECK];
    const daemon = await startDaemon(t, { checks, env: faultLayer({ devices: [{ ...card(1), driver: '1.0' }] }).env });
    const [{ id, seed }] = await daemon.runsWhenAtLeast(1);
    const good = saved((await daemon.request(`/api/v1/runs/${id}`)).body);
    const upgraded = faultLayer({
        devices: [{ ...card(1), uuid: undefined, driver: '2.0' }],
        faults: [{ name: 'flipped_bit', only: 'local_exchange' }],
    });
    const bad = saved({ runs: (await runChecks(upgraded.env, checks, '--seed', seed)).runs });

    const worse = await execute(gpuvet, ['compare', good, bad]);
    assert.deepEqual([worse.status, worse.stderr], [1, '']);
    assert.match(worse.stdout, /^old: Card 1 .* 1\.0\nnew: Card 1 .* 2\.0\nnote: .*paired by name\n/);
    assert.match(worse.stdout, new RegExp(`^REGRESSION +${CHEAP_CHECK} .*pass +fail\\n +new: .* gave 0x`, 'm'));
    assert.match(worse.stdout, /\n\d+ regressions?, 0 fixes; 2 checks were tested in both\.\n$/);
    const better = await execute(gpuvet, ['compare', '--old', bad, good]);
    assert.equal(better.status, 0);
    assert.match(better.stdout, new RegExp(`^fixed +${CHEAP_CHECK} .*fail +pass$`, 'm'));
});

const PASS = { outcome: 'pass' };

/** @param {string | null} variant @param {object} [more] @returns {object} an entry of `faults` */
function fault(variant, more = {}) {
    return { variant, outcome: 'fail', signature: 'unexplained', known: null, ...more };
}

/** @param {...any} faults @returns {object} a result */
function failing(...faults) {
    return { outcome: faults[0].outcome, variant: faults[0].variant, evidence: { faults } };
}

/** @param {object} result of the check `a.b`, beside one that passes @param {object} [more] @returns {object} */
function runWith(result, more = {}) {
    const results = [{ check: 'a.a', ...PASS }, ...(result ? [{ check: 'a.b', ...result }] : [])];
    return { device: { id: 'acme-1', name: 'Käärme 𝕏' }, profile: 'quick', seed: '0x1', version: '1', results, ...more };
}

/** @param {any} device @returns {string[]} "!" marks a regression */
function changesOf(device) {
    return device.changes.map((each) => `${each.regression ? '!' : ''}${each.kind} ${each.variant}`);
}

test('compare judges each variant, and claims only what both runs can show', async () => {
    const known = { known: 'entry' };
    const skipping = { ...PASS, evidence: { skipped: [{ variant: 'half', reason: 'no fp16' }] } };
    const otherSeed = { seed: '0x2' };
    /** @type {[object, object, string[], object?][]} */
    const cases = [
        [failing(fault('int')), failing(fault('int')), []],
        [failing(fault('int')), failing(fault('long')), ['fixed int', '!newly_failing long']],
        [PASS, failing(fault('int', known)), ['!newly_failing int']],
        [{ outcome: 'skip' }, { outcome: 'crash' }, ['!newly_failing null']],
        [failing(fault('int')), failing(fault('int', { outcome: 'crash' })), ['changed int']],
        [failing(fault('int', { output_hash: '1' })), failing(fault('int', { output_hash: '2' })), ['changed int']],
        [failing(fault('int', known)), failing(fault('int', { signature: 'other' })), ['!changed int']],
        [failing(fault('int', known)), failing(fault('int')), []],
        [PASS, { outcome: 'skip' }, ['!newly_skipped null']],
        [PASS, skipping, ['!newly_skipped half']],
        [skipping, PASS, ['newly_tested half']],
        [failing(fault('half')), skipping, ['unconfirmed half']],
        [failing(fault('int')), { outcome: 'busy' }, ['unconfirmed int']],
        [{ outcome: 'busy' }, failing(fault('int')), ['unconfirmed int']],
        [null, failing(fault('int')), ['unconfirmed int']],
        [PASS, { outcome: 'busy' }, []],
        [failing(fault('long')), failing(fault('int', { outcome: 'crash' })), ['unconfirmed long', '!newly_failing int']],
        [failing(fault('int8')), PASS, ['unconfirmed int8'], otherSeed],
        [failing(fault('int8')), PASS, ['fixed int8'], { ...otherSeed, profile: 'deep' }],
        [PASS, failing(fault('int8', known)), ['unconfirmed int8'], otherSeed],
        [PASS, failing(fault('int8')), ['!newly_failing int8'], otherSeed],
        [PASS, skipping, [], otherSeed],
    ];
    const { status, devices } = await compare(
        cases.map(([before], i) => runWith(before, { device: { id: `acme-${i}` } })),
        cases.map(([, after, , more], i) => runWith(after, { device: { id: `acme-${i}` }, ...more })).reverse(),
    );
    assert.equal(status, 1);
    assert.deepEqual(devices.map(changesOf), cases.map(([, , expected]) => expected));
    assert.deepEqual(devices[0].notes, []);
    assert.match(devices[18].notes.join('\n'), /^the seeds differ .*\nthe profiles differ \(quick, then deep\)/);
});

test('a finding is a regression only after a clean search of the same kernels', async () => {
    /** @param {number} right @param {string[]} faults @returns {object[]} */
    const search = (right, ...faults) => [
        { variant: 'programs', outcome: 'pass', metrics: { programs: { value: right, unit: 'kernels' } } },
        ...faults.map((variant) => ({ variant, outcome: 'fail', evidence: { repeatable: !variant.startsWith('once-') } })),
    ].map((result) => ({ check: 'fuzz.generated', ...result }));
    /** @type {[object[], object[], string[], object?][]} */
    const cases = [
        [search(100), search(99, 'wrong-a'), ['!newly_failing wrong-a']],
        [search(100), search(99, 'wrong-a'), ['unconfirmed wrong-a'], { seed: '0x2' }],
        [search(100), search(500, 'wrong-a'), ['unconfirmed wrong-a']],
        [search(99, 'wrong-a'), search(98, 'wrong-a', 'wrong-b'), ['unconfirmed wrong-b']],
        [search(99, 'wrong-a'), search(100), ['unconfirmed wrong-a']],
        [search(100), search(500, 'once-1'), ['!newly_failing once-1']],
    ];
    const { devices } = await compare(
        cases.map(([results], i) => runWith(null, { device: { id: `acme-${i}` }, profile: 'fuzz', results })),
        cases.map(([, results, , more], i) => runWith(null, { device: { id: `acme-${i}` }, profile: 'fuzz', results, ...more })),
    );
    assert.deepEqual(devices.map(changesOf), cases.map(([, , expected]) => expected));
    assert.deepEqual(devices[0].notes, []);
    assert.match(devices[2].notes[0], /only after a run with none/);
});

test('compare shows changes of speed, which are no regressions', async () => {
    /** @param {...number} values @returns {object} */
    const measuring = (...values) => ({
        ...PASS,
        metrics: Object.fromEntries(values.map((value, i) => [`m${i}`, { value, unit: i < 3 ? 'GB/s' : 'ULP' }])),
    });
    const [before, after] = [measuring(100, 100, 100, 1), measuring(90, 95, 120, 2)];
    const { status, stdout } = await execute(gpuvet, ['compare', saved(runWith(before)), saved(runWith(after))]);
    assert.equal(status, 0);
    assert.match(stdout, /NEW\nslower +a\.b m0 +100\.0 GB\/s +90\.0 GB\/s \(-10%\)\nfaster +a\.b m2 .*\(\+20%\)\n\n/);
    assert.deepEqual((await compare(runWith(before), runWith(after, { contended: true }))).devices[0].figures, []);
});

test('compare pairs devices across a change of driver, and misses a lost one', async () => {
    /** @param {string} list "id=name …" @returns {object[]} */
    const rig = (list) =>
        list.split(' ').filter(Boolean).map((each) => runWith(PASS, { device: { id: each.split('=')[0], name: each.split('=')[1] } }));
    /** @type {[string, string, number, string[]][]} */
    const cases = [
        ['a-1=X a-2=X a-3=Y', 'a-9=Y b-1=Z a-2=X', 0, ['a-1 card b-1', 'a-2 id a-2', 'a-3 name a-9']],
        ['a-1=X', 'b-2=Y', 0, ['a-1 position b-2']],
        ['a-1=X a-2=X', 'a-2=X', 1, ['a-1 lost -', 'a-2 id a-2']],
        ['a-1=X a-2=Y', 'a-1=X a-3=Z', 1, ['a-1 id a-1', 'a-2 lost -', '- null a-3']],
        ['a-1=X', '', 1, ['a-1 lost -']],
        ['', 'a-1=X', 3, ['- null a-1']],
        ['a-1=X', 'b-2=Y b-3=Y', 3, ['a-1 null -', '- null b-2', '- null b-3']],
    ];
    for (const [before, after, expected, pairs] of cases) {
        const { status, devices } = await compare({ runs: rig(before) }, { runs: rig(after) });
        const found = devices.map((each) => `${each.before?.id ?? '-'} ${each.lost ? 'lost' : each.paired_by} ${each.after?.id ?? '-'}`);
        assert.deepEqual([status, found], [expected, pairs]);
    }
    const skipped = runWith(null, { results: [{ check: 'a.a', outcome: 'skip' }] });
    assert.equal((await compare(skipped, skipped)).verdict, 'nothing_comparable');
});

test('compare reads files as Windows saves them', async () => {
    const text = `\ufeff${JSON.stringify({ runs: [runWith(failing(fault('int')))] }, null, 2).replaceAll('\n', '\r\n')}`;
    const { status, fixes, devices } = await compare(Buffer.from(text), runWith(PASS));
    assert.deepEqual([status, fixes, devices[0].before.name], [0, 1, 'Käärme 𝕏']);
});

test('compare refuses what is no run, with the file and the cause', async () => {
    const good = saved(runWith(PASS));
    /** @type {[string[], RegExp][]} */
    const mistakes = [
        [[], /needs two files/],
        [[good, good], /no third argument/],
        [[`${good}.absent`], /absent: No such file/],
        [[temporaryFolder()], /Is a directory/],
        [['/dev/zero'], /larger than 64 MiB/],
        [[saved('')], /it is empty/],
        [[saved('{"runs": [\n{')], /line 2 is not JSON/],
        [[saved('['.repeat(100_000))], /maximum parsing depth/],
        [[saved(Buffer.from('{}', 'utf16le'))], /it is not UTF-8; save it as UTF-8/],
        [[saved(Buffer.from('\ufeff{}', 'utf16le'))], /it is not UTF-8/],
        [[saved(Buffer.from('["ä"]', 'latin1'))], /it is not UTF-8/],
        [[saved(runWith(PASS, { seed: 'none' }))], /run 1 has no valid profile or seed/],
        [[saved({ state: 'ok' })], /holds no runs/],
        [[saved({ error: 'no such run' })], /the error 'no such run'/],
        [[saved({ runs: [7] })], /run 1 has no device id/],
        [[saved({ runs: [runWith(PASS, { results: undefined })] })], /run 1 has no results/],
        [[saved(runWith({ outcome: 'fine' }))], /no valid outcome in result 2/],
        [[saved(runWith(failing(fault('int'), fault('long', { outcome: 'bad' }))))], /no valid outcome in result 2/],
        [[saved([runWith(PASS), runWith(PASS)])], /run 2 is a second one of acme-1/],
        [[saved(Array(257).fill({}))], /over 256 runs/],
    ];
    for (const [args, words] of mistakes) {
        const { status, stdout, stderr } = await execute(gpuvet, ['compare', good, ...args]);
        assert.deepEqual([status, stdout], [2, ''], stderr);
        assert.match(stderr, /^gpuvet: [^\n]+\n$/);
        assert.match(stderr, words);
    }
});
