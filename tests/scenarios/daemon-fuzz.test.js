/** What the daemon does with generated kernels' faults. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { card, eventually, startDaemon } from './support/daemon.js';
import { planted } from './support/fuzzing.js';
import { Contract } from './support/openapi.js';
import { temporaryFolder } from './support/programs.js';
import { awaitSettledFault } from './support/case_files.js';

/**
 * The worker writes a fault's file before it tells the daemon, and sleeps only after that.
 * @param {import('./support/daemon.js').Daemon} daemon
 */
async function awaitWorkerAsleep(daemon) {
    const { pid } = daemon.process;
    const [worker] = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ');
    await eventually(() => /^State:\s+S/m.test(fs.readFileSync(`/proc/${worker}/status`, 'utf8')));
}

/**
 * Stops the daemon in the middle of its run, once the worker is done with a fault and has gone back to waiting.
 * @param {import('./support/daemon.js').Daemon} daemon
 * @param {number} [earlier] how many faults it has from other runs
 */
async function stopAtFault(daemon, earlier = 0) {
    await awaitSettledFault(daemon, earlier);
    await awaitWorkerAsleep(daemon);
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
    const { findings: [finding, ...later], incident_count: incidents } = await same.deviceWhen(({ state }) => state === 'ok');
    assert.deepEqual([incidents, finding.id, finding.state], [0, 'crash-plain', 'open']);
    // A stop that comes late meets another kernel's reduction, and keeps that fault too.
    assert.deepEqual(later.filter(({ id }) => id !== 'crash-unreduced'), []);
    const contract = new Contract(same, await same.get('openapi.json'));
    for (const route of ['status', `runs/${finding.run}`, `results/${finding.result}`, `results/${finding.result}/reproducer.c`])
        await contract.ask(`/api/v1/${route}`, 200);
    await awaitOpenFindings(same, 1 + later.length);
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

test('a fault that is being reduced when the card is paused becomes a finding', async (context) => {
    // The first builds are those of quick, and of finding and confirming the fault. The fifth is a step of its reduction.
    const layer = planted({ devices: [card(1)], faults: [{ name: 'store_before_start', only: 'generated' }, { name: 'hang_building', after: 4 }] });
    const daemon = await startDaemon(context, { env: layer.env, args: ['--fuzz-jobs', '1'] });
    await daemon.deviceWhen((device) => device.state === 'ok');
    await daemon.command('runs', { profile: 'fuzz', seed: '1' }, 202);
    await eventually(() => layer.notes().includes('hang_building'));
    const folder = path.join(daemon.stateDir, 'findings');
    await eventually(() => fs.existsSync(folder) && fs.readdirSync(folder).some((name) => name.endsWith('.json')));
    await awaitWorkerAsleep(daemon);
    await daemon.command('pause', { hold: 'job' });
    const { findings } = await daemon.deviceWhen((device) => device.findings.length);
    assert.deepEqual(findings.map(({ id, state }) => [id, state]), [['wrong-unreduced', 'open']]);
    assert.equal((await daemon.get(`runs/${findings[0].run}`)).paused, true);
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
    const retry = await eventually(async () => (await daemon.get('runs')).runs.findLast((/** @type {any} */ run) => run.cause === 'rerun'));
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
