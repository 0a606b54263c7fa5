/** `gpuvet kubernetes` between a scripted daemon and a scripted API server. The integration test has real ones. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import test from 'node:test';
import { makeCertificate } from './support/certificate.js';
import { eventually } from './support/daemon.js';
import { execute, gpuvet, poclEnvironment, temporaryFolder } from './support/programs.js';

const OWN_TAINT = { key: 'gpuvet/unhealthy', effect: 'NoSchedule' };
const SUMMARY = 'a "driver\'s" \\ </b> %s {"x": 1} é';

/**
 * @param {string} severity
 * @param {...object} devices worst first
 */
const statusOf = (severity, ...devices) => ({
    health: { severity, summary: SUMMARY },
    devices: devices.map((device) => ({ id: 'acme-1', pci: '0000:41:00.0', card: { index: 3 }, severity, ...device })),
});
const OK = statusOf('ok', { state: 'ok', action: 'none' });
const CRITICAL = statusOf('critical', { state: 'failing', action: 'replace' });

/** @param {import('node:test').TestContext} t */
async function startReporter(t) {
    const account = temporaryFolder();
    const tls = { cert: fs.readFileSync(makeCertificate(account)), key: fs.readFileSync(`${account}/tls.key`) };
    fs.writeFileSync(`${account}/token`, `${'t'.repeat(2000)}\r\n`);
    const world = {
        status: OK,
        /** @type {any} */
        node: { metadata: { resourceVersion: '1' }, spec: {}, status: { conditions: [] } },
        /** @type {any[]} */
        events: [],
        /** @type {(request: string) => boolean} called before each request is served */
        allows: () => true,
        log: '',
        /** @param {object[]} taints */
        setTaints(taints) {
            this.node.spec.taints = taints;
            this.node.metadata.resourceVersion += '1';
        },
        /** @param {string} reason */
        conditionWhen: (reason) => eventually(() => world.node.status.conditions.find((/** @type {any} */ each) => each.reason === reason), () => world.log),
    };
    /** @param {string} request @param {any} body @returns {[number, object]} */
    const answer = (request, body) => {
        if (!world.allows(request)) return [403, { message: 'not\nallowed' }];
        if (request.startsWith('POST')) world.events.push(body);
        if (request === 'PATCH /api/v1/nodes/gpu7/status') world.node.status = body.status;
        if (request === 'PATCH /api/v1/nodes/gpu7') {
            if ((body.metadata?.resourceVersion ?? world.node.metadata.resourceVersion) !== world.node.metadata.resourceVersion) return [409, {}];
            world.setTaints(body.spec.taints);
        }
        return [200, world.node];
    };
    const servers = [
        http.createServer((_request, response) => response.end(JSON.stringify(world.status))),
        https.createServer(tls, async (request, response) => {
            const body = JSON.parse(Buffer.concat(await request.toArray()).toString() || 'null');
            const known = request.headers.authorization === `Bearer ${'t'.repeat(2000)}`;
            const [status, json] = known ? answer(`${request.method} ${request.url}`, body) : [401, {}];
            response.writeHead(status).end(JSON.stringify(json));
        }),
    ];
    await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
    const [daemonPort, port] = servers.map((server) => /** @type {import('node:net').AddressInfo} */ (server.address()).port);
    const flags = ['--node=gpu7', '--taint', '--interval=20ms', `--account-dir=${account}`, `--url=127.0.0.1:${daemonPort}`, '--config=/dev/null'];
    const env = { ...poclEnvironment(), KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: `${port}` };
    const child = spawn(gpuvet, ['kubernetes', ...flags], { env, stdio: ['ignore', 'ignore', 'pipe'] });
    child.stderr.setEncoding('utf8').on('data', (text) => (world.log += text));
    const ended = once(child, 'close');
    t.after(async () => {
        world.allows = () => true;
        child.kill('SIGTERM');
        const end = await ended;
        for (const server of servers) server.close();
        assert.deepEqual(end, [0, null], world.log);
    });
    await eventually(() => world.events.length, () => world.log);
    return { world, account };
}

