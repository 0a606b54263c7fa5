/** A stored result: its route, its report, its replay; and exports. What the files hold is tested with the reproducers. */
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { card, eventually, launchDaemon, startDaemon } from './support/daemon.js';
import {
    CHEAP_CHECK, OTHER_CHEAP_CHECK, driversEnvironment, execute, faultLayer, gpuvet, poclEnvironment, sourceDir, temporaryFolder,
} from './support/programs.js';

/** @import { Daemon } from './support/daemon.js' */

/** @param {Daemon} daemon @param {string} command @param {...(string | number)} args */
function cli(daemon, command, ...args) {
    const env = { GPUVET_URL: daemon.url, GPUVET_TOKEN_FILE: path.join(daemon.stateDir, 'token') };
    return execute(gpuvet, [command, '--config', '/dev/null', ...args.map(String)], env);
}

/** @param {import('./support/programs.js').Finished} finished @param {number} status @param {RegExp} line */
function assertComplaint(finished, status, line) {
    assert.match(finished.stderr, line);
    assert.deepEqual([finished.status, finished.stdout], [status, '']);
}

describe('a wrong answer on one card of two', () => {
    const devices = [card(1), card(2)];
    const faults = [{ name: 'flipped_bit', device: 1, only: 'local_exchange' }];
    const layer = faultLayer({ devices }, { ...poclEnvironment(), GPUVET_SHRINK: '0' });
    /** @type {Daemon} */
    let daemon;
    /** @type {any} */
    let good, bad, incident;

    before(async () => {
        daemon = await launchDaemon({ env: layer.env, checks: [CHEAP_CHECK, OTHER_CHEAP_CHECK] });
        await daemon.statusWhen((status) => status.state === 'ok');
        good = await daemon.get(`runs/${(await daemon.deviceWhen(() => true, 'Card 2')).last_run.id}`);
        layer.change({ devices, faults });
        const run = await daemon.runNow({ devices: 'Card 2' });
        [incident] = (await daemon.deviceWhen((device) => device.incidents[0]?.cause)).incidents;
        // The status has the cause a moment before the database does.
        await eventually(async () => (bad = await daemon.get(`results/${run.results[1].id}`)).cause);
    });
    after(() => daemon.stop());

    it('is served with its case, cause and history', async () => {
        const { results: [, { evidence: listed }] } = await daemon.get(`runs/${bad.run.id}`);
        const { case: stored, ...evidence } = bad.evidence;
        assert.deepEqual(evidence, listed);
        assert.match(stored.source, /local_exchange/);
        assert.deepEqual(
            [bad.host, bad.run.device.uuid, bad.incident, bad.cause, bad.reruns, bad.reproducer, bad.case_from],
            [os.hostname(), card(2).uuid, incident.id, incident.cause, { failed: 5, total: 5 }, true, null],
        );
        const { driver } = good.device;
        assert.deepEqual(bad.history, {
            first_bad: { run: bad.run.id, result: bad.id, at: bad.run.finished, driver },
            last_good: { run: good.id, result: good.results[1].id, at: good.finished, driver },
            ...{ faults: 1, runs: 1 },
        });
        for (const { result } of (await daemon.get(`incidents/${incident.id}`)).faults)
            assert.equal((await daemon.get(`results/${result}`)).reproducer, true);
    });

    it('has its number in the history', async () => {
        assert.match((await cli(daemon, 'history', bad.run.id)).stdout, new RegExp(`^ *${bad.id} +fail +${CHEAP_CHECK} `, 'm'));
        const faultRow = new RegExp(`^ *${bad.run.id} +${bad.id} .*${bad.run.seed}`, 'm');
        assert.match((await cli(daemon, 'history', '--incident', incident.id)).stdout, faultRow);
    });

    it('is reported into a folder, whose files are never lost', async () => {
        const folder = path.join(temporaryFolder(), 'new/folder');
        const [report, reproducer] = ['report.md', 'reproducer.c'].map((name) => path.join(folder, name));
        const written = await cli(daemon, 'report', bad.id, '--output', folder);
        assert.deepEqual([written.status, written.stdout, written.stderr], [0, `${report}\n${reproducer}\n`, '']);
        const download = await daemon.request(`/api/v1/results/${bad.id}/reproducer.c`);
        assert.equal(download.headers['content-disposition'], 'attachment; filename="reproducer.c"');
        assert.equal(fs.readFileSync(reproducer, 'utf8'), download.body);

        assertComplaint(await cli(daemon, 'report', bad.id, '--output', folder, '--anonymous'), 2, /report.md exists/);
        assert.ok(fs.readFileSync(report, 'utf8').includes(card(2).uuid));
        assert.equal((await cli(daemon, 'report', bad.id, '--output', folder, '--anonymous', '--force')).status, 0);
        assert.ok(!fs.readFileSync(report, 'utf8').includes(card(2).uuid));
        assert.equal((await daemon.request(`/api/v1/results/${bad.id}/report.md?anonymous`)).body, fs.readFileSync(report, 'utf8'));

        assertComplaint(await cli(daemon, 'report', bad.id, '--output', `${report}/below`), 3, /cannot write to the folder/);
        assertComplaint(await cli(daemon, 'report', good.results[0].id), 1, /is no fault: its outcome is pass/);
        assertComplaint(await cli(daemon, 'report', 99999), 1, /no result with that id/);
        assertComplaint(await cli(daemon, 'report'), 2, /name the result/);
    });

    it('is replayed on its own card and on the other, without becoming their last run', async () => {
        const lastRuns = async () => (await daemon.get('status')).devices.map((device) => device.last_run.id);
        const earlier = await lastRuns();
        const again = await cli(daemon, 'replay', bad.id);
        assert.match(again.stdout, new RegExp(`^The fault showed again on ${bad.run.device.id} .*\n +fail: `, 'm'));
        assert.equal(again.status, 1);
        const elsewhere = await cli(daemon, 'replay', bad.id, '--devices', 'Card 1');
        assert.match(elsewhere.stdout, /^The fault did not show on .*Card 1/m);
        assert.equal(elsewhere.status, 0);

        const { result, replays } = JSON.parse((await cli(daemon, 'replay', bad.id, '--devices', 'all', '--json')).stdout);
        assert.deepEqual([result, ...replays.map(({ verdict }) => verdict).sort()], [bad.id, 'passed', 'same_fault']);
        const { run } = replays.find(({ verdict }) => verdict === 'same_fault');
        assert.deepEqual(
            [run.seed, run.replayed, ...run.results.map((each) => [each.check, each.variant, each.evidence.mismatch_hash])],
            [bad.run.seed, bad.id, [CHEAP_CHECK, bad.variant, bad.evidence.mismatch_hash]],
        );
        assert.deepEqual(await lastRuns(), earlier);
    });

    it('is built with the checks of its own run, whatever is configured', async () => {
        const { results: [alone] } = await daemon.runNow({ devices: 'Card 1', checks: CHEAP_CHECK });
        // A replay that is queued under the hold starts first, so no other run hangs in its place.
        await daemon.command('pause', {});
        layer.change({ devices, faults: ['hang'] });
        /** @param {number} pid @returns {string} empty if the worker has ended */
        const requestOf = (pid) => spawnSync('cat', [`/proc/${pid}/fd/0`], { encoding: 'utf8' }).stdout;
        for (const [{ id }, checks] of [[alone, [CHEAP_CHECK]], [bad, [OTHER_CHEAP_CHECK, CHEAP_CHECK]]]) {
            await daemon.command(`results/${id}/replay`, {}, 202);
            await daemon.command('resume', {});
            const request = JSON.parse(await eventually(() => daemon.workers().map(requestOf).find((text) => text.includes('only_check'))));
            assert.deepEqual([request.checks, request.only_check], [checks, CHEAP_CHECK]);
            await daemon.command('pause', {});
        }
        layer.change({ devices });
        await daemon.command('resume', {});
    });

    it('is told from another fault, and from a replay that never came', async () => {
        layer.change({ devices, faults: [{ name: 'crash', device: 1, only: 'local_exchange' }] });
        const other = await cli(daemon, 'replay', bad.id);
        assert.match(other.stdout, /^Another fault showed .*\n +crash: /m);
        assert.equal(other.status, 1);
        layer.change({ devices });
        assertComplaint(await cli(daemon, 'replay', 99999), 3, /no result with that id/);
        assertComplaint(await cli(daemon, 'replay', bad.id, '--devices', 'nothing'), 3, /selects no device/);
        await daemon.command('pause', {});
        const waited = await cli(daemon, 'replay', bad.id, '--timeout', '1ms');
        assert.match(waited.stderr, /which is paused[^]*stopped waiting/);
        assert.equal(waited.status, 3);
    });

    it('keeps a hold that a second one of its name would cut down', async () => {
        await daemon.command('pause', { hold: 'job', devices: 'Card 1' });
        assertComplaint(await cli(daemon, 'pause', '--hold', 'job', '--devices', 'Card 2'), 1, /already pauses Card 1/);
        assert.equal((await daemon.command('pause', { hold: 'job', devices: 'Card 1, Card 2' })).hold.devices, 'Card 1,Card 2');
    });

    it('is exported for the devices, checks and times that are named', async () => {
        const flags = ['--format', 'JSON', '--devices', 'Card 2', '--check', 'barrier', '--from', '1h'];
        const { days, results } = JSON.parse((await cli(daemon, 'export', ...flags)).stdout);
        assert.deepEqual([days, ...new Set(results.map((each) => `${each.device} ${each.check}`))], [[], `${bad.run.device.id} ${CHEAP_CHECK}`]);
        assert.deepEqual(results.slice(0, 2).map((each) => [each.result, each.outcome]), [[good.results[1].id, 'pass'], [bad.id, 'fail']]);
        assert.match((await cli(daemon, 'export', '--to', '2001-01-01')).stdout, /^kind,time,device,[\w,]+\r\n$/);
        assertComplaint(await cli(daemon, 'export', '--from', '400d'), 2, /--from: .*'400d' is out of range.*or a day/);
        assertComplaint(await cli(daemon, 'export', '--check', 'barier'), 2, /no check matches 'barier'/);
        assertComplaint(await cli(daemon, 'export', '--devices', 'Card 3'), 2, /'Card 3' matches no device/);
        assertComplaint(await cli(daemon, 'export', '--devices', 'cpu'), 2, /selects no device/);
        assertComplaint(await cli(daemon, 'export', '--from', 'yesterday'), 2, /from must be a day or a time/);
        assertComplaint(await cli(daemon, 'export', '--from', '1h', '--to', '2h'), 2, /from is later than to/);
        assertComplaint(await cli(daemon, 'export', '--format', 'xml'), 2, /choose from: csv, json/);
    });
});

