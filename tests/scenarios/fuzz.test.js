/** Generated kernels find planted faults, reduce them, and blame the driver only for those that repeat. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { card, eventually, startDaemon } from './support/daemon.js';
import { Contract } from './support/openapi.js';
import { execute, faultLayer, gpuvet, oclgrindEnvironment, temporaryFolder } from './support/programs.js';
import { runChecks } from './support/runs.js';
import { awaitSettledFault } from './support/shelf.js';

const ONE_LANE = ['--profile', 'fuzz', '--seed', '1', '--jobs', '1', '--duration', '2m'];

/**
 * @param {import('./support/programs.js').Plan} plan
 * @returns {import('./support/programs.js').Layer & {cache: string}}
 */
function planted(plan) {
    const cache = temporaryFolder();
    const env = { ...oclgrindEnvironment(), OCLGRIND_BUILD_OPTIONS: '-cl-opt-disable', XDG_CACHE_HOME: cache };
    return { ...faultLayer(plan, env), cache };
}

/**
 * @param {import('./support/programs.js').Plan} plan
 * @param {...string} flags
 * @returns {Promise<{status: number | null, right: number, faults: any[], notes: string[]}>}
 */
async function fuzz(plan, ...flags) {
    const layer = planted(plan);
    const { status, results } = await runChecks(layer.env, [], ...ONE_LANE, ...flags);
    await eventually(() => fs.readdirSync(layer.cache).length === 0);
    const summary = results.find((result) => result.variant === 'programs');
    assert.doesNotMatch(summary?.message ?? '', /died/);
    const faults = results.filter((result) => result !== summary);
    return { status, right: summary?.metrics.programs.value, faults, notes: layer.notes() };
}

/**
 * @param {string} folder of a report with one fault
 * @returns {Promise<string>} the program's path, beside its source
 */
async function buildReproducer(folder) {
    const program = path.join(folder, fs.readdirSync(folder)[0], 'fuzz.generated/reproducer');
    assert.equal((await execute('cc', [`${program}.c`, '-o', program, '-lOpenCL', '-lm'])).status, 0);
    return program;
}

test('a sound driver passes as many kernels as were asked for', async () => {
    const { status, right, faults } = await fuzz({}, '--limit', '12', '--jobs', '2');
    assert.deepEqual([status, right, faults], [0, 12, []]);
});

test('wrong answers are reduced and grouped, and the reproducer shows them', async () => {
    const folder = temporaryFolder();
    const { status, faults } = await fuzz({ faults: ['xor_is_or'] }, '--limit', '2', '--report', folder);
    assert.equal(status, 1);
    assert.deepEqual(faults.map((fault) => [fault.variant, fault.signature, fault.evidence.count]), [['wrong-plain', 'miscompiled', 2]]);
    const { evidence } = faults[0];
    assert.ok(evidence.repeatable && evidence.reduced && evidence.lines <= 4 && evidence.lines_before > 10);
    assert.match(evidence.case.source, / \^ /);

    const program = await buildReproducer(folder);
    assert.equal((await execute(program, [], oclgrindEnvironment())).status, 0);
    assert.match(fs.readFileSync(`${program}.c`, 'utf8'), / \^ /);
});

test('a reduction that goes astray among other kernels ends in one that fails alone', async () => {
    // Only kernels that share a program have a number in their names.
    const plan = { faults: ['xor_is_or', { name: 'store_before_start', only: 'generated_' }] };
    const { faults, notes } = await fuzz(plan, '--limit', '1');
    assert.ok(notes.includes('store_before_start'));
    assert.deepEqual(faults.map((fault) => [fault.variant, fault.evidence.reduced]), [['wrong-plain', true]]);
    assert.ok(faults[0].evidence.lines <= 4);
    assert.match(faults[0].evidence.case.source, / \^ /);
});

test('a fault that needs the launches before it is stored with them, and its reproducer shows it', async () => {
    const folder = temporaryFolder();
    const plan = { faults: [{ name: 'store_before_start', only: 'generated', afterHere: 1 }] };
    const { faults: [fault, ...others] } = await fuzz(plan, '--limit', '3', '--report', folder);
    assert.deepEqual([fault.variant, fault.evidence.needs_earlier_runs, others], ['wrong-unreduced', undefined, []]);
    assert.deepEqual(fault.evidence.case.steps.map((/** @type {any} */ step) => step.kernel), ['generated_0', 'generated_1']);
    const program = await buildReproducer(folder);
    assert.equal((await execute(program, [], planted({}).env)).status, 0);
    assert.equal((await execute(program, [], planted(plan).env)).status, 1);
});

