/** Who may change what, over HTTP and from the command line. What each change means is tested with the daemon. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { card, eventually, launchDaemon, refusal, startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, driversEnvironment, execute, faultLayer, gpuvet, temporaryFolder } from './support/programs.js';
import { behindPrefix, startServer, throughTunnel } from './support/relays.js';

/** @import { Daemon } from './support/daemon.js' */
/** @import { Environment, Finished } from './support/programs.js' */

const CHANGES = ['runs', 'pause', 'resume', 'clear', 'accept', 'forget'];
const OTHER_TOKEN = 'not-the-token-of-this-daemon';
const MAX_BODY = 64 * 1024;

/** @param {Daemon} daemon */
const tokenFile = (daemon) => path.join(daemon.stateDir, 'token');
/** @param {Daemon} daemon */
const tokenOf = (daemon) => fs.readFileSync(tokenFile(daemon), 'utf8').trim();

/** @param {string} name @param {string} text @returns {string} the path of a new file */
function fileWith(name, text) {
    const file = path.join(temporaryFolder(), name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
    return file;
}

/**
 * Runs gpuvet clear of this machine's configuration and of this user's tokens.
 * @param {string[]} args @param {Environment} [env]
 */
function cli([command, ...args], env = {}) {
    const clean = { PATH: process.env.PATH, HOME: temporaryFolder() };
    return execute(gpuvet, [command, '--config', '/dev/null', ...args], { ...clean, ...env });
}

/** @param {Finished} finished @returns {string} its output */
function succeeded({ status, stdout, stderr }) {
    assert.deepEqual([status, stderr], [0, '']);
    return stdout;
}

/** @param {Finished} finished @param {number} status @param {RegExp} line */
function assertComplaint(finished, status, line) {
    assert.match(finished.stderr, /^gpuvet: [^\n]+\n$/);
    assert.match(finished.stderr, line);
    assert.deepEqual([finished.status, finished.stdout], [status, ''], finished.stderr);
}

/** @param {string} url @param {http.OutgoingHttpHeaders} headers @returns {Promise<number>} the status of a POST */
async function postTo(url, headers) {
    const [response] = await once(http.request(url, { method: 'POST', headers, agent: false }).end(), 'response');
    return response.resume().statusCode;
}

describe('the token file', () => {
    const env = driversEnvironment();

    it('is made once, at random, for the owner and the group, and is never logged', async (t) => {
        const [first, other] = await Promise.all([startDaemon(t, { env }), startDaemon(t, { env })]);
        const token = tokenOf(first);
        assert.match(token, /^[0-9a-f]{64}$/);
        assert.notEqual(tokenOf(other), token);
        assert.equal(fs.statSync(tokenFile(first)).mode & 0o777, 0o640);
        assert.deepEqual(fs.readdirSync(first.stateDir).filter((name) => name.includes('token')), ['token']);
        await first.stop();
        assert.equal(tokenOf(await startDaemon(t, { env, stateDir: first.stateDir })), token);
        assert.ok(!first.log.includes(token));
    });

    it('may come from a Windows editor', async (t) => {
        const stateDir = path.dirname(fileWith('token', `\ufeff${OTHER_TOKEN} \r\n\r\n`));
        const daemon = await startDaemon(t, { env, stateDir });
        assert.equal(await postTo(`${daemon.url}api/v1/pause`, { authorization: `Bearer ${OTHER_TOKEN}` }), 200);
        succeeded(await cli(['resume', '--url', daemon.url, '--state-dir', stateDir]));
    });

    it('stops the daemon if it would protect nothing', async () => {
        const flaws = { '\n': /is empty/, secret: /is too short/, [`${OTHER_TOKEN}\nmore`]: /is not one word/ };
        for (const [text, line] of Object.entries(flaws))
            assert.match(await refusal(1, { env, stateDir: path.dirname(fileWith('token', text)) }), line);
    });
});

describe('a daemon with no device', () => {
    /** @type {Daemon} */
    let daemon;
    let authorization = '';
    before(async () => {
        daemon = await launchDaemon({ env: driversEnvironment() });
        authorization = `Bearer ${tokenOf(daemon)}`;
    });
    after(() => daemon.stop());

    /** @param {string} route @param {string} [body] @param {http.OutgoingHttpHeaders} [headers] */
    async function post(route, body, headers = { authorization }) {
        const answer = await daemon.request(`/api/v1/${route}`, { method: 'POST', body, headers });
        return { ...answer, json: JSON.parse(answer.body) };
    }

    /** @returns {Promise<string[]>} the names of the holds, which it lifts */
    async function takeHolds() {
        const names = (await daemon.get('status')).holds.map((hold) => hold.name);
        for (const hold of names) assert.equal((await post('resume', JSON.stringify({ hold }))).status, 200);
        return names;
    }

    /** @param {string} bytes @returns {Promise<string>} all that the daemon says until it hangs up */
    async function exchange(bytes) {
        const socket = net.connect(Number(new URL(daemon.url).port), '127.0.0.1');
        let answer = '';
        socket.on('data', (data) => (answer += data)).on('error', () => {});
        socket.write(bytes);
        await new Promise((resolve) => socket.on('close', resolve));
        return answer;
    }

    it('changes nothing without the whole token', async () => {
        const token = tokenOf(daemon);
        const wrong = ['', token.slice(0, -1), `${token}0`, token + token, token.toUpperCase(), OTHER_TOKEN];
        const offers = [{}, { authorization: token }, { authorization: `Basic ${token}` }, { cookie: token }];
        for (const route of CHANGES)
            for (const headers of [...offers, ...wrong.map((text) => ({ authorization: `Bearer ${text}` }))]) {
                const answer = await post(route, undefined, headers);
                assert.equal(answer.status, 401, JSON.stringify(headers));
                assert.match(answer.headers['www-authenticate'], /^Bearer realm="gpuvet"/);
                assert.match(answer.json.error, /token file/);
            }
        const read = await daemon.request('/api/v1/pause', { headers: { authorization } });
        assert.deepEqual([read.status, read.headers.allow], [405, 'POST']);
        assert.deepEqual(await takeHolds(), []);
    });

    it('takes what curl -d sends, and no body at all', async () => {
        const type = 'application/x-www-form-urlencoded';
        const form = { authorization: `bearer  ${tokenOf(daemon)}`, 'content-type': type };
        assert.equal((await post('pause', '{"hold": "curl"}', form)).json.hold.name, 'curl');
        assert.equal((await post('pause')).json.hold.name, 'manual');
        assert.deepEqual(await takeHolds(), ['curl', 'manual']);
    });

    it('refuses a stranger and an oversized body without waiting for the body', async () => {
        const head = (/** @type {string} */ header, /** @type {number} */ length) =>
            `POST /api/v1/pause HTTP/1.1\r\nHost: rig\r\n${header}Content-Length: ${length}\r\n\r\n`;
        assert.match(await exchange(head('', 1e9)), /^HTTP\/1\.1 401/);
        assert.match(await exchange(head('Expect: 100-continue\r\n', 2)), /^HTTP\/1\.1 401/);
        const oversized = head(`Authorization: ${authorization}\r\n`, MAX_BODY + 1);
        assert.match(await exchange(oversized), /^HTTP\/1\.1 413[^]*64 KiB/);
    });

    it('limits a body, also one that comes in chunks', async () => {
        const chunked = { authorization, 'transfer-encoding': 'chunked' };
        assert.equal((await post('pause', '{"hold": "over"}'.padEnd(MAX_BODY + 1), chunked)).status, 413);
        assert.equal((await post('pause', '{"hold": "fits"}'.padEnd(MAX_BODY), chunked)).status, 200);
        const endless = `GET /healthz HTTP/1.1\r\nHost: rig\r\nTransfer-Encoding: chunked\r\n\r\n7fffffff\r\n`;
        assert.equal(await exchange(endless + ' '.repeat(2 << 20)), '');
        assert.deepEqual(await takeHolds(), ['fits']);
    });

    it('names what is wrong with a body', async () => {
        /** @type {[string, RegExp][]} */
        const bodies = [
            ['hold=job', /not valid JSON/],
            ['{"hold": "a"} {}', /not valid JSON.*byte 15/],
            ['{"hold": "a", "hold": "b"}', /duplicate/],
            ['{"hold": "a\\u0000"}', /not valid JSON/],
            ['\0', /not valid JSON/],
            ['["job"]', /not a JSON object/],
            ['null', /not a JSON object/],
            ['['.repeat(60_000), /nested more than 8/],
        ];
        for (const [body, message] of bodies) {
            const { status, json } = await post('pause', body);
            assert.equal(status, 400, body);
            assert.match(json.error, message);
        }
        assert.match((await post('pause?hold=job')).json.error, /no parameters in the URL/);
        assert.deepEqual(await takeHolds(), []);
        const reason = `"${'['.repeat(20)}`;
        assert.equal((await post('pause', JSON.stringify({ reason }))).json.hold.reason, reason);
        await takeHolds();
    });

    it('lets no page of another origin in, even where a proxy adds the token', async (t) => {
        const preflight = await daemon.request('/api/v1/pause', {
            method: 'OPTIONS',
            headers: { origin: 'http://other.test', 'access-control-request-headers': 'authorization' },
        });
        const read = await daemon.request('/api/v1/status', { headers: { origin: 'http://other.test' } });
        assert.equal(preflight.status, 405);
        assert.doesNotMatch(Object.keys({ ...preflight.headers, ...read.headers }).join(), /access-control/);
        const rebound = { host: 'other.test', origin: 'http://other.test', 'sec-fetch-site': 'same-origin' };
        assert.equal((await post('pause', undefined, rebound)).status, 401);

        const proxy = await behindPrefix(t, daemon.url, { authorization });
        const { origin } = new URL(proxy);
        const foreign = [
            { origin: 'http://other.test' },
            { origin: 'null' },
            { origin: `${origin}0` },
            { origin, 'sec-fetch-site': 'same-site' },
            { 'sec-fetch-site': 'cross-site' },
        ];
        for (const headers of foreign) assert.equal(await postTo(`${proxy}api/v1/pause`, headers), 403);
        assert.deepEqual(await takeHolds(), []);
        for (const headers of [{ origin }, { origin: 'https://outer.test', 'sec-fetch-site': 'same-origin' }])
            assert.equal(await postTo(`${proxy}api/v1/pause`, headers), 200);
        await takeHolds();
    });

    it('works through a tunnel and behind a path prefix', async (t) => {
        const tunnel = await throughTunnel(t, daemon.url);
        for (const url of [tunnel, await behindPrefix(t, daemon.url)]) {
            const flags = ['--url', url, '--token-file', tokenFile(daemon)];
            succeeded(await cli(['pause', '--hold', 'far', ...flags]));
            assert.match(succeeded(await cli(['status', '--url', url])), /^hold 'far' on all/m);
            assert.equal(succeeded(await cli(['history', '--url', url])), 'There are no such runs.\n');
            succeeded(await cli(['resume', 'far', ...flags]));
        }
        assert.equal(await postTo(`${tunnel}api/v1/pause`, { authorization, origin: new URL(tunnel).origin }), 200);
        assert.deepEqual(await takeHolds(), ['manual']);
    });

    it('is found, with its token, by gpuvet', async () => {
        const { port } = new URL(daemon.url);
        const token = `${tokenOf(daemon)}\n`;
        const url = ['--url', daemon.url];
        const above = (/** @type {string} */ name) => fileWith(name, token).slice(0, -name.length - 1);
        const config = (/** @type {string} */ text) => ['--config', fileWith('gpuvet.ini', text)];
        const beside = fileWith('gpuvet.ini', `\ufeff[Server]\r\nListen = "[::]:${port}"\r\ntoken-file = secret\r\n`);
        fs.writeFileSync(path.join(path.dirname(beside), 'secret'), token);
        const stale = path.dirname(fileWith('token', OTHER_TOKEN));
        /** @type {[string[], Environment][]} */
        const ways = [
            [[...url, '--token-file', tokenFile(daemon)], { GPUVET_TOKEN: OTHER_TOKEN }],
            [url, { GPUVET_TOKEN: token, GPUVET_TOKEN_FILE: path.join(stale, 'token') }],
            [[], { GPUVET_URL: daemon.url, GPUVET_TOKEN_FILE: tokenFile(daemon) }],
            [[...url, '--state-dir', daemon.stateDir], {}],
            [url, { STATE_DIRECTORY: `${daemon.stateDir}:${stale}` }],
            [url, { XDG_STATE_HOME: above('gpuvet/token') }],
            [url, { STATE_DIRECTORY: stale, HOME: above('.local/state/gpuvet/token') }],
            [config(`[server]\nlisten = 0.0.0.0:${port}\n[storage]\nstate_dir = ${daemon.stateDir}\n`), {}],
            [['--config', beside], {}],
            [config(`[tests]\ntimeout = soon\n[new]\n[server]\nlisten = localhost:${port}\ntoken_file = ${tokenFile(daemon)}\n`), {}],
        ];
        for (const [i, [args, env]] of ways.entries()) succeeded(await cli(['pause', `--hold=h${i}`, ...args], env));
        assert.equal((await takeHolds()).length, ways.length);
    });

    it('has gpuvet say in one line what is wrong with the token or the address', async () => {
        const pause = ['pause', '--url', daemon.url];
        const absent = path.join(temporaryFolder(), 'absent');
        assertComplaint(await cli([...pause, '--token-file', absent]), 2, /cannot read the token file .*absent.*path/);
        assertComplaint(await cli([...pause, '--config', absent]), 2, /cannot read .*absent/);
        const twoLines = { GPUVET_TOKEN: `${OTHER_TOKEN}\r\nA: b` };
        assertComplaint(await cli(pause, twoLines), 2, /\$GPUVET_TOKEN is not one word/);
        const refused = await cli(pause, { GPUVET_TOKEN: OTHER_TOKEN });
        assertComplaint(refused, 2, /refused the token in \$GPUVET_TOKEN.*--token-file/);
        assert.ok(!refused.stderr.includes(OTHER_TOKEN));
        // On a machine that runs gpuvet, the search ends at that daemon's file.
        assertComplaint(await cli(pause), 2, /--token-file|sudo/);
        const misplaced = ['pause', '--url', `${daemon.url}rig`, '--state-dir', daemon.stateDir];
        assertComplaint(await cli(misplaced), 3, /HTTP 404.*check --url/);
    });

    it('has gpuvet keep a token that it only found away from proxies and other hosts', async (t) => {
        const seen = [];
        const proxy = await startServer(t, (request, response) => {
            seen.push(request.url);
            response.writeHead(307, { location: `${proxy}/elsewhere` }).end();
        });
        const env = { STATE_DIRECTORY: daemon.stateDir, http_proxy: proxy };
        for (const url of ['http://rig.test', `${proxy}/rigs/seven`])
            assertComplaint(await cli(['pause', '--url', url], env), 2, /not sent to another host.*--token-file/);
        succeeded(await cli(['pause', '--url', daemon.url], env));
        assert.deepEqual([seen, await takeHolds()], [[], ['manual']]);

        assertComplaint(await cli(['pause', '--url', proxy], { GPUVET_TOKEN: OTHER_TOKEN }), 3, /HTTP 307/);
        assert.deepEqual(seen, ['/api/v1/pause']);
    });
});

describe('gpuvet', () => {
    /** @param {import('node:test').TestContext} t @param {number} status @param {object} answer */
    async function startStandIn(t, status, answer) {
        const asked = [];
        const url = await startServer(t, async (request, response) => {
            const body = (await request.toArray()).join('');
            asked.push([request.url, body && JSON.parse(body)]);
            response.writeHead(status).end(JSON.stringify(answer));
        });
        return { asked, env: { GPUVET_URL: url, GPUVET_TOKEN: OTHER_TOKEN } };
    }

    it('turns flags and bare arguments into a body', async (t) => {
        const { asked, env } = await startStandIn(t, 200, { message: 'done \x1b[2J' });
        /** @type {[string, string, object][]} */
        const commands = [
            ['trigger', 'runs', { profile: 'quick' }],
            [
                'trigger --profile soak --devices a --devices b --check x,y --seed 18446744073709551615 --duration 90s',
                'runs',
                { profile: 'soak', devices: 'a,b', checks: ['x', 'y'], seed: '0xffffffffffffffff', duration: '1m30s' },
            ],
            ['pause --hold j --devices a', 'pause', { hold: 'j', devices: 'a' }],
            ['pause --for 2h --reason r', 'pause', { for: '2h', reason: 'r' }],
            ['resume', 'resume', {}],
            ['resume j', 'resume', { hold: 'j' }],
            ['clear --note n 7', 'clear', { incident: 7, note: 'n' }],
            ['accept --devices a', 'accept', { devices: 'a' }],
            ['forget a', 'forget', { devices: 'a' }],
        ];
        for (const [line, route, body] of commands) {
            assert.equal(succeeded(await cli(line.split(' '), env)), 'done \ufffd[2J\n');
            assert.deepEqual(asked.pop(), [`/api/v1/${route}`, body]);
        }
    });

    it('asks nothing on wrong usage', async (t) => {
        const { asked, env } = await startStandIn(t, 200, {});
        /** @type {[string, RegExp][]} */
        const mistakes = [
            ['clear 7', /needs a note.*--note/],
            ['clear card --note n', /'card' is not a number.*clear --help/],
            ['clear 7 8 --note n', /no second argument '8'/],
            ['forget', /needs a device/],
            ['pause job', /no argument 'job'/],
            ['pause --for 5', /--for: '5' is not a duration/],
            ['pause --token abc', /no flag '--token'/],
            ['trigger --timeout 5s', /add --wait/],
            ['history 7 --incidents', /only one of/],
            ['history --state open', /add --incidents/],
            ['history --limit 0', /--limit: '0' is not a number/],
        ];
        for (const [line, complaint] of mistakes) assertComplaint(await cli(line.split(' '), env), 2, complaint);
        assert.deepEqual(asked, []);
    });

    it('fails when a worker is stuck, and still gives the answer as JSON', async (t) => {
        const answer = { error: 'worker 9 of a is stuck', hold: { name: 'manual' }, stuck: [{ device: 'a', pid: 9 }] };
        const { env } = await startStandIn(t, 409, answer);
        assertComplaint(await cli(['pause'], env), 1, /^gpuvet: worker 9 of a is stuck\n$/);
        const { status, stdout } = await cli(['pause', '--json'], env);
        assert.deepEqual([status, JSON.parse(stdout)], [1, answer]);
    });

    it('prints an accepted entry so that it can be copied', async (t) => {
        const entry = `[id]\nnote = ${'word '.repeat(40)}end\n`;
        const { env } = await startStandIn(t, 200, { message: 'accepted', accepted: [{ file: '/d/id.ini', entry }] });
        assert.equal(succeeded(await cli(['accept', '7'], env)), `accepted\n\n# /d/id.ini\n${entry}`);
    });
});

describe('a daemon with a good card and a bad one', () => {
    const devices = [card(1), card(2)];
    const faults = [{ name: 'flipped_bit', device: 1 }];
    const layer = faultLayer({ devices, faults });
    /** @type {Daemon} */
    let daemon;
    /** @type {any} */
    let bad;
    /** @param {...string} args */
    const ask = (...args) => cli(args, { GPUVET_URL: daemon.url, GPUVET_TOKEN_FILE: tokenFile(daemon) });

    before(async () => {
        daemon = await launchDaemon({ env: layer.env });
        const status = await daemon.statusWhen(({ devices: [first] }) => first?.incidents[0]?.cause);
        [bad] = status.devices;
        await eventually(async () => (await daemon.get('incidents')).incidents[0]?.cause);
    });
    after(() => daemon.stop());

    it('shows the incident with its likely cause in the status and the history', async () => {
        const [{ id, cause }] = bad.incidents;
        const words = `fail in ${CHEAP_CHECK}[^]*likely cause: ${cause.kind} \\(`;
        const table = succeeded(await ask('status'));
        assert.ok(table.includes(`- fail in ${CHEAP_CHECK}`) && table.includes(cause.reason), table);
        assert.deepEqual(table.split('\n').slice(1, 3), [`action: ${bad.action}. ${bad.advice}`, `$ ${bad.command}`]);
        const listed = succeeded(await ask('history', '--incidents', '--state', 'open', '--devices', card(2).pci));
        assert.match(listed, new RegExp(`^ +${id} +open +${bad.id} \\(${bad.pci}\\) .*\\n +action: [^]*${words}`, 'm'));
        const { faults: [fault] } = await daemon.get(`incidents/${id}`);
        const single = succeeded(await ask('history', `--incident=${id}`));
        assert.match(single, new RegExp(`^ *${fault.run} .*${fault.seed}`, 'm'));
        assert.match(succeeded(await ask('history', `${fault.run}`)), new RegExp(`^FAIL +${CHEAP_CHECK} `, 'm'));
        assert.deepEqual(await daemon.get('incidents?state=closed'), { incidents: [] });
        assertComplaint(await ask('history', '--incident', '999'), 1, /no incident with that id/);
    });

    it('waits for the runs that it triggers, and exits as run does', async () => {
        const good = ['trigger', '--wait', '--devices', 'Card 1', '--seed', '5'];
        assert.match(succeeded(await ask(...good)), /^pass: Card 1 \(00f0:01:00\.0\)\n[^]*seed 0x0+5\./m);
        const { runs: [earlier] } = await daemon.get('runs?outcome=pass&limit=1');
        const both = await ask('trigger', '--wait', '--seed', '5', '--json');
        const { runs } = JSON.parse(both.stdout);
        assert.equal(both.status, 1);
        assert.deepEqual(
            runs.map((run) => [run.device.name, run.results[0].outcome, run.cause, run.id > earlier.id]).sort(),
            [['Card 1', 'pass', 'trigger', true], ['Card 2', 'fail', 'trigger', true]],
        );
        assertComplaint(await ask('trigger', '--wait', '--check', 'nothing'), 2, /no check matches 'nothing'/);
    });

    it('filters and pages the history', async () => {
        const page = succeeded(await ask('history', '--devices', 'card 2', '--outcome', 'fail', '--limit', '1'));
        const form = new RegExp(`^RUN .*\\n *(\\d+) +fail +${bad.id} \\(${bad.pci}\\) +quick .*\\n\\n.*--before \\1\\.\\n$`);
        const [, last] = page.match(form) ?? assert.fail(page);
        const { runs } = JSON.parse(succeeded(await ask('history', '--before', last, '--json')));
        assert.equal(runs[0].id, last - 1);
        assertComplaint(await ask('history', '--devices', 'card'), 2, /matches 2 devices; name one/);
        assertComplaint(await ask('history', '--limit', '1001'), 2, /from 1 to 1000/);
        assertComplaint(await ask('history', '--outcome', 'a&b'), 2, /no outcome 'a&b'/);

        const { days: [day] } = await daemon.get(`days?device=${bad.id}&check=${CHEAP_CHECK}`);
        assert.ok(day.counts.fail > 0);
        for (const start of [day.day, day.day.slice(0, 10)])
            assert.ok((await daemon.get(`days?before=${start}`)).days.every((other) => other.day < day.day));
        const wrong = ['incidents?state=all', 'incidents?outcome=fail', 'days?before=7', 'days?check=a*'];
        for (const route of [...wrong, ...['incidents', 'comparisons', 'days'].map((list) => `${list}?limit=1001`)])
            assert.equal((await daemon.request(`/api/v1/${route}`)).status, 400, route);
    });

    it('shows a hold at once, and what came of a refused or a granted change', async () => {
        succeeded(await ask('pause', '--hold', 'job', '--devices', 'Card 1', '--for', '2h', '--reason', 'training'));
        const table = (await daemon.request('/')).body;
        assert.match(table, /^ok +Card 1 .* paused\n[^]*^hold 'job' on Card 1, placed .*, ends in .*: training$/m);
        assertComplaint(await ask('resume'), 1, /manual/);
        succeeded(await ask('resume', 'job'));
        assert.doesNotMatch((await daemon.request('/')).body, /paused|hold/);

        const [{ id }] = bad.incidents;
        layer.change({ devices });
        const { cleared } = JSON.parse(succeeded(await ask('clear', `${id}`, '--note', 'reseated', '--json')));
        assert.deepEqual(cleared, [id]);
        assert.match(succeeded(await ask('history', '--incidents', '--state', 'closed')), /closed .*: reseated$/m);
    });

    it('shows what a new driver changed', async () => {
        layer.change({ devices: devices.map((device) => ({ ...device, driver: '99.0' })) });
        await daemon.stop();
        daemon = await launchDaemon({ env: layer.env, stateDir: daemon.stateDir });
        await eventually(async () => (await daemon.get('comparisons')).comparisons.length);
        assert.match(succeeded(await ask('history', '--comparisons')), /^CHANGE [^]*driver: from .* to .* 99\.0$/m);
    });
});
