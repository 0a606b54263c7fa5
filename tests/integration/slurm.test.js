/** contrib/slurm, run by the real slurmd. */
import assert from 'node:assert/strict';
import test from 'node:test';
import { card, startDaemon } from '../scenarios/support/daemon.js';
import { faultLayer } from '../scenarios/support/programs.js';
import { Cluster } from './support/slurm.js';

test('a node', async (t) => {
    const devices = [card(1), card(2)];
    const layer = faultLayer({ devices });
    let daemon = await startDaemon(t, { env: layer.env });
    await daemon.statusWhen((status) => status.state === 'ok');
    const cluster = new Cluster();
    cluster.watch(daemon);
    t.after(() => cluster.stop());
    await cluster.start();

    const holds = async () => (await daemon.get('status')).holds.map((/** @type {any} */ hold) => hold.name).sort();
    const atRest = () =>
        daemon.statusWhen((status) => status.devices.every((/** @type {any} */ each) => each.activity !== 'running' && !each.queued));
    /** @returns {Promise<string[]>} the device and profile of each triggered run that was made to its end */
    const triggered = async () => {
        await atRest();
        const runs = (await daemon.get('runs')).runs.filter((/** @type {any} */ run) => run.cause === 'trigger' && !run.paused);
        return runs.map((/** @type {any} */ run) => `${run.device.name} ${run.profile}`).sort();
    };
    /** @param {Parameters<typeof layer.change>[0]} plan for the survey that follows */
    const changeRig = async (plan) => {
        await daemon.command('pause', {});
        layer.change(plan);
        await daemon.command('resume', {});
    };

    await t.test('is held while any job runs, and tested when the last has ended', async () => {
        const [first, second] = await Promise.all([cluster.startJob(), cluster.startJob()]);
        await cluster.runScript('health-check');
        assert.deepEqual(await holds(), [`slurm-${first.id}`, `slurm-${second.id}`].sort());
        assert.ok((await daemon.get('status')).holds.every((/** @type {any} */ hold) => hold.until && !hold.devices));
        await first.end();
        assert.deepEqual([await holds(), await triggered()], [[`slurm-${second.id}`], []]);
        await second.end();
        assert.deepEqual([await holds(), await triggered()], [[], ['Card 1 quick', 'Card 2 quick']]);
    });

    await t.test("has only the job's GPUs held and tested, if they are named", async () => {
        cluster.watch(daemon, `GPUVET_GPUS='${devices[1].pci} ${devices[0].pci}'`);
        const [withGpu, without] = await Promise.all([cluster.startJob('--gres=gpu:1'), cluster.startJob()]);
        const status = await daemon.get('status');
        assert.deepEqual(status.holds.map((/** @type {any} */ hold) => [hold.name, hold.devices]), [[`slurm-${withGpu.id}`, devices[1].pci]]);
        await Promise.all([withGpu.end(), without.end()]);
        assert.deepEqual([await holds(), await triggered()], [[], ['Card 1 quick', 'Card 2 quick', 'Card 2 quick']]);
        cluster.watch(daemon);
    });

    await t.test('runs jobs while the daemon is down, and loses the hold that this orphans', async () => {
        await daemon.command('pause', { hold: 'upgrade', devices: devices[0].pci });
        const before = await cluster.startJob();
        await daemon.stop();
        const during = await cluster.startJob();
        await Promise.all([before.end(), during.end()]);
        assert.deepEqual(await cluster.node(), { state: 'IDLE', reason: '' });
        assert.match(cluster.said(), /gpuvet pause failed: .*nothing answers/);

        daemon = await startDaemon(t, { env: layer.env, stateDir: daemon.stateDir });
        assert.deepEqual(await holds(), [`slurm-${before.id}`, 'upgrade']);
        cluster.watch(daemon);
        // The hold has kept the daemon from its drivers, so its health is unknown until the hold is gone.
        await daemon.statusWhen((status) => status.holds.length === 1);
        await daemon.command('resume', { hold: 'upgrade' });
        await atRest();
    });

    await t.test('has its scripts give up on a daemon that hangs', async () => {
        daemon.process.kill('SIGSTOP');
        try {
            await Promise.all(['prolog', 'epilog', 'health-check'].map((name) => cluster.runScript(name, { SLURM_JOB_ID: '999' })));
        } finally {
            daemon.process.kill('SIGCONT');
        }
        assert.doesNotMatch(cluster.said(), /did not answer in time/, "the scripts' limit comes long before gpuvet's own");
        assert.match(cluster.said(), /the prolog failed or ran out of time, so job 999 may have no hold/);
        await cluster.runScript('epilog', { SLURM_JOB_ID: '998' });
        await daemon.statusWhen((status) => !status.holds.length);
        await atRest();
    });

    await t.test('is drained with a reason while a card is missing, and resumed when it is back', async () => {
        await changeRig({ devices: devices.slice(0, 1) });
        const { reason } = await cluster.nodeWhen(({ state }) => state === 'IDLE+DRAIN');
        assert.match(reason, /^gpuvet CRITICAL: reseat: \S+ \(00f0:02:00\.0\) missing: no driver lists it$/);
        await changeRig({ devices });
        assert.equal((await cluster.nodeWhen(({ state }) => state === 'IDLE')).reason, '');
    });

    await t.test("keeps an administrator's drain and its reason", async () => {
        const theirs = { state: 'IDLE+DRAIN', reason: 'gpuvet: new fans' };
        await cluster.update('State=DRAIN', `Reason=${theirs.reason}`);
        await cluster.runScript('health-check');
        assert.deepEqual(await cluster.node(), theirs);
        layer.change({ devices, faults: [{ name: 'flipped_bit', device: 0 }] });
        await daemon.command('runs', {}, 202);
        await daemon.statusWhen((status) => status.health.severity === 'critical');
        await cluster.runScript('health-check');
        assert.deepEqual(await cluster.node(), theirs);
    });

    await t.test('is drained for a fault, and stays so while the daemon is down', async () => {
        const { action } = await daemon.statusWhen((status) => status.action !== 'wait');
        await cluster.update('State=RESUME');
        const drained = await cluster.nodeWhen(({ state }) => state === 'IDLE+DRAIN');
        assert.match(drained.reason, /^gpuvet CRITICAL: \w+: \S+ \(00f0:01:00\.0\) failing: wrong answer in/);
        assert.equal(drained.reason.split(': ')[1], action);
        await daemon.stop();
        await cluster.runScript('health-check');
        assert.deepEqual(await cluster.node(), drained);
    });

    await t.test('takes jobs with a driver bug that was always there', async () => {
        daemon = await startDaemon(t, { env: faultLayer({ devices, faults: ['optimiser_bug'] }).env });
        await daemon.deviceWhen((device) => device.incidents[0]?.cause);
        cluster.watch(daemon);
        await cluster.nodeWhen(({ state }) => state === 'IDLE');
        await cluster.runScript('health-check');
        assert.deepEqual([(await daemon.get('status')).state, await cluster.node()], ['failing', { state: 'IDLE', reason: '' }]);
    });
});