it("takes the command of a quarantine's notice for a check that quick lacks", async (t) => {
    const first = await startDaemon(t);
    const { id, driver } = await first.deviceWhen((device) => device.last_run);
    await first.command('pause', {});
    const checks = 'indexing.large_buffer';
    await first.command('runs', { checks }, 400);
    await first.stop();
    const quarantines = JSON.stringify([{ check: checks, driver, since: '2026-01-01T00:00:00Z' }]);
    const input = `UPDATE memories SET json = json_set(json, '$.quarantines', json('${quarantines}'))`;
    execFileSync('sqlite3', ['-bail', path.join(first.stateDir, 'gpuvet.db')], { input });
    const daemon = await startDaemon(t, { stateDir: first.stateDir });
    const { queued, profile } = await daemon.command('runs', { profile: 'quick', checks }, 202);
    assert.deepEqual([queued, profile], [[id], 'deep']);
});

describe('an export that is larger than any buffer', () => {
    const RUNS = 400;
    const env = driversEnvironment();

    /** @param {string} [damage] SQL @returns {string} a state directory with 40 MB of messages, on a forgotten device */
    function largeHistory(damage = '') {
        const stateDir = temporaryFolder();
        const input = `${fs.readFileSync(path.join(sourceDir, 'tests/fixtures/format-3.sql'))}
            DELETE FROM incidents;
            INSERT INTO texts VALUES (99, 0, 0, 100000, sqlar_compress(CAST(printf('%100000s', 'x') AS BLOB)));
            INSERT INTO runs SELECT value, 'acme-cpu0', 3, 'quick', '0x1', '0.1.0', value, strftime('%s'), 1, 'pass',
                1, 0, 0, 0, 0, 0, 0, 0, NULL, 0, 1, 'p' FROM generate_series(101, ${100 + RUNS});
            INSERT INTO results (run, check_name, outcome, values_checked, message_text)
                SELECT id, 'indexing.ids', 'pass', 1, 99 FROM runs WHERE id > 100; ${damage}`;
        execFileSync('sqlite3', ['-bail', path.join(stateDir, 'gpuvet.db')], { input });
        return stateDir;
    }

    /** @param {Daemon} daemon @returns {Promise<net.Socket>} that has its first bytes, and reads no more */
    async function stalledExport(daemon) {
        const socket = net.connect(Number(new URL(daemon.url).port), '127.0.0.1').on('error', () => {});
        socket.write('GET /api/v1/export.csv HTTP/1.1\r\nHost: rig\r\n\r\n');
        await once(socket, 'readable');
        return socket;
    }

    it('arrives whole; and readers that stall are few, block nothing and end with the daemon', async (t) => {
        const daemon = await startDaemon(t, { env, stateDir: largeHistory() });
        const { results } = await daemon.get('export.json?device=acme-cpu0');
        assert.deepEqual(results.map(({ run }) => run), Array.from({ length: RUNS }, (_, i) => 101 + i));

        const sockets = await Promise.all([1, 2, 3, 4].map(() => stalledExport(daemon)));
        const refused = await daemon.request('/api/v1/export.csv');
        assert.deepEqual([refused.status, refused.headers['retry-after']], [503, '10']);
        await daemon.get('runs?limit=1');
        sockets[0].destroy();
        await eventually(async () => (await daemon.request('/api/v1/export.csv?to=1999-01-01')).status === 200);
        await daemon.stop();
        sockets.forEach((socket) => socket.destroy());
    });

    it('waits for a reader that pauses for longer than an idle connection is kept', async (t) => {
        const daemon = await startDaemon(t, { env, stateDir: largeHistory() });
        const [response] = await once(http.get(`${daemon.url}api/v1/export.csv`, { agent: false }), 'response');
        // This one is opened after the export has stalled, so the idle limit would end the export first.
        await setTimeout(1000);
        await once(net.connect(Number(new URL(daemon.url).port), '127.0.0.1').resume(), 'close');
        await once(response.resume(), 'end');
        assert.ok(response.complete);
    });

    it("keeps to the runs of one outcome, as the list of runs does", async (t) => {
        const daemon = await startDaemon(t, { env, stateDir: largeHistory("UPDATE runs SET outcome = 'busy' WHERE id = 110;") });
        const { days, results } = await daemon.get('export.json?device=acme-cpu0&outcome=busy');
        assert.deepEqual([days, results.map(({ run }) => run)], [[], [110]]);
    });

    it('is not taken for whole if the database fails half-way', async (t) => {
        const stateDir = largeHistory("UPDATE results SET metrics = '{' WHERE run = 110;");
        const { status, stdout, stderr } = await cli(await startDaemon(t, { env, stateDir }), 'export');
        assert.match(stderr, /the output is incomplete/);
        assert.deepEqual([status, stdout.startsWith('kind,')], [3, true]);
    });
});