test('each verdict has its status and reason, and only a critical one taints', async (t) => {
    const { world } = await startReporter(t);
    const failing = { state: 'failing', action: 'reset' };
    /** @type {[typeof OK, string, string, boolean][]} in turn: the status, the condition's, its reason, and whether it is tainted */
    const steps = [
        [statusOf('unknown', failing), 'Unknown', 'NoVerdict', false],
        [statusOf('warning', { state: 'failing', action: 'report_driver_bug' }), 'True', 'ReportDriverBugGpu3', false],
        [statusOf('warning', { state: 'untested', action: 'wait', activity: 'busy' }), 'Unknown', 'UntestedGpu3', false],
        [statusOf('warning', { state: 'stale', action: 'wait' }), 'Unknown', 'StaleGpu3', false],
        [statusOf('warning'), 'Unknown', 'NoGpu', false],
        [statusOf('critical', { ...failing, severity: 'warning' }, { state: 'missing', action: 'reseat', card: { index: 0 } }), 'False', 'ReseatGpu0', true],
        [statusOf('critical', { ...failing, card: { index: null } }), 'False', 'ResetGpu_0000_41_00_0', true],
        [statusOf('of a later release', failing), 'Unknown', 'NoVerdict', true],
        [statusOf('warning', { state: 'slow', action: 'check_cooling' }), 'True', 'CheckCoolingGpu3', false],
        [statusOf('critical', { ...failing, card: null, pci: null, id: 'acme-é"1' }), 'False', 'ResetGpu_acme____1', true],
        [statusOf('critical', { state: 'ok', action: 'none', severity: 'ok' }), 'False', 'ReseatMissingGpu', true],
        [OK, 'True', 'Passed', false],
    ];
    for (const [status, expected, reason, tainted] of steps) {
        world.status = status;
        const condition = await world.conditionWhen(reason);
        assert.deepEqual([condition.status, condition.message, world.node.spec.taints ?? []], [expected, SUMMARY, tainted ? [OWN_TAINT] : []], reason);
    }
    await eventually(() => world.events.length > steps.length);
    assert.deepEqual(world.events.map((event) => event.reason), ['Passed', ...steps.map((step) => step[2])]);
});

test('a taint that someone adds between reading and writing is kept', async (t) => {
    const { world } = await startReporter(t);
    const foreign = { key: 'repair', effect: 'NoExecute' };
    world.allows = (request) => {
        if (request === 'PATCH /api/v1/nodes/gpu7' && !world.node.spec.taints) world.setTaints([foreign]);
        return true;
    };
    world.status = CRITICAL;
    await world.conditionWhen('ReplaceGpu3');
    assert.deepEqual(world.node.spec.taints, [foreign, OWN_TAINT]);
    assert.doesNotMatch(world.log, /warning/);
});

test('a refused taint or event holds up no condition, is named once, and is made up', async (t) => {
    const { world, account } = await startReporter(t);
    let refusals = 0;
    world.allows = (request) => request.endsWith('/status') || !++refusals;
    world.status = CRITICAL;
    await world.conditionWhen('ReplaceGpu3');
    await eventually(() => refusals > 8);
    assert.equal(world.log.match(/warning: the API server .* refuses .* with HTTP 403: not allowed; trying again/g)?.length, 1, world.log);
    world.allows = () => true;
    await eventually(() => world.log.includes('the node gpu7 is up to date again'), () => world.log);
    assert.deepEqual([world.node.spec.taints, world.events.map((event) => event.reason)], [[OWN_TAINT], ['Passed', 'ReplaceGpu3']]);

    fs.renameSync(`${account}/token`, `${account}/away`);
    await eventually(() => /cannot read the service account's token \S+: No such file/.test(world.log), () => world.log);
    fs.renameSync(`${account}/away`, `${account}/token`);
});

test("it needs a node's name and a pod's environment", async () => {
    const env = { ...poclEnvironment(), KUBERNETES_SERVICE_HOST: undefined, KUBERNETES_SERVICE_PORT: undefined };
    /** @type {[string[], RegExp][]} */
    const cases = [[[], /give it with --node/], [['--node=GPU 7'], /not a node's name/], [['--node=..'], /not a node's name/], [['--node=gpu7'], /in a pod/]];
    for (const [flags, complaint] of cases) {
        const { status, stderr } = await execute(gpuvet, ['kubernetes', `--account-dir=${temporaryFolder()}`, ...flags], env);
        assert.equal(status, 2, stderr);
        assert.match(stderr, complaint);
    }
});
