/** The user's own checks: in `gpuvet run`, in the daemon, and written from a fault. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { folderWith, xorCheck } from './support/check_files.js';
import { card, eventually, startDaemon } from './support/daemon.js';
import { execute, faultLayer, gpuvet, gpuvetd, oclgrindEnvironment, sourceDir, temporaryFolder } from './support/programs.js';
import { assertVerdict, runChecks, withDefects } from './support/runs.js';

const WRONG = '/*!\n[config]\nglobal_size: many\n!*/\n';

test("the manual's example has under 20 lines, passes, and can fail", async () => {
    const manual = fs.readFileSync(path.join(sourceDir, 'docs/custom-checks.md'), 'utf8');
    const example = manual.match(/^```c\n([^]*?)^```/m)?.[1] ?? '';
    assert.ok(example.trimEnd().split('\n').length < 20);
    const folder = folderWith({ 'average.cl': example, 'naive.cl': example.replace('hadd(a[item], b[item])', '(a[item] + b[item]) / 2') });
    const { status, results } = await runChecks(oclgrindEnvironment(), [], `${folder}/average.cl`, `${folder}/naive.cl`);
    assert.deepEqual(
        [status, ...results.map((result) => [result.check, result.outcome, result.values_checked])],
        [1, ['custom.average', 'pass', 3], ['custom.naive', 'fail', 3]],
    );
});

test('each kind of file gets its verdict, and a wrong one is named with its line and stops no other', async () => {
    /** @param {string} config @param {string} [code] */
    const file = (config, code = 'kernel void k(global int *out) { *out = 1; }') => `/*!\n[config]\n${config}\n!*/\n${code}\n`;
    /** @param {string} lines */
    const tested = (lines) => `[test]\nkernel_name: k\n${lines}\n`;
    /** @type {Record<string, [string | Buffer, string, RegExp]>} */
    const files = {
        a_wrong: [WRONG, 'skip', /a_wrong\.cl:3: global_size: 'many' is no whole number/],
        utf16: [Buffer.from(`\ufeff${xorCheck('k')}`, 'utf16le'), 'skip', /not UTF-8/],
        large: [`//${'x'.repeat(1 << 20)}`, 'skip', /larger than 1 MiB/],
        windows: [`\ufeff${xorCheck('k').replaceAll('\n', '\r\n')}`, 'pass', /right/],
        plain: ['kernel void k(void) {}', 'pass', /it builds/],
        broken: [file('', '\nnonsense'), 'error', /clBuildProgram/],
        lines: [`// above\n${file('', '#if __LINE__ != 6\n#error\n#endif')}`, 'pass', /it builds/],
        refused: [file('expect_build_fail: true', 'nonsense'), 'pass', /does not build, as expected/],
        not_refused: [file('expect_build_fail: true'), 'fail', /it builds, but/],
        differs: [file(tested('expect_test_fail: true\narg_out: 0 buffer int[1] 2')), 'pass', /as expected, out\[0\] gave 1/],
        matches: [file(tested('expect_test_fail: true\narg_out: 0 buffer int[1] 1')), 'fail', /every value matches/],
        near_poison: [file(tested('arg_out: 0 buffer float[1] 0 tolerance 0.001'), 'kernel void k(global float *out) {}'), 'fail', /expected/],
        untouched: [file(tested('arg_out: 0 buffer int[2] 1 0xa5a5a5a5')), 'pass', /right/],
        only_runs: [file(tested('arg_in: 0 buffer int[1] 0')), 'pass', /ran to its end/],
        too_few: [file(tested('arg_out: 0 buffer int[1] 1') + tested('')), 'error', /CL_INVALID_KERNEL_ARGS/],
        by_macro: [file(`build_options: -DNAME=k\n${tested('arg_out: 0 buffer int[1] 1')}`, '__kernel void NAME(global int *o) { *o = 1; }'), 'pass', /right/],
        extension: [file('require_device_extensions: cl_khr_fp64 cl_acme_magic'), 'skip', /lacks cl_acme_magic/],
        language: [file('clc_version_min: 20'), 'skip', /lacks OpenCL C 2\.0/],
        other_device: [file('device_regex: ^gfx'), 'skip', /only for devices/],
        this_device: [file('device_regex: Oclgrind'), 'pass', /it builds/],
        wide_group: [file(tested('global_size: 1048576\nlocal_size: 1048576\narg_out: 0 buffer int[1] 1')), 'skip', /no group of that size/],
    };
    const folder = folderWith(Object.fromEntries(Object.entries(files).map(([name, [text]]) => [`${name}.cl`, text])));
    const { result, stderr } = await runChecks(oclgrindEnvironment(), ['custom'], '--check-dir', folder);
    for (const [name, [, outcome, message]] of Object.entries(files))
        assert.match(`${result(`custom.${name}`).outcome}: ${result(`custom.${name}`).message}`, new RegExp(`^${outcome}: .*${message.source}`), name);
    assert.match(stderr, /a_wrong\.cl:3: /);

    const two = await runChecks(oclgrindEnvironment(), ['custom.a_wrong', 'custom.plain'], '--check-dir', folder);
    assert.deepEqual([two.status, two.result('custom.plain').outcome], [2, 'pass']);
    assert.equal((await runChecks(oclgrindEnvironment(), [], '--check-dir', folder, `${folder}/plain.cl`)).status, 0);
    assert.equal((await execute(gpuvet, ['checks', '--check-dir', `${folder}/absent`])).status, 2);
});

