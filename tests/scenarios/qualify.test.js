/** `gpuvet qualify`, by itself and through the daemon. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { fakeCard } from './support/card.js';
import { eventually, startDaemon } from './support/daemon.js';
import { fakeKernelLog, xid } from './support/kernel_log.js';
import { CHEAP_CHECK, OTHER_CHEAP_CHECK, execute, gpuvet, temporaryFolder } from './support/programs.js';

/** @import { Daemon } from './support/daemon.js' */
/** @import { Environment } from './support/programs.js' */

const TWINS = [{ name: 'Twin <b>' }, { name: 'Twin <b>' }];
const CHEAP = ['--check', CHEAP_CHECK];
/** The step links lasts a tenth of the duration. */
const ENDLESS = ['--check', 'throughput.transfer', '--duration', '1h'];

/** @param {Environment} env @param {string[]} flags */
function start(env, flags) {
    const folder = temporaryFolder();
    const child = spawn(gpuvet, ['qualify', '--config', '/dev/null', '--output', folder, ...flags], { env });
    const said = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (said[name] += text));
    const ended = once(child, 'close').then(([status, signal]) => {
        const [page, file] = fs.readdirSync(folder).sort().map((name) => `${folder}/${name}`);
        const record = file && JSON.parse(fs.readFileSync(file, 'utf8'));
        return { status, signal, ...said, file, record, page: page && fs.readFileSync(page, 'utf8') };
    });
    return { child, ended, reaches: (/** @type {string} */ step) => eventually(() => said.stderr.includes(`  ${step}\n`), () => said.stderr) };
}

/** @param {Environment} env @param {...string} flags */
const alone = (env, ...flags) => start(env, ['--local', ...flags]).ended;
/** @param {Daemon} daemon */
const flagsFor = (daemon) => ['--url', daemon.url, '--token-file', `${daemon.stateDir}/token`];
/** @param {Daemon} daemon @param {...string} flags */
const through = (daemon, ...flags) => start({}, [...flagsFor(daemon), ...flags]).ended;
/** @param {any} record @returns {string[]} */
const verdicts = (record) => record.cards.map(({ passed, action }) => (passed ? 'passed' : action));

