/** Every route, against one daemon with a good card and a bad one, and one with a long history. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { card, launchDaemon, startDaemon } from './support/daemon.js';
import { buildDir, CHEAP_CHECK, driversEnvironment, faultLayer, sourceDir, temporaryFolder } from './support/programs.js';

const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/;

/**
 * @param {import('./support/daemon.js').Answer} answer
 * @param {number} status
 * @param {RegExp} message
 */
function assertError(answer, status, message) {
    assert.deepEqual([answer.status, answer.headers['content-type']], [status, 'application/json']);
    assert.match(JSON.parse(answer.body).error, message);
}

describe('a rig with a good card and a bad one', () => {
    /** @type {import('./support/daemon.js').Daemon} */
    let daemon;
    before(async () => {
        const faults = [{ name: 'flipped_bit', device: 1 }];
        daemon = await launchDaemon(faultLayer({ devices: [card(1), card(2)], faults }));
        await daemon.statusWhen(({ devices }) => devices[0]?.incidents[0]?.cause && devices[1].last_run);
        await daemon.statusWhen(({ devices }) => devices.every(({ activity }) => activity === 'idle'));
    });
    after(() => daemon.stop());

    it('gives the status, worst first', async () => {
        const { devices: [bad, good], now, version, reason, health, daemon: troubles, advice, command, ...rig } = await daemon.get('status');
        const drivers = [{ library: 'libpocl.so.2', state: 'ok', problem: null }];
        assert.deepEqual(rig, {
            ...{ state: 'failing', severity: 'critical', action: 'reset', host: os.hostname(), drivers, gpus: 2, expected_gpus: 0 },
            ...{ problems: [], holds: [], accepted: [], lost_records: null, qualification: null, starting: false },
        });
        assert.deepEqual([advice, command], [bad.advice, `echo 1 | sudo tee /sys/bus/pci/devices/${bad.pci}/reset`]);
        assert.deepEqual([health.severity, Object.values(troubles).some(Boolean)], ['critical', false]);
        assert.match(now, TIMESTAMP);
        assert.equal(reason, `1 of 2 devices is failing; ${bad.id} (${bad.pci}): ${bad.reason}`);

        const { id, driver, next_run: nextRun, last_run: lastRun, ...others } = good;
        const { last_seen: lastSeen, last_tested: lastTested, notices, families, card: identity, ...rest } = others;
        assert.deepEqual(rest, {
            ...card(1),
            ...{ state: 'ok', reason: '1 check passed', activity: 'idle', activity_reason: null, progress: null },
            ...{ incidents: [], incident_count: 0, quarantines: [], findings: [], baselines: [], next_deep: null },
            ...{ verified_operations: 0, sensors: {}, last_read: null, signs: [], sign_counts: { note: 0, program: 0, doubt: 0, fault: 0, reset: 0 }, action: 'none', advice: null, command: null },
            ...{ severity: 'ok', missing: false, queued: 0, figures: [], families_run: lastRun.id },
        });
        assert.deepEqual(families, { barrier: lastRun.counts });
        assert.ok(TIMESTAMP.test(lastSeen) && lastTested === lastRun.finished);
        assert.match(notices.join(), /use by other programs cannot be seen/);
        assert.ok(TIMESTAMP.test(nextRun) && nextRun > now);
        assert.deepEqual([lastRun.device, lastRun.version], [{ id, name: 'Card 1', driver, pci: good.pci, card: identity }, version]);
        const { runs } = await daemon.get(`runs?device=${id}`);
        assert.deepEqual(runs.filter((/** @type {any} */ run) => run.cause !== 'rerun'), [lastRun]);
    });

    it('gives a run with its results', async () => {
        const { runs: [listed] } = await daemon.get('runs?outcome=fail');
        const { results: [result], limits, ...run } = await daemon.get(`runs/${listed.id}`);
        assert.deepEqual(run, listed);
        assert.match(run.seed, /^0x[0-9a-f]{16}$/);
        assert.deepEqual([result.check, result.outcome, result.phase], [CHEAP_CHECK, 'fail', 'compare']);
        assert.ok(result.id > 0 && result.values_checked > 0 && result.wall_ns > 0 && limits.max_group_size > 0);
    });

    it("tells the rig's health from the daemon's", async () => {
        const health = await daemon.request('/api/v1/health');
        const { state, reason, severity, action, advice, command } = await daemon.get('status');
        assert.deepEqual([health.status, JSON.parse(health.body)], [503, { state, reason, severity, action, advice, command }]);
        assert.equal((await daemon.request('/healthz')).status, 200);
    });

    it('lists all checks, not only those that it runs', async () => {
        const { checks } = await daemon.get('checks');
        const cheap = checks.find((/** @type {any} */ check) => check.name === CHEAP_CHECK);
        assert.ok(checks.length > 1 && cheap.description && cheap.profiles.includes('quick'));
    });

    it('gives curl a table and a browser the dashboard with its files', async () => {
        const table = await daemon.request('/', { headers: { accept: '*/*' } });
        assert.deepEqual([table.headers['content-type'], table.headers.vary], ['text/plain; charset=utf-8', 'Accept']);
        assert.match(table.body, /Card 2[^]*Card 1/);
        const page = await daemon.request('/', { headers: { accept: 'text/html,*/*;q=0.8' } });
        assert.deepEqual([page.headers['content-type'], page.headers.vary], ['text/html; charset=utf-8', 'Accept']);

        /** @type {Record<string, string>} */
        const types = { '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };
        for (const link of page.body.match(/static\/[^"]+/g) ?? assert.fail(page.body)) {
            const file = await daemon.request(`/${link}`);
            assert.equal(file.headers['content-type']?.split(';')[0], types[path.extname(link)]);
            const made = path.join(buildDir, 'generated', path.basename(link));
            assert.equal(file.body, fs.readFileSync(link.includes('app.') ? made : path.join(sourceDir, 'web', link), 'utf8'));
        }
    });

    it('answers HEAD as GET without the body, and always with the protective headers', async () => {
        const routes = ['status', 'health', 'runs', 'runs/1', 'runs/99', 'checks'].map((route) => `/api/v1/${route}`);
        for (const route of [...routes, '/', '/healthz', '/static/app.js', '/nothing']) {
            const [got, head] = [await daemon.request(route), await daemon.request(route, { method: 'HEAD' })];
            assert.deepEqual([head.status, head.body], [got.status, '']);
            assert.equal(head.headers['content-type'], got.headers['content-type']);
            assert.equal(got.headers['x-content-type-options'], 'nosniff');
            assert.equal(got.headers['cache-control'], 'no-store');
            const policy = String(got.headers['content-security-policy']);
            assert.match(policy, /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
        }
    });

    it('gives 404 and 405 as JSON', async () => {
        for (const route of ['/api/v2/status', '/api/v1/status/', '/api/v1/runs/1/', '/%ff%0d%0a', '/static/', '/static/../gpuvet.db'])
            assertError(await daemon.request(route), 404, /nothing at|no file/);
        for (const id of ['99', '0', '-1', '1x', '', '99999999999999999999'])
            assertError(await daemon.request(`/api/v1/runs/${id}`), 404, /no run with that id/);
        for (const method of ['PUT', 'DELETE']) {
            const answer = await daemon.request('/api/v1/runs', { method });
            assertError(answer, 405, new RegExp(`${method} is not allowed`));
            assert.equal(answer.headers.allow, 'GET, HEAD, POST');
        }
    });

    it('names the cause of a bad parameter', async () => {
        /** @type {[string, RegExp][]} */
        const cases = [
            ['limit=0', /limit must be a number from 1 to 1000, not '0'/],
            ['limit=1001', /1 to 1000/],
            ['limit=5x', /not '5x'/],
            ['before=-1', /before must be an id/],
            ['before=99999999999999999999', /before must be/],
            ['outcome=failed', /no outcome 'failed'; choose from: pass, fail, /],
            ['outcome=%ff', /no outcome '\ufffd'/],
            ['limit=1&limit=2', /limit is given twice/],
            ['devices=a', /no parameter 'devices'; choose from: device, outcome, limit, before/],
            ['device=a%00b', /NUL/],
            [`device=${'a'.repeat(200)}`, /too long/],
        ];
        for (const [query, message] of cases) assertError(await daemon.request(`/api/v1/runs?${query}`), 400, message);
    });

    it('keeps a connection alive across history queries and bodies that it ignores', async () => {
        const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
        const sockets = new Set();
        agent.on('free', (socket) => sockets.add(socket));
        for (const route of ['/api/v1/runs', '/healthz', '/api/v1/runs/1']) {
            const answer = await daemon.request(route, { agent, body: 'abc', headers: { 'content-length': 3 } });
            assert.equal(answer.status, 200);
        }
        assert.equal(sockets.size, 1);
        agent.destroy();
    });

    it('refuses oversized headers', async () => {
        assert.equal((await daemon.request('/healthz', { headers: { 'x-padding': 'x'.repeat(33_000) } })).status, 431);
    });
});

describe('a rig with a long history', () => {
    const env = driversEnvironment();

    /** @returns {string} a state directory in which runs 5 to 1504 are the CPU's, and every third failed */
    function longHistory() {
        const stateDir = temporaryFolder();
        const input = `${fs.readFileSync(path.join(sourceDir, 'tests/fixtures/format-3.sql'))}
            PRAGMA foreign_keys = ON; DELETE FROM incidents; DELETE FROM runs WHERE id > 3; UPDATE devices SET forgotten = 0;
            INSERT INTO runs SELECT value, 'acme-cpu0', 3, 'quick', '0x1', '0.1.0', value, value, 1,
                iif(value % 3, 'pass', 'fail'), 1, 0, 0, 0, 0, 0, 0, 0, NULL, 0, 1, NULL FROM generate_series(5, 1504);`;
        execFileSync('sqlite3', ['-bail', path.join(stateDir, 'gpuvet.db')], { input });
        return stateDir;
    }

    /** @param {string} url @param {string} [request] @returns {Promise<net.Socket>} */
    async function connect(url, request = '') {
        const socket = net.connect(Number(new URL(url).port), '127.0.0.1');
        await once(socket, 'connect');
        socket.on('error', () => {}).write(request);
        return socket;
    }

    it('filters and pages', async (t) => {
        const daemon = await startDaemon(t, { env, stateDir: longHistory() });
        const ids = async (/** @type {string} */ query) =>
            (await daemon.get(`runs?${query}`)).runs.map((/** @type {any} */ run) => run.id);
        assert.equal((await ids('')).length, 100);
        assert.equal((await ids('limit=1000')).length, 1000);
        assert.deepEqual(await ids('device=&outcome=&limit=&before='), await ids(''));
        assert.deepEqual(await ids('limit=2'), [1504, 1503]);
        assert.deepEqual(await ids('limit=2&before=1503'), [1502, 1501]);
        assert.deepEqual(await ids('device=acme-0a1b2c3d'), [3, 2, 1]);
        assert.deepEqual(await ids('outcome=crash'), [2]);
        assert.deepEqual(await ids('device=acme-cpu0&outcome=fail&before=12'), [9, 6]);
        assert.deepEqual(await ids(`device=${encodeURIComponent("' OR ''='")}`), []);
    });

    it('sheds queries beyond its queue, and stops cleanly with some still waiting', async (t) => {
        const daemon = await startDaemon(t, { env, stateDir: longHistory() });
        const request = 'GET /api/v1/runs?limit=1000 HTTP/1.1\r\nHost: localhost\r\n\r\n';
        // Frozen, it finds all the requests at once when it wakes.
        daemon.process.kill('SIGSTOP');
        const sockets = await Promise.all(Array.from({ length: 120 }, () => connect(daemon.url, request)));
        daemon.process.kill('SIGCONT');
        const refused = await Promise.any(
            sockets.map(async (socket) => {
                const answer = String((await once(socket, 'data'))[0]);
                assert.match(answer, /^HTTP\/1\.1 503/);
                return answer;
            }),
        );
        assert.match(refused, /Retry-After: 1/);
        sockets.slice(0, 30).forEach((socket) => socket.destroy());
        assert.equal((await daemon.request('/api/v1/status')).status, 200);
        await daemon.stop();
        sockets.forEach((socket) => socket.destroy());
    });

    it('closes one idle connection to make room for a request, and the others in time', async (t) => {
        const daemon = await startDaemon(t, { env });
        const stalls = ['', 'GET /heal', 'GET /healthz HTTP/1.1\r\nHost: rig\r\nContent-Length: 9\r\n\r\nhalf'];
        const idle = await Promise.all(Array.from({ length: 256 }, (_, i) => connect(daemon.url, stalls[i % 3])));
        const closings = idle.map((socket) => once(socket.resume(), 'close'));
        assert.equal((await daemon.request('/healthz')).status, 200);
        // What arrived before the answer may be read after it, but no later than the loop's next turn.
        for (let turn = 0; turn < 2; turn++) await new Promise((resolve) => setImmediate(resolve));
        assert.ok(idle.some((socket) => socket.readableEnded || socket.destroyed), 'it was served before any was closed');
        await Promise.all(closings);
    });
});