test('a fault that needs what an earlier kernel left behind is reduced with a kernel that leaves garbage', async () => {
    const folder = temporaryFolder();
    const plan = { devices: [{ ...card(1), type: 'cpu' }], faults: [{ name: 'store_before_start', afterHere: 1 }] };
    const { faults: [{ variant, evidence }, ...others] } = await fuzz(plan, '--limit', '2', '--report', folder);
    assert.deepEqual([variant, evidence.repeatable, evidence.reduced, others], ['wrong-plain', true, true, []]);
    assert.deepEqual(evidence.case.steps.map((/** @type {any} */ step) => step.kernel), ['litter', 'generated']);
    const program = await buildReproducer(folder);
    const sound = await execute(program, [], { ...planted({}).env, OCLGRIND_DATA_RACES: '1', OCLGRIND_UNIFORM_WRITES: '1' });
    assert.deepEqual([sound.status, sound.stderr], [0, '']);
    assert.equal((await execute(program, [], planted(plan).env)).status, 1);
});

test('a fault that repeats only in a process that has run many kernels is not put down to the card', async () => {
    const folder = temporaryFolder();
    const plan = { devices: [card(1)], faults: [{ name: 'store_before_start', only: 'generated', afterHere: 8 }] };
    const { faults: [{ variant, evidence }, ...others] } = await fuzz(plan, '--limit', '9', '--report', folder);
    assert.deepEqual([variant, evidence.repeatable, evidence.needs_earlier_runs, others], ['wrong-after-others', true, true, []]);
    const report = fs.readFileSync(path.join(folder, fs.readdirSync(folder)[0], 'fuzz.generated/report.md'), 'utf8');
    assert.match(report, /repeated only after other kernels' runs/);
});

test('a kernel that goes wrong in a long-lived process, and then hangs the GPU there, ends the run', async () => {
    const faults = [{ name: 'store_before_start', only: 'generated', afterHere: 8 }, { name: 'hang', only: 'generated', afterHere: 9 }];
    const { faults: [fault, ...others], notes } = await fuzz({ devices: [card(1)], faults }, '--limit', '20', '--timeout', '2s');
    assert.deepEqual([fault.variant, others, notes.filter((note) => note === 'hang').length], ['hang-after-others', [], 1]);
    assert.match(fault.message, /the run ends here/);
});

test('a driver that cannot build the litter does not hide a fault of the card', async () => {
    const plan = { faults: [{ name: 'store_before_start', only: 'generated', once: true }, { name: 'crash_building', only: 'litter' }] };
    const { faults: [fault, ...others], notes } = await fuzz(plan, '--limit', '1');
    assert.ok(notes.includes('crash_building'));
    assert.deepEqual([fault.variant.split('-')[0], fault.outcome, others], ['once', 'fail', []]);
});

test('a crash of the compiler is reduced, and the search goes on', async () => {
    const { status, right, faults } = await fuzz({ faults: [{ name: 'crash_building', only: 'switch (' }] }, '--limit', '8');
    assert.equal(status, 1);
    assert.deepEqual(faults.map((fault) => [fault.variant, fault.signature]), [['build-crash-switch', 'crash:build']]);
    assert.ok(faults[0].evidence.lines <= 6);
    assert.equal(right + faults[0].evidence.count, 8);
});

test('a crash of the compiler that does not repeat is not put down to the card', async () => {
    const { status, faults } = await fuzz({ faults: [{ name: 'crash_building', once: true }] }, '--limit', '2');
    assert.deepEqual([status, faults.map((fault) => [fault.variant, fault.outcome])], [0, [['unconfirmed', 'skip']]]);
    assert.match(faults[0].message, /SIGSEGV in the build phase.*on the host/);
});

test('a timeout on a CPU that does not repeat is not put down to the card', async () => {
    const plan = { devices: [{ ...card(1), type: 'cpu' }], faults: [{ name: 'hang', only: 'generated', once: true }] };
    const { status, faults } = await fuzz(plan, '--limit', '2', '--timeout', '2s');
    assert.deepEqual([status, faults.map((fault) => [fault.variant, fault.outcome])], [0, [['unconfirmed', 'skip']]]);
    assert.match(faults[0].message, /past its limit.*host may have been busy/);
});

test('a process that is killed from outside is not put down to the card', async () => {
    const { status, faults } = await fuzz({ devices: [card(1)], faults: [{ name: 'killed', only: 'generated', once: true }] }, '--limit', '2');
    assert.deepEqual([status, faults.map((fault) => [fault.variant, fault.outcome])], [0, [['unconfirmed', 'skip']]]);
    assert.match(faults[0].message, /SIGKILL.*out of memory/);
});

test('a fault that cannot be tried again, since a job has taken the device, is not put down to the card', async () => {
    const plan = { devices: [card(1)], faults: [{ name: 'store_before_start', only: 'generated' }, { name: 'held_elsewhere', after: 1 }] };
    const { status, faults } = await fuzz(plan, '--limit', '1');
    // Its only kernel proved nothing, so the run counts as untested.
    assert.deepEqual([status, faults.map((fault) => [fault.variant, fault.outcome])], [3, [['unconfirmed', 'skip']]]);
    assert.match(faults[0].message, /another job has the device/);
});

test('one timeout in the last try of a reduced kernel does not turn a wrong answer into a hang', async () => {
    // A wrong operator could make a kernel read past its input, and then two reductions need not take the same steps.
    const wrong = { name: 'store_before_start', only: 'generated' };
    const rehearsal = await fuzz({ faults: [wrong] }, '--limit', '1');
    const builds = rehearsal.notes.filter((note) => note === 'built').length;
    const plan = { faults: [wrong, { name: 'hang_building', after: builds - 1, once: true }] };
    const { faults, notes } = await fuzz(plan, '--limit', '1', '--timeout', '2s');
    assert.ok(notes.includes('hang_building'));
    assert.deepEqual(faults.map((fault) => [fault.variant, fault.signature, fault.evidence.reduced]), [['wrong-plain', 'miscompiled', true]]);
});

const HANGING = { devices: [{ ...card(1), memory: 2 ** 32 }], faults: [{ name: 'hang', only: 'generated' }] };

test('a kernel that hangs a GPU is tried once more, by one process, and the run ends', async () => {
    const { faults, notes } = await fuzz(HANGING, '--timeout', '2s', '--jobs', '2');
    const [hang, ...others] = faults.filter((fault) => fault.outcome !== 'skip');
    assert.deepEqual([hang.variant, hang.signature, hang.evidence.count, others], ['hang-unreduced', 'timeout:launch', 1, []]);
    assert.match(hang.message, /the run ends here/);
    assert.equal(notes.filter((note) => note === 'hang').length, faults.length + 1);
});

test('once a step of a reduction has hung a GPU, no other is launched', async () => {
    const plan = { ...HANGING, faults: ['xor_is_or', { name: 'hang', only: 'generated_' }] };
    const { faults: [fault, ...others], notes } = await fuzz(plan, '--timeout', '2s', '--limit', '1');
    assert.deepEqual([fault.variant, fault.evidence.lines, others], ['wrong-unreduced', fault.evidence.lines_before, []]);
    assert.match(fault.message, /the run ends here/);
    assert.deepEqual(notes.slice(notes.indexOf('hang')), ['hang']);
});

test('a hang is reduced on a GPU when that is asked for', async () => {
    const { faults } = await fuzz(HANGING, '--timeout', '1s', '--limit', '1', '--reduce-hangs');
    assert.deepEqual(faults.map((fault) => [fault.variant, fault.evidence.lines]), [['hang-plain', 2]]);
});

test('what was found is printed when the run is stopped, and nothing is left behind', async () => {
    const layer = planted({});
    const child = spawn(gpuvet, ['run', '--devices', 'all', ...ONE_LANE], { env: layer.env, stdio: ['ignore', 'pipe', 'ignore'] });
    const output = child.stdout.toArray();
    await eventually(() => layer.notes().filter((note) => note === 'built').length > 3);
    // What a driver drops in its working folder goes with the cache.
    const { stdout: folders } = await execute('sh', ['-c', 'readlink /proc/[0-9]*/cwd']);
    child.kill('SIGINT');
    assert.ok(folders.includes(`${fs.realpathSync(layer.cache)}/gpuvet-fuzz-`));
    assert.deepEqual(await once(child, 'close'), [null, 'SIGINT']);
    assert.match((await output).join(''), /generated kernel[^]*gpuvet was stopped/);
    await eventually(() => fs.readdirSync(layer.cache).length === 0);
});

test('a fault that is being reduced when the run is stopped is kept whole', async () => {
    const layer = planted(HANGING);
    const args = ['run', '--devices', 'all', '--json', ...ONE_LANE, '--timeout', '2s', '--reduce-hangs'];
    const child = spawn(gpuvet, args, { env: layer.env, stdio: ['ignore', 'pipe', 'ignore'] });
    const output = child.stdout.toArray();
    // The first shows it, the second confirms it, and the third is a step of its reduction.
    await eventually(() => layer.notes().filter((note) => note === 'hang').length >= 3);
    child.kill('SIGINT');
    /** @type {import('./support/runs.js').Result[]} */
    const results = JSON.parse((await output).join('')).runs[0].results;
    const [fault, ...others] = results.filter((result) => result.outcome === 'timeout');
    assert.deepEqual([fault?.variant, others], ['hang-unreduced', []]);
    const { repeatable, reduced, lines, lines_before: linesBefore, count } = fault.evidence;
    assert.deepEqual([repeatable, reduced, lines, count], [true, false, linesBefore, 1]);
    assert.match(fault.evidence.case.source, /kernel void generated/);
});

test('its flags are refused with another profile', async () => {
    for (const flags of [['--jobs', '2'], ['--limit', '2'], ['--reduce-hangs'], ['--profile', 'fuzz', '--jobs', '65']]) {
        const { status, stderr } = await execute(gpuvet, ['run', ...flags]);
        assert.equal(status, 2);
        assert.match(stderr, new RegExp(flags.findLast((flag) => flag.startsWith('--')) ?? ''));
    }
});

/**
 * Stops the daemon in the middle of its run, once the worker is done with a fault and has gone back to waiting.
 * @param {import('./support/daemon.js').Daemon} daemon
 * @param {number} [earlier] how many faults it has from other runs
 */
async function stopAtFault(daemon, earlier = 0) {
    await awaitSettledFault(daemon, earlier);
    const { pid } = daemon.process;
    const [worker] = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ');
    await eventually(() => /^State:\s+S/m.test(fs.readFileSync(`/proc/${worker}/status`, 'utf8')));
    await daemon.stop();
}

/**
 * @param {import('./support/daemon.js').Daemon} daemon
 * @param {number} count in its metrics
 */
async function awaitOpenFindings(daemon, count) {
    await eventually(async () => (await daemon.request('/metrics')).body.match(/^gpuvet_device_findings\{.*\} (\d+)$/m)?.[1] === `${count}`);
}

test('the daemon keeps a finding through a restart, stays ok, and tries it again under each new driver', async (context) => {
    const crashing = [{ name: 'crash', only: 'generated' }];
    const layer = planted({ devices: [{ ...card(1), driver: '1' }], faults: crashing });
    const first = await startDaemon(context, { env: layer.env, args: ['--fuzz-jobs', '1'] });
    await first.deviceWhen((device) => device.state === 'ok');
    await first.command('runs', { profile: 'fuzz', seed: '1' }, 202);
    await stopAtFault(first);

    /** @type {(driver: string, faults: typeof crashing, ...args: string[]) => ReturnType<typeof startDaemon>} */
    const restart = (driver, faults, ...args) => {
        layer.change({ devices: [{ ...card(1), driver }], faults });
        return startDaemon(context, { env: layer.env, stateDir: first.stateDir, args });
    };
    const same = await restart('1', crashing);
    const { findings: [finding], incident_count: incidents } = await same.deviceWhen(({ state }) => state === 'ok');
    assert.deepEqual([incidents, finding.id, finding.state], [0, 'crash-plain', 'open']);
    const contract = new Contract(same, await same.get('openapi.json'));
    for (const route of ['status', `runs/${finding.run}`, `results/${finding.result}`, `results/${finding.result}/reproducer.c`])
        await contract.ask(`/api/v1/${route}`, 200);
    await awaitOpenFindings(same, 1);
    await same.stop();

    // As after a restore from a backup.
    fs.rmSync(path.join(first.stateDir, 'findings'), { recursive: true });
    // Its kernel writes nothing, and is fixed once it ends.
    const mended = await restart('2', []);
    await mended.deviceWhen(({ findings: [own] }) => own.state === 'fixed');
    await awaitOpenFindings(mended, 0);
    await mended.stop();

    const strict = await restart('3', crashing, '--findings-fail', 'yes');
    const { findings: [again], incidents: [incident] } = await strict.deviceWhen(({ state }) => state === 'failing');
    assert.deepEqual([incident.variant, again.state, again.driver, again.first_seen], ['crash-plain', 'open', 'Oclgrind 3', finding.first_seen]);
    assert.equal(again.message, finding.message);
});

test('a replay runs the kernel of its own result, when a later run on the seed has found another of that name', async (context) => {
    const layer = planted({});
    const stateDir = temporaryFolder();
    const crashes = [' ^ ', ' | '].map((only) => ({ name: 'crash_building', only }));
    const start = () => startDaemon(context, { env: layer.env, stateDir, args: ['--fuzz-jobs', '1'] });
    for (const [earlier, crash] of crashes.entries()) {
        layer.change({ devices: [card(1)], faults: [crash] });
        const daemon = await start();
        await daemon.deviceWhen(Boolean);
        await daemon.command('runs', { profile: 'fuzz', seed: '1' }, 202);
        await stopAtFault(daemon, earlier);
    }

    layer.change({ devices: [card(1)], faults: crashes });
    const daemon = await start();
    /** @type {() => Promise<any[]>} */
    const fuzzRuns = async () => {
        /** @type {{runs: {id: number, profile: string}[]}} */
        const { runs } = await daemon.get('runs');
        return Promise.all(runs.filter((run) => run.profile === 'fuzz').map((run) => daemon.get(`runs/${run.id}`)));
    };
    /** @type {(run: any) => Promise<any>} */
    const faultOf = (run) => daemon.get(`results/${run.results.find((/** @type {any} */ result) => result.variant === 'build-crash-plain').id}`);
    const found = await Promise.all((await fuzzRuns()).map(faultOf));
    assert.equal(new Set(found.map((fault) => fault.evidence.case.source)).size, 2);
    for (const fault of found) {
        await daemon.command(`results/${fault.id}/replay`, {}, 202);
        const { evidence } = await faultOf(await eventually(async () => (await fuzzRuns()).find((run) => run.replayed === fault.id)));
        assert.deepEqual([evidence.case.source, evidence.case_hash], [fault.evidence.case.source, fault.evidence.case_hash]);
    }
});

test('a finding that showed only after the runs of other kernels is not fixed by passing alone', async (context) => {
    const faults = [{ name: 'reused_memory_dirty', only: 'generated' }];
    const layer = planted({ devices: [{ ...card(1), driver: '1' }], faults });
    const first = await startDaemon(context, { env: layer.env, args: ['--fuzz-jobs', '1'] });
    await first.deviceWhen((device) => device.state === 'ok');
    await first.command('runs', { profile: 'fuzz', seed: '1' }, 202);
    await stopAtFault(first);

    layer.change({ devices: [{ ...card(1), driver: '2' }], faults });
    const daemon = await startDaemon(context, { env: layer.env, stateDir: first.stateDir });
    const retry = await eventually(async () => (await daemon.get('runs')).runs.find((/** @type {any} */ run) => run.cause === 'rerun'));
    const [result] = (await daemon.get(`runs/${retry.id}`)).results;
    assert.deepEqual([result.variant, result.outcome], ['wrong-after-others', 'skip']);
    assert.match(result.message, /it passed, but its fault showed only after other kernels' runs/);
    const { findings: [finding], incident_count: incidents } = await daemon.deviceWhen(Boolean);
    assert.deepEqual([finding.state, incidents], ['open', 0]);
    await new Contract(daemon, await daemon.get('openapi.json')).ask(`/api/v1/results/${finding.result}`, 200);
});

test('a scheduled run whose fault does not repeat opens an incident that blames the card', async (context) => {
    const layer = planted({ devices: [card(1)], faults: [{ name: 'store_before_start', only: 'generated', once: true }] });
    const first = await startDaemon(context, { env: layer.env, args: ['--fuzz-interval', '24h', '--fuzz-jobs', '1'] });
    await stopAtFault(first);
    fs.rmSync(path.join(first.stateDir, 'findings'), { recursive: true });
    const daemon = await startDaemon(context, { env: layer.env, stateDir: first.stateDir });
    const device = await daemon.deviceWhen(({ incidents }) => incidents[0]?.cause);
    assert.equal(device.state, 'failing');
    assert.match(device.incidents[0].variant, /^once-[0-9a-f]{16}$/);
    assert.equal(device.incidents[0].cause.kind, 'card');
    assert.deepEqual(device.findings, []);
});
