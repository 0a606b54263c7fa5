/** contrib/slurm, run by the real slurmd. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { card, startDaemon } from '../scenarios/support/daemon.js';
import { CHEAP_CHECK, execute, faultLayer, gpuvet, temporaryFolder } from '../scenarios/support/programs.js';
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
    const heldDevices = async () => (await daemon.get('status')).holds.map((/** @type {any} */ hold) => hold.devices);
    const lastRuns = async () => (await atRest()).devices.map((/** @type {any} */ each) => each.last_run.id);
    /** @param {...string} flags */
    const qualify = (...flags) =>
        execute(gpuvet, ['qualify', '--url', daemon.url, '--token-file', `${daemon.stateDir}/token`, '--config', '/dev/null',
            '--output', temporaryFolder(), '--check', CHEAP_CHECK, ...flags]);
    /** @param {Parameters<typeof layer.change>[0]} plan for the survey that follows */
    const changeRig = async (plan) => {
        await daemon.command('pause', {});
        layer.change(plan);
        await daemon.command('resume', {});
    };

    await t.test('is held while any job runs, and not tested after the last unless that is due', async () => {
        const before = await lastRuns();
        const [first, second] = await Promise.all([cluster.startJob(), cluster.startJob()]);
        await cluster.runScript('health-check');
        assert.deepEqual(await holds(), [`slurm-${first.id}`, `slurm-${second.id}`].sort());
        assert.ok((await daemon.get('status')).holds.every((/** @type {any} */ hold) => hold.until && hold.devices === 'all'));
        await first.end();
        assert.deepEqual(await holds(), [`slurm-${second.id}`]);
        await second.end();
        assert.deepEqual([await holds(), await lastRuns()], [[], before]);
    });

    await t.test("has only the job's GPUs held, if they are named", async () => {
        cluster.watch(daemon, `GPUVET_GPUS='${devices[1].pci} ${devices[0].pci}'`);
        const [withGpu, without] = await Promise.all([cluster.startJob('--gres=gpu:1'), cluster.startJob()]);
        assert.deepEqual([await holds(), await heldDevices()], [[`slurm-${withGpu.id}`], [devices[1].pci]]);
        await Promise.all([withGpu.end(), without.end()]);
        assert.deepEqual(await holds(), []);
        cluster.watch(daemon);
    });

    await t.test('has its GPUs counted by address under AutoDetect, and no Slurm command in a prolog or epilog', async () => {
        const folder = temporaryFolder();
        for (const name of ['scontrol', 'squeue', 'sinfo']) fs.writeFileSync(`${folder}/${name}`, `#!/bin/sh\ntouch ${folder}/called\n`, { mode: 0o755 });
        const [low, high] = [`0000${devices[0].pci.toUpperCase()}`, devices[1].pci];
        for (const [gres, gpus, held] of [
            ['autodetect=nvml # all\n', `${high} ${low}`, low],
            ['#AutoDetect=nvml\nAutoDetect=off\n', `${high} ${low}`, high],
            ['AutoDetect=nvml\nNodeName=node2 AutoDetect=off\n', `${high} ${low}`, `${low},${high}`],
            ['AutoDetect=rsmi\n', `${devices[1].uuid} ${low}`, 'all'],
        ]) {
            fs.writeFileSync(`${folder}/gres.conf`, gres);
            // The health check runs meanwhile with the same settings, and must not lift this job's hold.
            const own = `SLURM_CONF=${folder}/slurm.conf PATH=${folder}:$PATH`;
            cluster.watch(daemon, `GPUVET_GPUS='${gpus}'\n[ -n "$SLURM_JOB_ID" ] || exit 0\n${own}`);
            await cluster.runScript('prolog', { SLURM_JOB_ID: '77', SLURM_JOB_GPUS: '0' });
            assert.equal((await daemon.get('status')).holds.find((/** @type {any} */ hold) => hold.name === 'slurm-77').devices, held, gres);
            await cluster.runScript('epilog', { SLURM_JOB_ID: '77', SLURM_JOB_GPUS: '0' });
        }
        assert.ok(!fs.existsSync(`${folder}/called`));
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
        await cluster.runScript('health-check');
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

    await t.test('returns once it has been qualified with a note, unless a person drained it', async () => {
        const { stateDir } = daemon;
        daemon = await startDaemon(t, { env: layer.env, stateDir });
        cluster.watch(daemon);
        await daemon.statusWhen((status) => status.drivers[0]?.state === 'ok');
        assert.equal((await qualify('--note', 'reseated')).status, 1);
        layer.change({ devices });
        assert.equal((await qualify()).status, 0);
        await cluster.runScript('health-check');
        assert.equal((await cluster.node()).state, 'IDLE+DRAIN');
        assert.equal((await qualify('--note', 'new riser')).status, 0);
        await cluster.nodeWhen(({ state }) => state === 'IDLE');

        await cluster.update('State=DRAIN', 'Reason=new fans');
        assert.equal((await qualify('--note', 'new fans')).status, 0);
        await cluster.runScript('health-check');
        assert.deepEqual(await cluster.node(), { state: 'IDLE+DRAIN', reason: 'new fans' });
        await cluster.update('State=RESUME');
    });

    await t.test('takes jobs with a driver bug that was always there', async () => {
        daemon = await startDaemon(t, { env: faultLayer({ devices, faults: ['optimiser_bug'] }).env });
        await daemon.deviceWhen((device) => device.incidents[0]?.cause);
        await daemon.statusWhen(({ health }) => health.severity === 'warning');
        cluster.watch(daemon);
        await cluster.runScript('health-check');
        assert.deepEqual([(await daemon.get('status')).state, await cluster.node()], ['failing', { state: 'IDLE', reason: '' }]);
    });
});
