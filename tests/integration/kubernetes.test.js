/** The Helm chart and `gpuvet kubernetes`, against a real API server; and the image's entry point. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { fakeCard } from '../scenarios/support/card.js';
import { makeCertificate } from '../scenarios/support/certificate.js';
import { eventually } from '../scenarios/support/daemon.js';
import { CHEAP_CHECK, driversEnvironment, execute, gpuvet, POCL, sourceDir, temporaryFolder } from '../scenarios/support/programs.js';
import { chart, Cluster, entrypoint, kubernetesProgram, NAMESPACE, withoutKubernetes } from './support/kubernetes.js';
import { freePorts, succeed } from './support/services.js';

const NODE = 'gpu7.rack2';
const OWN_TAINT = { key: 'gpuvet/unhealthy', effect: 'NoSchedule' };
const FOREIGN_TAINTS = [{ key: 'repair', value: 'ticket-12', effect: 'NoSchedule' }, { ...OWN_TAINT, effect: 'PreferNoSchedule' }];
const NOTE = 'new "riser": $(KUBERNETES_SERVICE_HOST), $$5 é';

test("the entry point names NVIDIA's library only where it is mounted", async () => {
    const libraries = temporaryFolder();
    const env = { ...driversEnvironment(), LD_LIBRARY_PATH: libraries };
    const drivers = async () => JSON.parse((await execute(entrypoint, [gpuvet, 'devices', '--json'], env)).stdout).drivers;
    const installed = await succeed('ldconfig', ['-p']);
    if (!installed.includes('libnvidia-opencl')) assert.deepEqual(await drivers(), []);
    const pocl = installed.split('\n').find((line) => line.includes(`\t${POCL} `))?.split(' => ')[1] ?? assert.fail();
    fs.symlinkSync(pocl, path.join(libraries, 'libnvidia-opencl.so.1'));
    // PoCL looks for its parts beside the library.
    fs.symlinkSync(path.join(path.dirname(pocl), 'pocl'), path.join(libraries, 'pocl'));
    assert.deepEqual(await drivers(), [{ library: 'libnvidia-opencl.so.1', state: 'ok', problem: null }]);
});

test('the chart refuses values that cannot work', { skip: withoutKubernetes }, async () => {
    const { helmEnvironment } = new Cluster();
    for (const [values, complaint] of Object.entries({
        'taint=true': /set image to/,
        'image=a,tiant=true': /tiant/,
        'image=a,stateDir=/': /stateDir/,
        'image=a,podMonitor.enabled=true,address=127.0.0.1': /Prometheus cannot reach/,
    })) {
        const { status, stderr } = await execute(kubernetesProgram('helm'), ['template', chart, '--set', values], helmEnvironment);
        assert.equal(status, 1, values);
        assert.match(stderr, complaint);
    }
});

test('a cluster', { skip: withoutKubernetes }, async (t) => {
    const cluster = new Cluster();
    await cluster.start(t);
    const [port] = await freePorts(1);
    const values = {
        image: 'gpuvet:test', stateDir: temporaryFolder(), port, reportInterval: '100ms',
        config: `[schedule]\njitter = 0\nstagger = 0\ndeep = never\n[tests]\ncheck = ${CHEAP_CHECK}\n`,
    };
    const here = `namespaces/${NAMESPACE}`;
    const daemonSet = async () => (await cluster.ask('GET', `/apis/apps/v1/${here}/daemonsets/gpuvet`)).spec.template;
    const folders = { config: temporaryFolder(), account: temporaryFolder(), tmp: temporaryFolder() };
    const cards = fakeCard({ state: { index: 3 }, faults: ['steady'] });
    /** @type {any} */
    let pod;
    let token = '';
    /** @type {ReturnType<Cluster['runContainer']>} */
    let daemon, reporter;
    const start = (/** @type {string} */ name) => cluster.runContainer(t, pod.spec, name, folders, cards.env);
    const logs = () => `${daemon?.log}${reporter?.log}`;
    const node = () => cluster.ask('GET', `/api/v1/nodes/${NODE}`);
    const taints = async () => (await node()).spec.taints;
    const condition = async () => (await node()).status.conditions.find((/** @type {any} */ each) => each.type === 'GpuvetHealthy');
    /** @param {string} status @param {string} reason */
    const conditionWhen = (status, reason) => eventually(async () => {
        const found = await condition();
        return found?.status === status && found.reason === reason && found;
    }, logs);
    /** @param {string} reason @returns {Promise<any[]>} */
    const eventsWhenAny = (reason) => eventually(async () => {
        const { items } = await cluster.ask('GET', `/api/v1/events?fieldSelector=involvedObject.name=${NODE},reason=${reason}`);
        return items.length && items;
    }, logs);
    const logged = (/** @type {RegExp} */ pattern) => eventually(() => pattern.test(reporter.log), logs);
    /** @param {string} route below nodes @param {object} body */
    const tryAsPod = (route, body) => cluster.request('PATCH', `/api/v1/nodes/${route}?dryRun=All`, { body, token });
    const command = (/** @type {string[]} */ ...args) =>
        succeed(gpuvet, [...args, `--url=127.0.0.1:${port}`, `--state-dir=${values.stateDir}`, '--config=/dev/null'], cards.env);
    /** @param {string} route of the daemon @returns {Promise<any>} */
    const read = async (route) => (await fetch(`http://127.0.0.1:${port}/api/v1/${route}`)).json();
    /** @param {string} name */
    const createPod = async (name) => {
        const { metadata, spec } = await daemonSet();
        pod = await cluster.ask('POST', `/api/v1/${here}/pods`, { metadata: { ...metadata, name }, spec: { ...spec, nodeName: NODE } });
        token = await cluster.projectAccount(pod, folders.account);
    };

    await t.test('takes the chart, whose pod claims no GPU, and by default reports a healthy node', async () => {
        for (const name of [NODE, 'other']) await cluster.ask('POST', '/api/v1/nodes', { metadata: { name } });
        await cluster.ask('PATCH', `/api/v1/nodes/${NODE}`, { spec: { taints: FOREIGN_TAINTS } });
        await cluster.ask('PATCH', `/api/v1/nodes/${NODE}/status`, { status: { conditions: [{ type: 'Ready', status: 'True' }] } });
        await cluster.helm(['install', '--create-namespace'], values);
        await createPod('first');
        assert.deepEqual(pod.spec.containers.map((/** @type {any} */ each) => Object.keys({ ...each.resources.requests, ...each.resources.limits })),
            [['cpu', 'memory'], ['cpu', 'memory']]);
        const { data } = await cluster.ask('GET', `/api/v1/${here}/configmaps/gpuvet`);
        fs.writeFileSync(path.join(folders.config, 'gpuvet.ini'), data['gpuvet.ini']);
        [daemon, reporter] = [start('daemon'), start('reporter')];
        const first = await conditionWhen('True', 'Passed');
        assert.match(first.message, /\(GPU 3, 0000:01:00\.0\) ok/);
        const later = await eventually(async () => {
            const found = await condition();
            return found.lastHeartbeatTime > first.lastHeartbeatTime && found;
        }, logs);
        assert.equal(later.lastTransitionTime, first.lastTransitionTime);
        assert.deepEqual((await eventsWhenAny('Passed')).map((event) => event.type), ['Normal']);
    });

    await t.test('has a daemon that answers its probes, and takes no change without its token', async () => {
        const { startupProbe, livenessProbe, ports } = pod.spec.containers[0];
        for (const { httpGet } of [startupProbe, livenessProbe]) {
            assert.equal(httpGet.port, ports[0].name);
            assert.equal((await fetch(`http://${httpGet.host}:${ports[0].containerPort}${httpGet.path}`)).status, 200);
        }
        assert.equal((await fetch(`http://127.0.0.1:${port}/api/v1/pause`, { method: 'POST', body: '{}' })).status, 401);
    });

    await t.test('names a bad card and its action, and by default neither taints nor may', async () => {
        cards.change({ faults: ['flipped_bit'] });
        await command('trigger');
        const { message } = await conditionWhen('False', 'ReplaceGpu3');
        assert.match(message, /^replace: .*GPU 3/);
        assert.deepEqual((await eventsWhenAny('ReplaceGpu3')).map((event) => [event.type, event.message]), [['Warning', message]]);
        assert.deepEqual(await taints(), FOREIGN_TAINTS);
        assert.match((await tryAsPod(NODE, { spec: { taints: [...FOREIGN_TAINTS, OWN_TAINT] } })).text, /cannot patch resource/);
    });

    await t.test('is Unknown once the reporter is stopped', async () => {
        reporter.process.kill('SIGTERM');
        assert.deepEqual(await reporter.ended, [0, null], logs());
        assert.deepEqual([(await condition()).status, (await condition()).reason], ['Unknown', 'ReporterStopped']);
    });

    await t.test('taints the node if asked to', async () => {
        await cluster.helm(['upgrade'], { ...values, taint: true, tolerations: [] });
        await createPod('second');
        assert.ok(pod.spec.tolerations.some((/** @type {any} */ each) => each.key === OWN_TAINT.key));
        reporter = start('reporter');
        await conditionWhen('False', 'ReplaceGpu3');
        await logged(/added the taint/);
        assert.deepEqual(await taints(), [...FOREIGN_TAINTS, OWN_TAINT]);
    });

    await t.test('lets the pod change nothing but its own condition and taint', async () => {
        const conditions = (/** @type {string} */ type) => ({ status: { conditions: [{ type, status: 'Unknown' }] } });
        // A new policy takes a moment to come into force.
        await eventually(async () => /only the node that its pod runs on/.test((await tryAsPod('other/status', conditions('GpuvetHealthy'))).text));
        assert.match((await tryAsPod(`${NODE}/status`, conditions('Ready'))).text, /only its own condition/);
        assert.match((await tryAsPod(`${NODE}/status`, { metadata: { labels: { a: 'b' } } })).text, /only a node's taints and conditions/);
        assert.match((await tryAsPod(NODE, { spec: { unschedulable: true } })).text, /only a node's taints and conditions/);
        assert.match((await tryAsPod(NODE, { spec: { taints: [OWN_TAINT] } })).text, /only its own taint/);
        assert.equal((await tryAsPod(`${NODE}/status`, conditions('GpuvetHealthy'))).status, 200);
    });

    await t.test('is Unknown while the daemon is dead, and keeps the taint', async () => {
        daemon.process.kill('SIGKILL');
        assert.match((await conditionWhen('Unknown', 'DaemonSilent')).message, /nothing answers at/);
        assert.deepEqual(await taints(), [...FOREIGN_TAINTS, OWN_TAINT]);
        daemon = start('daemon');
        await conditionWhen('False', 'ReplaceGpu3');
    });

    await t.test('lifts the condition and only its own taint once the Job has passed', async () => {
        const qualify = { node: NODE, duration: '1s', note: NOTE, args: ['--check', CHEAP_CHECK] };
        const manifest = await cluster.helm(['template', '--show-only', 'templates/qualify.yaml'], { ...values, qualify });
        const { spec } = (await cluster.ask('POST', `/apis/batch/v1/${here}/jobs`, manifest)).spec.template;
        assert.equal(spec.nodeName, NODE);
        const runJob = () => cluster.runContainer(t, spec, 'qualify', folders, cards.env);
        // A daemon that has just started qualifies nothing until it has found the card again.
        await eventually(async () => {
            const { drivers } = await read('status');
            return drivers[0]?.state === 'ok';
        }, logs);
        const failing = runJob();
        assert.deepEqual(await failing.ended, [1, null], failing.log);
        assert.deepEqual(await taints(), [...FOREIGN_TAINTS, OWN_TAINT]);

        cards.change({ faults: ['steady'] });
        const passing = runJob();
        assert.deepEqual(await passing.ended, [0, null], passing.log);
        await conditionWhen('True', 'Passed');
        assert.deepEqual(await taints(), FOREIGN_TAINTS);
        assert.deepEqual((await node()).status.conditions.map((/** @type {any} */ each) => each.type).sort(), ['GpuvetHealthy', 'Ready']);
        assert.ok(JSON.stringify(await read('incidents')).includes(JSON.stringify(NOTE).slice(1, -1)));
    });

    await t.test('names a refusal, and goes on with the token that replaces an old one', async () => {
        fs.writeFileSync(path.join(folders.account, 'token'), 'expired');
        await logged(/the API server https:\/\/127\.0\.0\.1:\d+ refuses \w+ \S+ with HTTP 401: Unauthorized; trying again/);
        daemon.process.kill('SIGSTOP');
        await cluster.projectAccount(pod, folders.account);
        // A daemon that hangs is as silent as a dead one.
        assert.match((await conditionWhen('Unknown', 'DaemonSilent')).message, /did not answer in time/);
        daemon.process.kill('SIGCONT');
        await conditionWhen('True', 'Passed');
    });

    await t.test('names an API server that is down once, and then catches up', async () => {
        await cluster.server?.stop();
        await logged(/the API server \S+ does not answer: Could.* connect/);
        daemon.process.kill('SIGKILL');
        await cluster.startServer();
        await conditionWhen('Unknown', 'DaemonSilent');
        await eventually(() => /connect[^]*is up to date again/.test(reporter.log), logs);
        assert.equal(reporter.log.match(/Could.* connect/g)?.length, 1, reporter.log);
    });

    await t.test('trusts no server that its authority does not know', async () => {
        fs.copyFileSync(makeCertificate(temporaryFolder()), path.join(folders.account, 'ca.crt'));
        reporter.process.kill('SIGTERM');
        assert.deepEqual(await reporter.ended, [3, null], logs());
        assert.match(reporter.log, /cannot verify the API server .*may keep its last condition\n$/);
    });

    await t.test("takes the chart's other values, with the shipped rules", async () => {
        // These stand in for the Prometheus Operator's definitions, and take any fields.
        for (const kind of ['PodMonitor', 'PrometheusRule']) {
            const plural = `${kind.toLowerCase()}s`;
            const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
            await cluster.ask('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {
                metadata: { name: `${plural}.monitoring.coreos.com` },
                spec: { group: 'monitoring.coreos.com', scope: 'Namespaced', names: { kind, plural }, versions: [{ name: 'v1', served: true, storage: true, schema }] },
            });
            await eventually(async () => (await cluster.request('GET', '/apis/monitoring.coreos.com/v1')).text.includes(plural));
        }
        await cluster.helm(['upgrade'], {
            ...values, privileged: false, hostPID: false, admissionPolicy: false, runtimeClassName: 'nvidia', nodeSelector: { gpu: 'true' },
            env: [{ name: 'RUSTICL_ENABLE', value: 'radeonsi' }],
            volumes: [{ name: 'checks', configMap: { name: 'checks' } }],
            volumeMounts: [{ name: 'checks', mountPath: '/etc/gpuvet/checks.d' }],
            podMonitor: { enabled: true }, prometheusRule: { enabled: true, labels: { release: 'monitoring' } },
        });
        const { metadata, spec } = await daemonSet();
        assert.deepEqual([spec.runtimeClassName, spec.hostPID, spec.containers[0].securityContext.privileged], ['nvidia', undefined, undefined]);
        assert.ok(spec.containers[0].args.includes(`--listen=0.0.0.0:${port}`));

        const monitor = (await cluster.ask('GET', `/apis/monitoring.coreos.com/v1/${here}/podmonitors/gpuvet`)).spec;
        assert.deepEqual([monitor.selector.matchLabels, monitor.podMetricsEndpoints[0].port], [metadata.labels, spec.containers[0].ports[0].name]);
        const rules = (await cluster.ask('GET', `/apis/monitoring.coreos.com/v1/${here}/prometheusrules/gpuvet`)).spec;
        fs.writeFileSync(path.join(folders.tmp, 'gpuvet-rules.yml'), JSON.stringify(rules));
        fs.copyFileSync(path.join(sourceDir, 'contrib/prometheus/gpuvet-rules.test.yml'), path.join(folders.tmp, 'test.yml'));
        await succeed('promtool', ['test', 'rules', path.join(folders.tmp, 'test.yml')]);
    });
});