test('a folder with too many files, or too many bytes, is refused whole', async () => {
    for (const [count, text] of [[2049, xorCheck('k')], [33, `//${'x'.repeat(2 ** 20 - 2)}`]]) {
        const folder = folderWith(Object.fromEntries(Array.from({ length: count }, (_, i) => [`c${i}.cl`, text])));
        const { status, stderr } = await execute(gpuvet, ['run', '--devices', 'all', '--check-dir', folder, '--check', 'custom.c0'], oclgrindEnvironment());
        assert.equal(status, 2);
        assert.match(stderr, /over 2048 check files, or over 32 MiB/);
    }
});

test('a request can neither name a file nor bring one', async (context) => {
    const file = `${folderWith({ 'x.cl': xorCheck('k') })}/x.cl`;
    const daemon = await startDaemon(context, { env: oclgrindEnvironment() });
    await daemon.deviceWhen((device) => device.state === 'ok');
    assert.match((await daemon.command('runs', { checks: [file] }, 400)).error, /x\.cl/);
    assert.match((await daemon.command('runs', { files: { 'custom.x': xorCheck('k') } }, 400)).error, /files/);
});

test('a fault of a file is shrunk, can be a known defect, and is written as a file that shows it again', async () => {
    const layer = faultLayer({ faults: ['xor_is_or'] }, oclgrindEnvironment());
    const file = `${folderWith({ "it's.cl": xorCheck('first', 'unused') })}/it's.cl`;
    const reports = temporaryFolder();
    const { results: [fault], runs } = await runChecks({ ...layer.env, GPUVET_SHRINK: '1m' }, [], file, '--report', reports);
    assert.deepEqual([fault.check, fault.variant, fault.evidence.shrinking.state], ['custom.it_s', 'first', 'shrunk']);
    const folder = path.join(reports, runs[0].device.id, 'custom.it_s');
    const written = path.join(folder, 'it_s-first.cl');
    assert.match(fs.readFileSync(written, 'utf8'), /cl-program-tester[^]*arg_out: 0 buffer uint\[2\] 6 5\n/);
    assert.doesNotMatch(fs.readFileSync(written, 'utf8'), /unused/);
    assert.ok(fs.readFileSync(path.join(folder, 'report.md'), 'utf8').includes(`--file='${file.replace("'", "'\\''")}'`));
    assertVerdict((await runChecks(layer.env, [], written)).results[0], 'fail', 'unexplained', /gave 7, expected 6/);
    assert.equal((await runChecks(oclgrindEnvironment(), [], written)).status, 0);

    const entry = `[or]\ndriver = *\ncheck = custom.it_s\nsignature = unexplained\noutput_hash = ${fault.evidence.output_hash}\nnote = It is or.`;
    assert.equal((await runChecks(layer.env, [], file, ...withDefects(entry))).status, 0);
});

test('a real fault of a built-in check, which passes one input as several arguments, is written as a file', async () => {
    const reports = folderWith({ 'none.ini': '' });
    const options = ['--expect', `${reports}/none.ini`, '--report', reports];
    const { runs } = await runChecks(oclgrindEnvironment(), ['arithmetic.saturated_nan'], ...options);
    const folder = path.join(reports, runs[0].device.id, 'arithmetic.saturated_nan');
    const { results: [again] } = await runChecks(oclgrindEnvironment(), [], '--check-dir', folder, '--check', 'custom');
    assertVerdict(again, 'fail', 'unexplained', /expected 0/);
});

