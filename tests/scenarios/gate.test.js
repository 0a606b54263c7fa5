/** `gpuvet run` as the gate of a driver's CI: expectations, variants, records and bisecting. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { folderWith, xorCheck } from './support/check_files.js';
import { driversEnvironment, execute, faultLayer, gpuvet, oclgrindEnvironment, sourceDir, temporaryFolder } from './support/programs.js';
import { runChecks, withDefects } from './support/runs.js';

/** Oclgrind gets it wrong, and gpuvet ships an entry for that. */
const SHIPPED_DEFECT = 'indexing.dimension_out_of_range';
const folder = folderWith({ 'x.cl': xorCheck('one', 'two', 'three').replace('name: two', 'name: a[0] *, "b" #c') });
const FILE = `${folder}/x.cl`;
const TWO = 'a[0] *, "b"';

/** @param {(import('./support/programs.js').Fault | string)[]} faults */
const planted = (...faults) => faultLayer({ faults }, oclgrindEnvironment()).env;

/** @param {string} file @param {string} xpath */
async function ask(file, xpath) {
    const answer = await execute('xmllint', ['--nonet', '--xpath', `string(${xpath})`, file]);
    assert.deepEqual([answer.status, answer.stderr], [0, '']);
    return answer.stdout.trim();
}

test('--expect turns the shipped defects off, and one run writes JSON and JUnit', async () => {
    assert.equal((await runChecks(oclgrindEnvironment(), [SHIPPED_DEFECT])).status, 0);
    const out = temporaryFolder();
    const flags = ['--check', SHIPPED_DEFECT, '--expect', '/dev/null', '--json-file', `${out}/json`, '--junit-file', `${out}/xml`];
    const env = { ...oclgrindEnvironment(), POCL_EXTRA_BUILD_FLAGS: '-DA=<1>', POCL_SECRET: 'x' };
    const { status, stdout } = await execute(gpuvet, ['run', '--devices', 'all', '--label', 'commit "7"', ...flags], env);
    assert.equal(status, 1);
    assert.match(stdout, /^FAIL +indexing[^]*--expect=\/dev\/null\n$/m);
    const [run] = JSON.parse(fs.readFileSync(`${out}/json`, 'utf8')).runs;
    assert.deepEqual([run.label, run.environment.POCL_EXTRA_BUILD_FLAGS, run.environment.POCL_SECRET], ['commit "7"', '-DA=<1>', undefined]);
    const xpath = 'concat(/*/@failures, //property[@name="label"]/@value, //property[@name="POCL_EXTRA_BUILD_FLAGS"]/@value)';
    assert.equal(await ask(`${out}/xml`, xpath), '1commit "7"-DA=<1>');
    assert.equal((await runChecks(env, [], FILE, '--junit-file', `${out}/absent/xml`)).status, 2);
});

test('written expectations pass the same driver, and fail a new fault, a pass and an entry for no check', async () => {
    const [expected, xml] = ['expected.ini', 'xml'].map((name) => path.join(temporaryFolder(), name));
    const faults = [{ name: 'crash', only: 'one' }, { name: 'flipped_bit', only: 'two' }];
    assert.equal((await runChecks(planted(...faults), [], FILE, '--write-expectations', expected)).status, 1);
    const text = fs.readFileSync(expected, 'utf8');
    assert.deepEqual(text.match(/^signature = .*/gm), ['signature = crash:launch', 'signature = unexplained']);
    /** @param {import('./support/programs.js').Environment} env @param {...string} flags */
    const gate = (env, ...flags) => runChecks(env, ['custom'], '--check-dir', folder, '--expect', expected, '--junit-file', xml, ...flags);
    assert.equal((await gate(planted(...faults))).status, 0);
    const worse = await gate(planted(...faults, { name: 'flipped_bit', only: 'three' }));
    assert.deepEqual([worse.status, worse.results[0].variant], [1, 'three']);

    const better = await gate(planted(faults[1]));
    assert.equal(better.status, 1);
    assert.match(better.stderr, /^gpuvet: unexpected pass: \[custom\.x-\w+\] expects a fault of .* in custom\.x;[^\n]*\n$/);
    assert.equal(await ask(xml, 'concat(/*/@failures, //failure/@type)'), '1unexpected_pass');

    assert.equal((await runChecks(driversEnvironment(), [], FILE, '--write-expectations', expected)).status, 3);
    const mistyped = `${folderWith({ 'y.cl': '/*!\n[config]\nglobal_size: many\n!*/\n' })}/y.cl`;
    assert.match((await runChecks(planted(), [], FILE, mistyped, '--write-expectations', expected)).stderr, /left as it was/);
    assert.equal(fs.readFileSync(expected, 'utf8'), text);
    fs.appendFileSync(expected, '[typo]\ndriver = *\ncheck = barier.*\nsignature = unexplained\nnote = x\n');
    const typo = await gate(planted(...faults));
    assert.equal(typo.status, 2);
    assert.match(typo.stderr, /expected\.ini:\d+: \[typo\] names 'barier\.\*', which matches no check/);
    assert.equal(await ask(xml, '//error/@type'), 'unmatched_entry');
});

