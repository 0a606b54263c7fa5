/** contrib/prometheus and contrib/grafana, against the real Prometheus and Alertmanager. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { fakeCard } from '../scenarios/support/card.js';
import { card, eventually, startDaemon } from '../scenarios/support/daemon.js';
import { fakeKernelLog, xid } from '../scenarios/support/kernel_log.js';
import { CHEAP_CHECK, sourceDir } from '../scenarios/support/programs.js';
import { contrib, serve, startMonitoring } from './support/prometheus.js';
import { succeed } from './support/services.js';

const AWKWARD_NAME = 'Twin "9000" \\ {a="b"} é';
const ECHOES = 199;
/** @type {import('../scenarios/support/card.js').CardState} a healthy card's, besides those that every fake one has */
const ALL_SENSORS = {
    eccSinceReset: 0, energyJ: 5000, remappedRows: 0, recoveryAction: 0, clockReasons: 0, slowdownC: 90, memoryC: 50,
    memoryLimitC: 95, pcieReplays: 0, cardGeneration: 4, cardWidth: 16, cores: 128, busBits: 64, topCoreMhz: 1800,
    topMemoryMhz: 1200,
};

/** @param {...string} parts of a path in the sources */
const read = (...parts) => fs.readFileSync(path.resolve(sourceDir, ...parts), 'utf8');

/**
 * @param {string} text
 * @param {RegExp} pattern global, with one group
 * @returns {string[]} the distinct matches, sorted
 */
const namesIn = (text, pattern) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))].sort();

test('the configurations are valid, and every alert has a test that passes', async () => {
    await succeed('promtool', ['check', 'config', `${contrib}/prometheus.yml`]);
    await succeed('amtool', ['check-config', `${contrib}/alertmanager.yml`]);
    await succeed('promtool', ['test', 'rules', `${contrib}/gpuvet-rules.test.yml`]);
    const alerts = namesIn(read(contrib, 'gpuvet-rules.yml'), /- alert: (\w+)/g);
    assert.deepEqual(namesIn(read(contrib, 'gpuvet-rules.test.yml'), /alertname: (\w+)\n +exp_alerts:\n/g), alerts);
    assert.deepEqual(namesIn(read('docs/monitoring.md'), /`(Gpuvet\w+)`/g), alerts);
});

/**
 * @param {import('node:test').TestContext} t
 * @param {string} driver
 * @param {import('../scenarios/support/programs.js').Disguise[]} devices
 * @param {{checks?: string[], state?: import('../scenarios/support/card.js').CardState, logged?: string[]}} [options]
 */
async function startRig(t, driver, devices, { checks = [], state, logged = [] } = {}) {
    const cards = fakeCard({ devices: devices.map((device) => ({ ...device, driver })), faults: ['steady'], state });
    const log = fakeKernelLog();
    log.add(...logged);
    const daemon = await startDaemon(t, { env: { ...cards.env, ...log.env }, checks: [CHEAP_CHECK, ...checks] });
    await daemon.statusWhen((status) => status.state === 'ok');
    return { cards, daemon, metrics: async () => (await daemon.request('/metrics')).body };
}

