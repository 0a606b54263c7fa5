/** What only the daemon asks of the runner: reruns of one variant, limits, markers and interruptions. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import test, { describe } from 'node:test';
import { unkillableWorkers } from './support/card.js';
import { eventually } from './support/daemon.js';
import {
    CHEAP_CHECK,
    OTHER_CHEAP_CHECK,
    buildDir,
    execute,
    faultLayer,
    gpuvet,
    poclEnvironment,
    temporaryFolder,
} from './support/programs.js';
import { assertVerdict, withDefects } from './support/runs.js';

const BOTH = [OTHER_CHEAP_CHECK, CHEAP_CHECK];
/** These two share a program. */
const [VOTE, SCAN] = ['collective.local_vote', 'collective.local_scan'];

// It looks for the worker beside itself.
const program = path.join(temporaryFolder(), 'run-request');
fs.copyFileSync(path.join(buildDir, 'tests/fakes/run-request'), program);
fs.symlinkSync(path.join(buildDir, 'gpuvet-worker'), path.join(path.dirname(program), 'gpuvet-worker'));
const [device] = JSON.parse((await execute(gpuvet, ['devices', '--json'])).stdout).devices;

/**
 * @param {import('./support/programs.js').Environment} env
 * @param {object} request members of a RunRequest
 * @returns {{run: Promise<any>, interrupt: () => void}}
 */
function start(env, request) {
    const argument = JSON.stringify({ device, ...request });
    const child = spawn(program, [argument], { env, stdio: ['ignore', 'pipe', 'inherit'] });
    return { run: text(child.stdout).then(JSON.parse), interrupt: () => child.kill('SIGUSR1') };
}

/**
 * @param {string} check
 * @param {string} signature
 * @returns {string} a folder with the known defect `planted`
 */
function knownDefect(check, signature) {
    const entry = `[planted]\ndriver = Portable*\ncheck = ${check}\nsignature = ${signature}\nnote = Planted.\n`;
    return withDefects(entry)[1];
}