test('the daemon runs the folder beside its configuration as it was at the last reload', async (context) => {
    const home = folderWith({ 'gpuvet.ini': '[tests]\nlabel = build 7\n' });
    const folder = path.join(home, 'checks.d');
    fs.renameSync(folderWith({ 'a.cl': xorCheck('k'), 'b.cl': WRONG }), folder);
    const options = { env: oclgrindEnvironment(), checks: ['custom'], args: ['--config', `${home}/gpuvet.ini`] };
    const checked = await execute(gpuvetd, [...options.args, '--state-dir', temporaryFolder(), '--check-config']);
    assert.deepEqual([checked.status, /b\.cl:3: /.test(checked.stderr)], [2, true]);
    const daemon = await startDaemon(context, options);
    assert.match((await daemon.deviceWhen((device) => device.state === 'ok')).id, /oclgrind/);
    assert.match((await daemon.get('status')).problems.join(), /b\.cl:3: /);
    /** @param {any} run */
    const outcomes = (run) => run.results.map((/** @type {any} */ result) => `${result.check} ${result.outcome}`);

    fs.writeFileSync(`${folder}/a.cl`, xorCheck('k').replace('6 5', '6 4'));
    fs.rmSync(`${folder}/b.cl`);
    const before = await daemon.runNow();
    assert.deepEqual([before.label, outcomes(before)], ['build 7', ['custom.a pass', 'custom.b skip']]);
    daemon.process.kill('SIGHUP');
    await daemon.logged(/the configuration is reloaded/);
    assert.deepEqual((await daemon.get('status')).problems, []);
    assert.deepEqual((await daemon.get('checks')).checks.at(-1).name, 'custom.a');
    const after = await daemon.runNow();
    assert.deepEqual(outcomes(after), ['custom.a fail']);
    const device = await daemon.deviceWhen((each) => each.state === 'failing');
    assert.equal(device.incidents[0].check, 'custom.a');
    const settled = await daemon.deviceWhen((each) => each.incidents[0].cause?.sure);
    assert.equal(settled.action, 'report_driver_bug', 'the passes of the earlier file do not count');
    assert.equal((await daemon.get(`results/${after.results[0].id}`)).description, 'Exclusive or.');

    const output = temporaryFolder();
    const report = await execute(gpuvet, ['report', `${after.results[0].id}`, '--url', daemon.url, '--output', output]);
    assert.deepEqual([report.status, fs.readdirSync(output)], [0, ['a-k.cl', 'report.md', 'reproducer.c']]);

    fs.writeFileSync(`${folder}/a.cl`, xorCheck('k'));
    daemon.process.kill('SIGHUP');
    await daemon.logged(/is reloaded[^]*is reloaded/);
    await daemon.runNow();
    await daemon.deviceWhen((each) => each.state === 'ok');
    const closed = await eventually(async () => (await daemon.get(`incidents/${device.incidents[0].id}`)).closed);
    assert.match(closed.note, /file has changed/);
});

test('a fault that a like card has proved outlasts a change of its file, until the card is qualified', async (context) => {
    const folder = folderWith({ 'a.cl': xorCheck('k') });
    const devices = [1, 2].map((number) => ({ ...card(number), name: 'Twin' }));
    const layer = faultLayer({ devices, faults: [{ name: 'flipped_bit', device: 0 }] });
    const daemon = await startDaemon(context, { env: layer.env, checks: ['custom'], args: ['--check-dir', folder] });
    await daemon.statusWhen((status) => status.devices[0]?.incidents[0]?.cause?.sure);

    layer.change({ devices });
    fs.appendFileSync(`${folder}/a.cl`, '// A remark.\n');
    daemon.process.kill('SIGHUP');
    await daemon.logged(/is reloaded/);
    await daemon.runNow();
    assert.equal((await daemon.get('status')).devices[0].action, 'replace');
    await daemon.command('qualifications', { checks: 'custom', duration: '10ms', note: 'Mended.' }, 202);
    await daemon.statusWhen((status) => status.devices[0].incidents.length === 0);
});