test('a fleet', async (t) => {
    /** @param {number} number */
    const twin = (number) => ({ ...card(number), name: AWKWARD_NAME, allocationLimit: 1 << 25 });
    const [buggy, flaky, quiet] = await Promise.all([
        startRig(t, '1.9', [twin(1)], { checks: ['throughput.memory_bandwidth', 'throughput.fp64', 'throughput.launch_latency'] }),
        startRig(t, '1.0', [twin(2), twin(3)], { state: ALL_SENSORS, logged: [xid(31).replace('0000:01', '00f0:02')] }),
        startRig(t, '1.0', [twin(4)]),
    ]);

    // Further rigs give the first one's page: at first as it was while healthy.
    const pages = { healthy: await buggy.metrics(), failing: '', failingEchoes: 0 };
    const echo = await serve(t, (url) => (Number(url.slice(1)) < pages.failingEchoes ? pages.failing : pages.healthy));
    const { notifications, ask, query, queryWhenAny } = await startMonitoring(t, [
        ...Object.entries({ buggy, flaky, quiet }).map(([instance, rig]) => ({
            targets: [new URL(rig.daemon.url).host],
            labels: { instance },
        })),
        ...Array.from({ length: ECHOES }, (_, i) => ({
            targets: [echo],
            labels: { instance: `echo${i}`, __metrics_path__: `/${i}` },
        })),
    ]);
    /** @param {string} name @param {string} [instance] */
    const alertsOf = (name, instance) =>
        notifications.flatMap((each) => each.alerts).filter(({ labels }) => labels.alertname === name && labels.instance === instance);
    /** @param {string} name @param {string} [instance] */
    const arrival = (name, instance) => eventually(() => alertsOf(name, instance)[0], () => JSON.stringify(notifications));

    await t.test("raises no alert while healthy, and a driver's text arrives as it was", async () => {
        for (let run = 1; run < 5; run++) await buggy.daemon.runNow({ checks: ['throughput.fp64'] });
        await queryWhenAny(`sum(gpuvet_rig_state{state="ok"}) == ${ECHOES + 3}`);
        assert.equal((await queryWhenAny('gpuvet_device_info{instance="quiet"}'))[0].metric.model, AWKWARD_NAME);
        await queryWhenAny('gpuvet:speed_over_model_median');
        // With its shortened wait this one can fire before the first scrape, until the rules are next evaluated.
        await queryWhenAny('absent(ALERTS{alertname="GpuvetNoRigs"})');
        // On a loaded machine a scrape may miss its shortened deadline.
        assert.deepEqual(await query('ALERTS{alertname!="GpuvetRigSilent"}'), []);
    });

    await t.test('tells of a bad card by name', async () => {
        flaky.cards.change({ faults: [{ name: 'flipped_bit', device: 0 }] });
        await flaky.daemon.command('runs', {}, 202);
        const device = await flaky.daemon.deviceWhen((each) => each.incidents[0]?.cause);
        const { labels, annotations } = await arrival('GpuvetDeviceFailing', 'flaky');
        assert.deepEqual([labels.device, labels.severity], [device.id, 'critical']);
        assert.equal(annotations.summary, `${device.id} on flaky is failing`);
        assert.equal(annotations.card, device.pci);
        const needy = await queryWhenAny('gpuvet:card_action{action="replace"}');
        assert.deepEqual(needy.map(({ metric }) => [metric.instance, metric.device, metric.pci]), [['flaky', device.id, device.pci]]);
    });

    await t.test('tells once of a driver bug that spreads over 200 rigs', async () => {
        await buggy.daemon.command('pause', {});
        const devices = buggy.cards.devices.map((device) => ({ ...device, driver: '2.0' }));
        buggy.cards.change({ devices, faults: ['steady', { name: 'optimiser_bug', only: 'local_exchange' }] });
        await buggy.daemon.command('resume', {});
        await buggy.daemon.deviceWhen((device) => device.action === 'report_driver_bug');
        // A few echoes keep the alert firing if a scrape misses its shortened deadline.
        Object.assign(pages, { failing: await buggy.metrics(), failingEchoes: 4 });
        const { labels } = await arrival('GpuvetDriverFault');
        assert.deepEqual([labels.check, labels.severity, labels.driver.endsWith(' 2.0')], [CHEAP_CHECK, 'warning', true]);
        for (const echoes of [4, ECHOES]) {
            pages.failingEchoes = echoes;
            await queryWhenAny(`count(gpuvet:driver_fault) == ${echoes + 1}`);
        }
    });

    await t.test('tells of a missing card, which keeps its series, and of a silent rig', async () => {
        const seriesOf = (/** @type {string} */ page) => page.replace(/ \S+$/gm, '').split('\n').sort();
        const before = await flaky.metrics();
        await Promise.all([quiet.daemon.stop(), flaky.daemon.command('pause', {})]);
        flaky.cards.change({ devices: flaky.cards.devices.slice(0, 1) });
        await flaky.daemon.command('resume', {});
        const { id } = (await flaky.daemon.statusWhen((status) => status.devices[1].missing)).devices[1];
        assert.deepEqual(seriesOf(await flaky.metrics()), seriesOf(before));
        assert.equal((await arrival('GpuvetDeviceMissing', 'flaky')).labels.device, id);
        await arrival('GpuvetRigSilent', 'quiet');
    });

    await t.test('has said no more of the driver bug since', () => {
        assert.equal(alertsOf('GpuvetDriverFault').length, 1, JSON.stringify(notifications));
        const byEchoes = notifications.flatMap((each) => each.alerts).filter(({ labels }) => /^echo/.test(labels.instance));
        assert.deepEqual(byEchoes.filter(({ labels }) => labels.alertname !== 'GpuvetRigSilent'), []);
    });

    await t.test('has pages that promtool finds nothing wrong with, and that the manual covers', async () => {
        const all = [pages.healthy, pages.failing, await flaky.metrics()];
        for (const input of all) {
            const { status, stdout, stderr } = spawnSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' });
            assert.deepEqual([status, stdout + stderr], [0, '']);
        }
        const metrics = namesIn(all.join(''), /^# TYPE (\w+)/gm);
        assert.deepEqual(namesIn(read('docs/monitoring.md'), /`((?:gpuvet|process)_\w+)`/g), metrics);
        assert.deepEqual(namesIn(read(contrib, 'gpuvet-rules.yml'), /\b(gpuvet_\w+)/g).filter((name) => !metrics.includes(name)), []);
    });

    await t.test("gives data for every query of Grafana's dashboard, and evaluates every rule", async () => {
        const { panels, templating } = JSON.parse(read('contrib/grafana/gpuvet-fleet.json'));
        const variable = templating.list.find((/** @type {any} */ each) => each.name === 'rig');
        const [, selector, label] = variable.query.match(/^label_values\((.*), (\w+)\)$/);
        assert.ok((await ask(`label/${label}/values`, { 'match[]': selector })).includes('buggy'));
        const end = Date.now() / 1000;
        for (const { title, targets } of panels) {
            for (const { expr, instant } of targets) {
                for (const rigs of [variable.allValue, '(buggy|flaky)']) {
                    const parameters = { query: expr.replaceAll('$rig', rigs), start: `${end - 10}`, end: `${end}`, step: '5' };
                    const { result } = await ask(instant ? 'query' : 'query_range', parameters);
                    assert.ok(result.length && !JSON.stringify(result).includes('"NaN"'), `no data for '${title}': ${parameters.query}`);
                }
            }
        }
        /** @param {string} title @returns {Promise<Record<string, string>[]>} */
        const rowsOf = async (title) => {
            const { targets } = panels.find((/** @type {any} */ panel) => panel.title === title);
            return (await query(targets[0].expr.replaceAll('$rig', '(buggy|flaky)'))).map(({ metric }) => metric);
        };
        assert.deepEqual((await rowsOf('Cards that need an action')).map((row) => `${row.action} ${row.instance} ${row.pci}`).sort(),
            ['replace flaky 00f0:02:00.0', 'report_driver_bug buggy 00f0:01:00.0', 'reseat flaky 00f0:03:00.0']);
        const [slowest] = await rowsOf('Slowest against their model');
        assert.deepEqual([slowest.instance, slowest.pci, slowest.model], ['buggy', '00f0:01:00.0', AWKWARD_NAME]);
        const { groups } = await ask('rules', {});
        assert.deepEqual(groups[0].rules.filter((/** @type {any} */ rule) => rule.health !== 'ok'), []);
    });
});