test('every step runs on all cards, and the record says what was covered', async () => {
    const [gpus, log] = [fakeCard({ devices: TWINS.map((twin) => ({ ...twin, computeUnits: 8, memory: 2 ** 28 })), faults: [{ name: 'numbered_units', count: 8 }] }), fakeKernelLog()];
    gpus.set({ serial: '"><i>' });
    log.add(xid(48));
    // The twins share the host's cores, so speeds are left to another test.
    const flags = ['--check', 'memory.random,unit.int32', '--duration', '1s', '--note', '<script>'];
    const { status, stdout, stderr, record, page } = await alone({ ...gpus.env, ...log.env }, ...flags);
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /2 of 2 cards passed the checks that were chosen.*\n\npassed +Twin <b> \(.*0000:01:00\.0\), serial "><i>\npassed .*02:00\.0\).*\n$/);
    assert.deepEqual(stderr.match(/\w+$/gm), ['quick', 'memory', 'hunt']);
    const [{ covered, runs, before, after, timeline, log: lines }, other] = record.cards;
    assert.deepEqual([covered.passed, covered.units_reached, before.power_w, after.power_w, timeline[0].temperature_c], [4, 8, 70, 70, 41]);
    assert.ok(covered.memory_mib > 0 && covered.operations > 0);
    assert.deepEqual(runs.map(({ seed }) => seed), other.runs.map(({ seed }) => seed));
    assert.deepEqual([lines.map(({ variant, earlier }) => [variant, earlier]), other.log], [[['48', true]], []]);
    assert.equal(page.match(/<polyline class="c[01]" points="[\d., ]+"/g)?.length, 8);
    assert.doesNotMatch(page, /<(script|b|i)>|https?:|src=/);
    assert.match(page, /&#60;script&#62;/);
});

test('a card with one compute unit passes, with a remark that it was not hunted', async () => {
    const env = { ...fakeCard({ devices: [{ computeUnits: 1 }] }).env, ...fakeKernelLog().env };
    const { status, stdout } = await alone(env, '--check', 'unit.int32,indexing.ids', '--duration', '10ms');
    assert.deepEqual([status, /one compute unit/.test(stdout)], [0, true]);
});

test('a unit that the hunt misses is not counted, though quick has reached it', async () => {
    const faults = [{ name: 'numbered_units', count: 6, only: '#define HEATS_WITH_MATRICES' }, { name: 'numbered_units', count: 8 }];
    const gpu = fakeCard({ devices: [{ computeUnits: 8 }], faults });
    const { record, stdout } = await alone({ ...gpu.env, ...fakeKernelLog().env }, '--check', 'unit.int32', '--duration', '10ms');
    assert.equal(record.cards[0].covered.units_reached, 6);
    assert.match(stdout, /only 6 of the 8/);
});

test("a wrong answer is the card's if a like card passes or a unit is named, and the driver's if both fail alike", async () => {
    const wrong = { name: 'flipped_bit', only: 'local_exchange' };
    const rare = [{ name: 'numbered_units', count: 8 }, { name: 'rare_on_unit', unit: 5, rarity: 8, bit: 9 }];
    for (const [devices, faults, check, expected, words] of [
        [TWINS, [{ ...wrong, device: 1 }], CHEAP_CHECK, ['passed', 'replace'], /wrong answer in barrier.*a like card passes/],
        [TWINS, [wrong], CHEAP_CHECK, ['report_driver_bug', 'report_driver_bug'], /fails in the same way/],
        [[{}], [wrong], CHEAP_CHECK, ['reset'], /the card or the driver/],
        [[{ computeUnits: 8 }], rare, 'unit.int32', ['replace'], /on compute unit 5:/],
    ]) {
        const { status, stdout, record } = await alone(fakeCard({ devices, faults }).env, '--check', check, '--duration', '10ms');
        assert.deepEqual([status, record.state, verdicts(record)], [1, 'failed', expected]);
        assert.match(stdout, words);
    }
});

test('a card that is busy, hot, beyond repair or absent does not pass', async () => {
    const gpus = fakeCard({ devices: [{}, {}, {}] });
    gpus.set({ processes: 1 }, 0);
    const busy = await alone(gpus.env, ...CHEAP);
    assert.deepEqual([busy.status, busy.record.state, verdicts(busy.record)], [3, 'incomplete', ['wait', 'passed', 'passed']]);
    gpus.set({ processes: 0, temperatureC: 99 }, 0);
    gpus.set({ remappedRows: 8, remapFailed: true }, 2);
    const bad = await alone(gpus.env, ...CHEAP);
    assert.deepEqual([bad.status, verdicts(bad.record)], [1, ['check_cooling', 'passed', 'replace']]);

    const config = `${temporaryFolder()}/gpuvet.ini`;
    fs.writeFileSync(config, '[tests]\nexpected_gpus = 2\n');
    const few = await alone(fakeCard().env, ...CHEAP, '--config', config);
    assert.deepEqual([few.status, verdicts(few.record)], [1, ['passed']]);
    assert.match(few.stdout, /1 of 2 expected GPUs is missing/);
});

test('an interrupted one never passes, and a fault that is logged meanwhile fails its card', async () => {
    const [gpus, log] = [fakeCard({ devices: [{}, {}] }), fakeKernelLog()];
    const { child, ended, reaches } = start({ ...gpus.env, ...log.env }, ['--local', ...ENDLESS]);
    await reaches('quick');
    log.add(xid(79, undefined, 2));
    await reaches('links');
    child.kill('SIGINT');
    const { signal, record } = await ended;
    assert.deepEqual([signal, verdicts(record)], ['SIGINT', ['wait', 'reboot']]);
});

test('an earlier line fails a card if only a reboot or a repair mends it, and a doubtful one fails it meanwhile', async () => {
    const [gpus, log] = [fakeCard({ devices: [{}, {}, {}] }), fakeKernelLog()];
    log.add(xid(54), xid(119, undefined, 2), xid(109, undefined, 2));
    // The hunt keeps the qualification going until the next line is in the log.
    const { ended, reaches } = start({ ...gpus.env, ...log.env }, ['--local', '--check', 'unit.int32', '--duration', '4s']);
    await reaches('quick');
    log.add(xid(109, undefined, 3));
    assert.deepEqual(verdicts((await ended).record), ['reseat', 'passed', 'wait']);
});

test('cards also transfer one at a time, and an idle link is not judged after a crash', async (t) => {
    const gpus = fakeCard({ devices: [{}, {}] });
    const daemon = await startDaemon(t, { env: gpus.env });
    await daemon.statusWhen(({ state }) => state === 'ok');
    const { record } = await through(daemon, '--check', 'throughput.transfer', '--duration', '10ms');
    const [, , begun, next] = record.steps;
    const together = record.cards.reduce((sum, { runs }) => sum + runs.find(({ step }) => step === 'alone').wall_ns, 0);
    assert.ok(begun.name === 'alone' && together / 1e6 <= next.ms - begun.ms + 1, JSON.stringify(record.steps));

    gpus.set({ pcieGeneration: 1 });
    gpus.change({ faults: ['crash'] });
    const run = await daemon.runNow({ devices: '0000:01:00.0' });
    assert.deepEqual([run.outcome, run.sensors.pcie_generation], ['crash', undefined]);
});

test('a card that the settings leave out is not tested, and not passed over if it is named', async (t) => {
    const { env } = fakeCard({ devices: [{}, {}] });
    const config = `${temporaryFolder()}/gpuvet.ini`;
    fs.writeFileSync(config, '[tests]\ndevices = gpu, !01:00.0\n');
    assert.deepEqual((await alone(env, ...CHEAP, '--config', config)).record.cards.map(({ device }) => device.pci), ['0000:02:00.0']);
    const daemon = await startDaemon(t, { env, args: ['--devices', '!01:00.0'] });
    await daemon.statusWhen(({ state }) => state === 'ok');
    const { status, stderr } = await through(daemon, ...CHEAP, '--devices', '01:00.0,02:00.0');
    assert.match(stderr, /leaves out '01:00.0'/);
    assert.equal(status, 2);
});

test("speeds are held to a sibling's, and to a good node's", async () => {
    const flags = ['--check', 'throughput.fp32'];
    const gpus = fakeCard({ devices: TWINS, faults: ['steady'] });
    const good = await alone(gpus.env, ...flags);
    assert.deepEqual(verdicts(good.record), ['passed', 'passed']);
    assert.equal((await alone(gpus.env, ...flags, '--against', good.file)).status, 0);

    gpus.change({ faults: ['steady', { name: 'slow', factor: 1.2 }] });
    const both = await alone(gpus.env, ...flags, '--against', good.file);
    assert.deepEqual(verdicts(both.record), ['check_cooling', 'check_cooling']);
    assert.match(both.stdout, /83% of the good node's/);
    gpus.change({ faults: ['steady', { name: 'slow', factor: 2, device: 1 }] });
    assert.deepEqual(verdicts((await alone(gpus.env, ...flags)).record), ['passed', 'check_cooling']);

    const one = await alone(fakeCard({ devices: [TWINS[0]], faults: ['steady'] }).env, ...flags, '--against', good.file);
    assert.deepEqual([one.status, one.record.reason.split(';')[0]], [1, '1 of 2 expected GPUs is missing']);
    const quoted = `${temporaryFolder()}/quoted.json`;
    fs.writeFileSync(quoted, fs.readFileSync(good.file, 'utf8').replace(/("value": ?)([\d.e+]+)/, '$1"$2"'));
    for (const [file, words] of [[good.file, /has no Fake Card 0/], [quoted, /a positive number/], [both.file, /did not pass/], ['/dev/null', /it is empty/]]) {
        const { status, stderr } = await alone(fakeCard().env, ...flags, '--against', file);
        assert.match(stderr, words);
        assert.equal(status, 2);
    }
});

test('it tests this machine only if no daemon was named and none is running', async (t) => {
    const daemon = await startDaemon(t, { env: fakeCard().env });
    await daemon.statusWhen(({ state }) => state === 'ok');
    const config = `${temporaryFolder()}/gpuvet.ini`;
    fs.writeFileSync(config, `[server]\nlisten = ${new URL(daemon.url).host}\n[storage]\nstate_dir = ${daemon.stateDir}\n`);
    const qualify = (/** @type {string[]} */ ...flags) => start(fakeCard().env, ['--config', config, ...CHEAP, ...flags]).ended;
    assert.equal((await qualify()).record.id, 1);
    await daemon.stop();
    assert.equal((await qualify()).record.id, null);
    const named = await qualify('--url', daemon.url);
    assert.deepEqual([named.status, named.record], [3, undefined]);
    assert.equal((await execute(gpuvet, ['qualify', '--local', '--output', temporaryFolder(), '--check', 'fuzz'])).status, 2);
});

test('with a note the daemon closes what was put to the test, and no more', async (t) => {
    const gpus = fakeCard({ devices: TWINS });
    const daemon = await startDaemon(t, { env: gpus.env, checks: [CHEAP_CHECK, OTHER_CHEAP_CHECK] });
    await daemon.statusWhen(({ state }) => state === 'ok');
    gpus.change({ faults: [{ name: 'flipped_bit', only: 'local_exchange', device: 1 }] });
    const failed = await through(daemon, ...CHEAP, '--note', 'reseated');
    assert.deepEqual([failed.status, failed.record.open_incidents], [1, [1]]);
    gpus.change({ faults: [] });
    for (const flags of [CHEAP, ['--check', OTHER_CHEAP_CHECK, '--note', 'reseated']]) {
        const { status, stdout } = await through(daemon, ...flags);
        assert.deepEqual([status, (await daemon.get('status')).health.severity], [0, 'critical']);
        assert.match(stdout, /Incidents that stay open.*: 1$/m);
    }
    const { record, page } = await through(daemon, ...CHEAP, '--note', 'new riser');
    assert.deepEqual([record.closed_incidents, record.open_incidents], [[1], []]);
    await daemon.statusWhen(({ state }) => state === 'ok');
    const { closed } = await daemon.get('incidents/1');
    assert.deepEqual([closed.how, closed.note], ['qualified', 'new riser']);
    assert.equal((await daemon.request('/api/v1/qualifications/4/report.html')).body, page);
    assert.equal((await daemon.get(`runs/${record.cards[0].runs[0].id}`)).cause, 'qualification');
    assert.deepEqual((await daemon.get('qualifications')).qualifications.map(({ state }) => state), ['passed', 'passed', 'passed', 'failed']);
});

test('it waits for a daemon that has just started', async (t) => {
    const daemon = await startDaemon(t, { env: fakeCard({ faults: ['hang_listing'] }).env, args: ['--driver-timeout', '3s'] });
    const { stderr } = await through(daemon, ...CHEAP);
    assert.match(stderr, /the daemon has no such device to test/);
});

test('a link that is narrower than it has been fails', async (t) => {
    const gpu = fakeCard();
    const daemon = await startDaemon(t, { env: gpu.env });
    await daemon.statusWhen(({ state }) => state === 'ok');
    gpu.set({ pcieWidth: 8 });
    const { status, stdout } = await through(daemon, '--check', 'throughput.transfer', '--duration', '10ms');
    assert.match(stdout, /is x8 of generation 4, and should be x16[^]*^reseat /m);
    assert.equal(status, 1);
});

test("a signal, a hold or the daemon's end leaves it incomplete, and the rig's health is unknown meanwhile", async (t) => {
    const { env } = fakeCard();
    const daemon = await startDaemon(t, { env });
    await daemon.statusWhen(({ state }) => state === 'ok');
    const begin = async () => {
        const started = start({}, [...flagsFor(daemon), ...ENDLESS]);
        await started.reaches('links');
        return started;
    };
    const first = await begin();
    assert.equal((await daemon.get('status')).health.severity, 'unknown');
    assert.match((await through(daemon)).stderr, /qualification 1 is under way/);
    first.child.kill('SIGINT');
    assert.equal((await first.ended).record.state, 'incomplete');

    const second = await begin();
    await daemon.command('pause', { hold: 'job', devices: 'all' });
    const paused = await second.ended;
    assert.deepEqual([paused.status, paused.record.reason.split(';')[0]], [3, "paused by the hold 'job'"]);
    assert.deepEqual((await through(daemon)).status, 3);
    await daemon.command('resume', { hold: 'job' });

    // Without the token the command cannot stop it, and must not wait for its end.
    const token = `${temporaryFolder()}/token`;
    fs.copyFileSync(`${daemon.stateDir}/token`, token);
    const third = start({}, ['--url', daemon.url, '--token-file', token, ...ENDLESS]);
    await third.reaches('links');
    fs.rmSync(token);
    third.child.kill('SIGINT');
    assert.equal((await third.ended).signal, 'SIGINT');
    await daemon.command('qualifications', { stop: true }, 202);
    await daemon.statusWhen(({ qualification }) => qualification.state !== 'running');

    const fourth = await begin();
    await daemon.stop();
    assert.equal((await fourth.ended).status, 3);
    const again = await startDaemon(t, { env, stateDir: daemon.stateDir });
    await again.statusWhen(({ health }) => health.severity === 'ok');
    assert.match((await eventually(async () => (await again.get('qualifications')).qualifications.find(({ id, state }) => id === 4 && state === 'incomplete'))).reason, /stopped/);
});