test('variants are listed, selected and excluded, and a run names those that it left out', async () => {
    /** @param {...string} flags */
    const list = async (...flags) =>
        (await execute(gpuvet, ['run', '--devices', 'all', '--list', '--seed', '1', ...flags], oclgrindEnvironment())).stdout.split('\n').slice(0, -1);
    assert.deepEqual(await list(FILE, '--exclude', '*:ONE'), [`custom.x:${TWO}`, 'custom.x:three']);
    const [quick, deep] = await Promise.all([list('--check', 'arithmetic.geometry'), list('--check', 'arithmetic.geometry', '--profile', 'deep')]);
    const rarer = deep.filter((line) => !quick.includes(line));
    assert.deepEqual(await list('--variant', rarer[0]), [rarer[0]]);
    const none = await runChecks(oclgrindEnvironment(), ['arithmetic.geometry'], '--seed', '1', ...quick.flatMap((line) => ['--exclude', line]));
    /** @param {string[]} lines */
    const variants = (lines) => lines.map((line) => line.replace('arithmetic.geometry:', ''));
    assert.deepEqual([none.status, none.results[0].evidence.left_out], [3, { profile: variants(rarer), excluded: variants(quick) }]);

    const crashing = planted({ name: 'crash', only: 'one' });
    const chosen = await runChecks(crashing, [], FILE, '--variant', `custom:${TWO}`);
    assert.deepEqual([chosen.status, chosen.results[0].evidence.left_out], [0, { excluded: ['one', 'three'] }]);
    const { stdout } = await execute(gpuvet, ['run', '--devices', 'all', FILE, '--exclude', 'custom.x:th*'], crashing);
    assert.match(stdout, /Variants left out: 1 by --variant or --exclude; 1 after a fault/);
    for (const flag of ['--variant=custom.x:four', '--variant=custom.y:one', '--exclude=custom.y'])
        assert.equal((await runChecks(oclgrindEnvironment(), [], FILE, flag)).status, 2, flag);
});

test('--build-options reach every build, the record and the reproducer', async () => {
    const { status, runs, results } = await runChecks(oclgrindEnvironment(), ['compiler.negated_shift'], FILE, '--build-options', '-Dget_global_id=get_local_id');
    assert.deepEqual([status, runs[0].build_options], [1, '-Dget_global_id=get_local_id']);
    assert.deepEqual(results.map((result) => [result.outcome, result.evidence.case.options.includes('-Dget_global_id=')]), [['fail', true], ['fail', true]]);
});

test('compare shows a listed crash as a crash, and writes JUnit', async () => {
    const out = temporaryFolder();
    const entry = withDefects('[dies]\ndriver = *\ncheck = custom.x\nvariant = one\nsignature = crash:launch\nnote = It dies.');
    const flags = ['--check-dir', folder, '--seed', '1', '--json-file'];
    await runChecks(oclgrindEnvironment(), ['custom'], ...flags, `${out}/old`);
    await runChecks({ ...oclgrindEnvironment(), LP_CL: '7' }, ['custom'], ...flags, `${out}/new`, ...entry);
    const { status, stdout } = await execute(gpuvet, ['compare', `${out}/old`, `${out}/new`, '--junit-file', `${out}/xml`]);
    assert.equal(status, 1);
    assert.match(stdout, /environments differ.*LP_CL=7[^]*REGRESSION +custom\.x one +pass +crash \(known, not run\)/);
    assert.equal(await ask(`${out}/xml`, 'concat(/*/@tests, /*/@failures, //testcase[failure]/@name, //failure/@type)'), '21custom.x[one]newly_failing');
    fs.writeFileSync(`${out}/xml`, (await execute(gpuvet, ['compare', `${out}/new`, `${out}/old`, '--junit'])).stdout);
    assert.equal(await ask(`${out}/xml`, 'concat(/*/@tests, /*/@failures, /*/@errors)'), '200');
});

