/** A state directory that release 0.1.0 wrote opens whole. Never edit tests/fixtures/state-3 to make this pass. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { fakeCard } from './support/card.js';
import { movableClock } from './support/clock.js';
import { eventually, startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, OTHER_CHEAP_CHECK, sourceDir, temporaryFolder } from './support/programs.js';

const fixture = path.join(sourceDir, 'tests/fixtures/state-3');
const { at, args, answers } = JSON.parse(fs.readFileSync(`${fixture}/answers.json`, 'utf8'));

/** @returns {string} a copy of the state directory */
function releasedState() {
    const stateDir = temporaryFolder();
    for (const name of ['findings', 'known-defects.d']) fs.cpSync(`${fixture}/${name}`, `${stateDir}/${name}`, { recursive: true });
    execFileSync('sqlite3', [`${stateDir}/gpuvet.db`], { input: fs.readFileSync(`${fixture}/gpuvet.sql`) });
    return stateDir;
}

/**
 * Starts a daemon with the cards and the time of day that the release had.
 * @param {import('node:test').TestContext} t
 * @param {string} stateDir
 */
async function reopen(t, stateDir) {
    const gpus = fakeCard({ devices: [{}, {}, {}, {}].map(() => ({ name: 'Twin', driver: '2.0' })) });
    const clock = movableClock(gpus.env);
    clock.advance(Math.ceil((Date.parse(at) - Date.now()) / 1000));
    return { gpus, daemon: await startDaemon(t, { env: clock.env, stateDir, args, checks: [OTHER_CHEAP_CHECK, CHEAP_CHECK] }) };
}

/**
 * A later release may add members, but must keep each that was there.
 * @param {any} actual
 * @param {any} released
 * @param {string} where
 * @param {RegExp} changing matches the places that are not compared
 */
function assertKeeps(actual, released, where, changing) {
    if (changing.test(where)) return;
    if (released === null || typeof released !== 'object') return assert.equal(actual, released, where);
    if (Array.isArray(released)) assert.equal(actual?.length, released.length, `the length of ${where}`);
    for (const key of Object.keys(released)) assertKeeps(actual?.[key], released[key], `${where}.${key}`, changing);
}

test('every answer of the release is given again', async (t) => {
    const { devices, holds } = answers.status;
    for (const member of ['incidents', 'baselines', 'quarantines', 'findings'])
        assert.ok(devices.some((/** @type {any} */ each) => each[member].length > 0), `the fixture has ${member}`);
    assert.equal(holds.length, 2);

    const { daemon } = await reopen(t, releasedState());
    // The failing notification command is tried again at each start. Open incidents are judged afresh.
    const judged = /^status\.(reason|health\.summary|devices\.\d\.(reason|incidents|incident_count))$|^incidents\/[3-7]$/;
    const changing = new RegExp(`^status\\.(now|host|version|problems|daemon\\.failing_notifiers)$|^results.*\\.host$|${judged.source}`);
    for (const [route, released] of Object.entries(answers)) {
        const answer = await daemon.get(route);
        if (route === 'status') answer.devices = devices.map(({ id }) => answer.devices.find((each) => each.id === id));
        // The count of ECC errors that was stored now gives a notice too.
        for (const device of route === 'status' ? answer.devices : []) device.notices = device.notices.filter((text) => !/ECC/.test(text));
        assertKeeps(answer, released, route, changing);
    }
    assert.equal((await daemon.request('/api/v1/runs/1')).status, 404, 'only its day is left');
});

test("open incidents carry over, and a card's two become one", async (t) => {
    const { daemon: first } = await reopen(t, releasedState());
    const merged = await eventually(async () => (await first.get('incidents/5')).closed);
    assert.deepEqual([merged.how, merged.into], ['merged', 4]);
    // Open incidents are answered from memory, so only a second start shows what was stored.
    await first.stop();
    const { daemon } = await reopen(t, first.stateDir);
    for (const [id, ...joined] of [[3], [4, 5], [7]]) {
        const released = [id, ...joined].map((each) => answers[`incidents/${each}`]);
        const incident = await daemon.get(`incidents/${id}`);
        assertKeeps(incident, released[0], 'incident', /\.(count|last_fault|faults|cause|passed_before|diagnosis\.step)$/);
        assert.equal(incident.cause.kind, released[0].cause?.kind ?? 'unknown');
        assert.deepEqual(incident.symptoms.map(({ check, count }) => [check, count]), released.map(({ check, count }) => [check, count]));
        assert.deepEqual(incident.faults.map(({ run }) => run).sort(), released.flatMap(({ faults }) => faults.map(({ run }) => run)).sort());
    }
    const { devices } = await daemon.get('status');
    assert.deepEqual(devices.map(({ incidents }) => incidents.map(({ id }) => id)).sort(), [[], [3], [4], [7]]);
});

test('what no answer shows is still there when the daemon has stored its state again', async (t) => {
    const stateDir = releasedState();
    /** @returns {Record<string, any>} */
    const stored = () => {
        const query = "SELECT json_group_object(device, json(json)) FROM (SELECT device, json FROM memories UNION SELECT 'rig', json FROM settings)";
        return JSON.parse(execFileSync('sqlite3', [`${stateDir}/gpuvet.db`, query], { encoding: 'utf8' }));
    };
    const released = stored();
    const { gpus, daemon } = await reopen(t, stateDir);
    // Each device's state is stored as its hold ends. No driver answers meanwhile, so no run changes anything.
    gpus.change({ faults: ['hang_listing'] });
    for (const hold of ['job-7', 'upgrade']) await daemon.command('resume', { hold });
    await daemon.stop();
    const rewritten = stored();
    for (const { id } of answers.status.devices) assert.equal(rewritten[id].excused_since, null, `${id} was stored again`);
    const { told } = rewritten.rig.outbox;
    for (const id of Object.keys(told)) told[id] = told[id].state;
    for (const [id, { counters }] of Object.entries(rewritten))
        if (released[id]?.has_ecc) Object.assign(rewritten[id], { has_ecc: true, ecc_uncorrected: counters.last.ecc_uncorrected });
    // Format 3 listed passes without their card or driver, so the list is learnt anew.
    assertKeeps(rewritten, released, 'state', /\.excused(_since)?$|^state\.rig\.(holds|passes)$|\.command\.(failures|refusals)$/);
});

test("the accepted fault is still known, the quarantine holds, and the finding's kernel runs", async (t) => {
    const { gpus, daemon } = await reopen(t, releasedState());
    gpus.change({ faults: [{ name: 'crash', only: 'local_exchange' }, { name: 'crash', only: 'generated' }] });
    for (const hold of ['job-7', 'upgrade']) await daemon.command('resume', { hold });
    const [newest] = answers['runs?limit=1000'].runs;
    const quarantined = await daemon.statusWhen((status) => status.devices.every((/** @type {any} */ each) => each.last_run.id > newest.id))
        .then(({ devices }) => devices.find((/** @type {any} */ each) => each.quarantines.length > 0));
    const { results: [skipped, known] } = await daemon.get(`runs/${quarantined.last_run.id}`);
    assert.match(skipped.message, /^quarantined/);
    assert.match(known.known.note, /Reported to the vendor/);

    const [finding] = answers.status.devices.flatMap((/** @type {any} */ each) => each.findings);
    await daemon.command(`results/${finding.result}/replay`, {}, 202);
    await daemon.statusWhen((status) => status.devices.some((/** @type {any} */ each) => each.findings[0]?.count > finding.count));
});