// The first test only waits, so the others run beside it.
describe('the runner', { concurrency: 2 }, () => {
    test('names a worker that outlives its interruption, and records no fault', async (t) => {
        const layer = faultLayer({ faults: ['hang'] });
        const workers = unkillableWorkers(layer.env);
        t.after(workers.release);
        const running = start(workers.env, { checks: BOTH });
        await eventually(() => layer.notes().includes('hang'));
        running.interrupt();
        const run = await running.run;
        assert.deepEqual([run.outcome, run.counts.busy], ['busy', 2]);
        assert.ok(run.stuck_worker > 0);
    });

    test('keeps the faults found before an interruption, and marks the check that was running', async () => {
        const layer = faultLayer({ faults: ['narrow_printf', { name: 'hang', only: 'local_exchange' }] });
        const marker = path.join(temporaryFolder(), 'märker');
        const running = start(layer.env, { checks: BOTH, marker });
        await eventually(() => layer.notes().includes('hang'));
        assert.equal(fs.readFileSync(marker, 'utf8'), `${CHEAP_CHECK}\n`);
        running.interrupt();
        const run = await running.run;
        assert.deepEqual([run.outcome, run.interrupted, run.stuck_worker], ['fail', 'the test asked for it', 0]);
        assertVerdict(run.results[1], 'busy', null, /the test asked for it/);
    });

    test('marks the opening of the device, and does without a marker that cannot be written', async () => {
        const marker = path.join(temporaryFolder(), 'marker');
        fs.writeFileSync(marker, 'a longer line from an earlier run\n');
        await start(faultLayer({ faults: ['crash_opening'] }).env, { checks: [CHEAP_CHECK], marker }).run;
        assert.equal(fs.readFileSync(marker, 'utf8'), 'open\n');
        const run = await start(poclEnvironment(), { checks: [CHEAP_CHECK], marker: path.join(marker, 'below') }).run;
        assert.equal(run.outcome, 'pass');
    });

    test('builds one variant in the program that it shares, and builds nothing else', async () => {
        const layer = faultLayer({ faults: [{ name: 'ignored_last_voter', only: 'void local_scan' }] });
        const only = { only_check: VOTE, only_variant: 'any-7' };
        const shared = await start(layer.env, { checks: [OTHER_CHEAP_CHECK, VOTE, SCAN, CHEAP_CHECK], ...only }).run;
        const [{ check, variant, outcome }, ...others] = shared.results;
        assert.deepEqual([check, variant, outcome, others], [VOTE, 'any-7', 'fail', []]);
        assert.equal(layer.notes().filter((note) => note === 'built').length, 1);
        const alone = await start(layer.env, { checks: [VOTE], ...only }).run;
        assert.deepEqual(alone.results[0].passed_variants, ['any-7']);
    });

    test('skips a variant that does not exist', async () => {
        const request = { checks: BOTH, only_check: CHEAP_CHECK, only_variant: 'absent' };
        const run = await start(poclEnvironment(), request).run;
        assertVerdict(run.results[0], 'skip', null, /no such variant/);
    });

    test('runs a singled-out check that is known to crash, but not one that it is told to avoid', async () => {
        const { env } = faultLayer({ faults: ['crash'] });
        const request = { checks: BOTH, only_check: CHEAP_CHECK, defects: knownDefect(CHEAP_CHECK, 'crash:launch') };
        assertVerdict((await start(env, request).run).results[0], 'crash', 'crash:launch');
        const avoid = [[CHEAP_CHECK, '*', 'quarantined']];
        assertVerdict((await start(env, { ...request, avoid }).run).results[0], 'skip', null, /quarantined/);
    });

    test('turns the optimiser off, which proves no defect fixed', async () => {
        const { env } = faultLayer({ faults: ['optimiser_bug'] });
        const request = { checks: [CHEAP_CHECK], defects: knownDefect(CHEAP_CHECK, 'error:clFinish:-5') };
        assert.equal((await start(env, request).run).outcome, 'fail');
        const run = await start(env, { ...request, unoptimised: true }).run;
        assert.deepEqual([run.outcome, run.results[0].evidence.fixed], ['pass', undefined]);
    });

    test('stops at the limit on timeouts', async () => {
        const layer = faultLayer({ faults: ['hang_opening'] });
        const run = await start(layer.env, { checks: BOTH, timeout_ns: 5e8, max_timeouts: 1 }).run;
        assertVerdict(run.results[0], 'timeout', 'timeout:open');
        assertVerdict(run.results[1], 'skip', null, /had 1 timeout in this run/);
    });

    test('reports a known defect as fixed, unless a variant still has it', async () => {
        const defects = knownDefect(VOTE, 'error:clEnqueueNDRangeKernel:-5');
        const flags = ['--devices', 'all', '--check', VOTE, '--known-defects', defects];
        const { stdout } = await execute(gpuvet, ['run', ...flags]);
        assert.match(stdout, /known defect planted is fixed/);
        const { env } = faultLayer({ faults: [{ name: 'refused_launch', once: true }] });
        const [result] = (await start(env, { checks: [VOTE], defects }).run).results;
        assert.deepEqual([result.known.id, result.evidence.fixed], ['planted', undefined]);
        assert.ok(result.passed_variants.length > 0);
    });
});

test('a hunt that is after some compute units passes only if it reaches them all', async () => {
    const { env } = faultLayer({ devices: [{ computeUnits: 8 }], faults: [{ name: 'numbered_units', count: 6 }] });
    const hunt = (/** @type {number[]} */ units) => start(env, { profile: 'hunt', checks: ['unit.registers'], units }).run;
    assert.equal((await hunt([5])).results[0].outcome, 'pass');
    const [missed] = (await hunt([5, 7])).results;
    assert.deepEqual([missed.outcome, missed.message], ['skip', 'no work-group is known to have run on unit 7']);
});