test('a comparison is incomplete if only the new run excluded a variant', async () => {
    const [whole, part] = ['whole', 'part'].map((name) => path.join(temporaryFolder(), name));
    await runChecks(oclgrindEnvironment(), [], FILE, '--seed', '1', '--json-file', whole);
    await runChecks(oclgrindEnvironment(), [], FILE, '--seed', '1', '--json-file', part, '--exclude', 'custom.x:one');
    const { status, stdout } = await execute(gpuvet, ['compare', whole, part, '--json']);
    const { verdict, devices } = JSON.parse(stdout);
    assert.deepEqual([status, verdict], [3, 'incomplete']);
    assert.match(devices[0].notes.join(), /left 1 of the old run's variants out/);
    for (const newer of [whole, part]) assert.equal((await execute(gpuvet, ['compare', part, newer])).status, 0);
});

test('the same flags, in any order, give a whole comparison, even if the new run has more variants to exclude', async () => {
    const files = [['one'], ['one', 'two']].map((variants) => `${folderWith({ 'x.cl': xorCheck(...variants) })}/x.cl`);
    const orders = [
        ['--exclude=*:three', '--exclude=*:two'],
        ['--exclude=*:two', '--exclude=*:three'],
    ];
    for (const [i, file] of files.entries()) await runChecks(oclgrindEnvironment(), [], file, '--seed', '1', '--json-file', `${file}.json`, ...orders[i]);
    assert.deepEqual(JSON.parse(fs.readFileSync(`${files[1]}.json`, 'utf8')).selection, { variant: [], exclude: ['*:two', '*:three'] });
    assert.equal((await execute(gpuvet, ['compare', ...files.map((file) => `${file}.json`)])).status, 0);
});

test('--bisect and a reproducer exit 125 where the fault could not be looked for', async () => {
    const reports = temporaryFolder();
    const { runs } = await runChecks(planted('xor_is_or'), [], FILE, '--report', reports);
    const program = path.join(reports, runs[0].device.id, 'custom.x/reproducer');
    assert.equal((await execute('cc', [`${program}.c`, '-o', program, '-lOpenCL', '-lm'])).status, 0);
    /** @type {[import('./support/programs.js').Environment, number, number][]} */
    const commits = [
        [oclgrindEnvironment(), 0, 0],
        [planted('xor_is_or'), 1, 1],
        [driversEnvironment('/nonexistent/libacme.so'), 125, 125],
        [planted('crash_listing'), 125, 125],
        [planted('refused_opening'), 125, 125],
        [planted('crash_opening'), 125, 125],
        [planted('crash'), 1, 125],
        [planted('syntax_error'), 1, 125],
    ];
    for (const [i, [env, ...statuses]] of commits.entries()) {
        const run = await execute(gpuvet, ['run', '--bisect', '--devices', runs[0].device.id, '--variant', 'custom.x:one', FILE], env);
        assert.deepEqual([run.status, (await execute(program, ['--bisect'], env)).status], statuses, `commit ${i}`);
    }
    const other = await execute(program, [], planted('crash'));
    assert.equal(other.status, 2);
    assert.match(other.stdout, /another fault \(crash:run\) than .* \(wrong values\)/);
});

test('the manual lists the variables that a run records', () => {
    const manual = fs.readFileSync(path.join(sourceDir, 'docs/ci.md'), 'utf8');
    const names = manual.match(/^\| driver \| variables \|[^]*?\n\n/m)?.[0].match(/(?<=`)\w+(?=`)/g) ?? [];
    const source = fs.readFileSync(path.join(sourceDir, 'runner/run/environment.c'), 'utf8');
    assert.deepEqual(source.match(/#define NAMES[^]*?\n\n/)?.[0].match(/\w+/g)?.slice(2), names);
});
