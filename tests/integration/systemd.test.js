/** The shipped unit under a real systemd. */
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildDir, CHEAP_CHECK, execute, sourceDir, temporaryFolder } from '../scenarios/support/programs.js';
import { bootMachine, install, makeVariable, writeFile } from '../systemd/machine.js';

/** @typedef {import('../systemd/machine.js').Machine} Machine */

const stage = install();
const bin = makeVariable('bindir');
const unit = fs.readFileSync(path.join(buildDir, 'systemd/gpuvet.service'), 'utf8');
const CONFIGURATION = `${makeVariable('sysconfdir')}/gpuvet/gpuvet.ini`;
const CHEAP_TESTS = `[tests]\ndevices = all\ncheck = ${CHEAP_CHECK}\n`;
const HEALTHY = 'ok: pocl-cpu-0 is ok: 1 check passed';
const POCL_ALONE = 'Environment=OCL_ICD_VENDORS=libpocl.so.2';
const PLAN = '/var/lib/gpuvet/plan';
const WITH_FAULTS = `Environment=OPENCL_LAYERS=/opt/faults.so GPUVET_LAYER_PLAN=${PLAN}`;

writeFile(path.join(stage, CONFIGURATION), CHEAP_TESTS);
writeFile(path.join(stage, 'opt/faults.so'), fs.readFileSync(path.join(buildDir, 'tests/layer/faults.so')));

/**
 * @param {import('node:test').TestContext} t
 * @param {string[]} settings for the unit, none of which loosens it
 * @returns {Promise<Machine | null>} with the service ready to be started
 */
async function prepare(t, settings) {
    const machine = await bootMachine(t, stage);
    await machine?.run(`systemd-sysusers ${makeVariable('sysusersdir')}/gpuvet.conf`);
    await machine?.dropIn(settings);
    return machine;
}

/** @param {Machine} machine @param {string} matches for journalctl @returns {Promise<any[]>} at least one entry */
async function entries(machine, matches) {
    const lines = await machine.until(`journalctl --output json _SYSTEMD_UNIT=gpuvet.service ${matches} | grep .`);
    return lines.split('\n').map((line) => JSON.parse(line));
}

const withoutAnalyze = Boolean(spawnSync('systemd-analyze', ['--version']).error) && 'systemd is not installed';

test("the unit's exposure is at most 3.0, and each exception has its reason", { skip: withoutAnalyze }, async () => {
    const file = path.join(temporaryFolder(), 'gpuvet.service');
    fs.writeFileSync(file, unit);
    const rating = await execute('systemd-analyze', ['security', '--offline=true', '--threshold=30', '--json=short', file]);
    assert.equal(rating.status, 0, rating.stdout + rating.stderr);

    const open = JSON.parse(rating.stdout).filter((/** @type {any} */ item) => item.set === false);
    assert.ok(open.length > 0);
    const isExplained = (/** @type {string} */ setting) =>
        new RegExp(`^#   (\\w+=, )?${setting}=.*  \\w|^# .*\\n${setting}=`, 'm').test(unit);
    const settings = open.map((/** @type {any} */ item) => item.name.replace(/=.*/, ''));
    assert.deepEqual(settings.filter((/** @type {string} */ setting) => !isExplained(setting)), []);
});

test('the life of the service', async (t) => {
    const machine = await prepare(t, [POCL_ALONE, WITH_FAULTS, 'RestartSec=100ms', 'StartLimitBurst=100']);
    if (!machine) return;
    machine.write(PLAN, '');

    await t.test('it answers as soon as systemd calls it started, without privileges', async () => {
        await machine.run('systemctl start gpuvet && curl --silent --fail http://127.0.0.1:9477/healthz');
        const pid = await machine.property('MainPID');
        assert.equal(await machine.run(`ps -o user= -p ${pid}`), 'gpuvet');
        assert.deepEqual((await machine.run(`ps -o supgrp= -p ${pid}`)).split(',').sort(), ['gpuvet', 'render', 'video']);
        // The test machine has no CAP_SYSLOG to grant.
        assert.match(await machine.run(`cat /proc/${pid}/status`), /^CapInh:\t0+\nCapPrm:\t0+\nCapEff:\t0+\nCapBnd:\t0+\nCapAmb:\t0+$[^]*^NoNewPrivs:\t1$[^]*^Seccomp:\t2$/m);
    });

    await t.test('systemctl status shows the verdict', async () => {
        await machine.propertyWhen('StatusText', HEALTHY);
        assert.ok((await machine.run('systemctl status gpuvet')).includes(`Status: "${HEALTHY}"`));
    });

    await t.test('a reload applies the file; a wrong one fails the reload, and the service goes on', async () => {
        const pid = await machine.property('MainPID');
        machine.write(CONFIGURATION, `${CHEAP_TESTS}expected_gpus = 2\n`);
        await machine.run('systemctl reload gpuvet');
        await machine.propertyWhen('StatusText', 'missing: .*');

        machine.write(CONFIGURATION, `${CHEAP_TESTS}expected_gpus = two\n`);
        assert.notEqual((await machine.attempt('systemctl reload gpuvet')).status, 0);
        await machine.until('journalctl --unit gpuvet --priority err | grep "old configuration stays.*gpuvet.ini:4"');
        await machine.propertyWhen('SubState', 'running');

        machine.write(CONFIGURATION, CHEAP_TESTS);
        await machine.run('systemctl reload gpuvet');
        await machine.propertyWhen('StatusText', HEALTHY);
        assert.equal(await machine.property('MainPID'), pid);
    });

    await t.test('after SIGKILL it comes back with its history', async () => {
        const [first] = (await machine.get('runs')).runs;
        await machine.run(`kill -KILL ${await machine.property('MainPID')}`);
        await machine.propertyWhen('NRestarts', '1');
        await machine.propertyWhen('SubState', 'running');
        assert.equal((await machine.get(`runs/${first.id}`)).seed, first.seed);
    });

    await t.test('any user may read the accepted defects, and nothing else of its state', async () => {
        const folder = '/var/lib/gpuvet/known-defects.d';
        await machine.run(`install -d -m 750 -o gpuvet ${folder} && install -m 640 -o gpuvet /dev/null ${folder}/a.ini`);
        await machine.run('systemctl restart gpuvet');
        assert.equal(await machine.run('stat -c %a /var/lib/gpuvet'), '751');
        const readable = await machine.run('find /var/lib/gpuvet -perm -o=r ! -name "plan*" | sort');
        assert.equal(readable, `${folder}\n${folder}/a.ini`);
    });

    await t.test('a stop in the middle of a run is clean, and blames no one', async () => {
        machine.write(PLAN, 'fault name=hang\n');
        await machine.run(`${bin}/gpuvet trigger`);
        await machine.until(`grep -x hang ${PLAN}.log`);
        await machine.run('systemctl stop gpuvet');
        assert.deepEqual([await machine.property('Result'), await machine.property('ExecMainStatus')], ['success', '0']);
        assert.equal((await machine.attempt('pgrep --uid gpuvet')).stdout, '');
        assert.equal(await machine.run('find /var/lib/gpuvet/running -type f -size +0'), '');

        machine.write(PLAN, '');
        await machine.run(`systemctl start gpuvet && ${bin}/gpuvet trigger --wait`);
        assert.deepEqual((await machine.get('incidents')).incidents, []);
        assert.deepEqual([...new Set((await machine.get('runs')).runs.map((/** @type {any} */ run) => run.outcome))], ['pass']);
    });

    await t.test('the journal finds a fault by its device, check, run and incident', async () => {
        machine.write(PLAN, 'fault name=flipped_bit\n');
        assert.equal((await machine.attempt(`${bin}/gpuvet trigger --wait`)).status, 1);
        await machine.propertyWhen('StatusText', 'failing: pocl-cpu-0 .*');
        const [incident] = (await machine.get('incidents')).incidents;

        const [fault] = await entries(machine, `GPUVET_DEVICE=pocl-cpu-0 GPUVET_CHECK=${CHEAP_CHECK} PRIORITY=4`);
        assert.match(fault.MESSAGE, new RegExp(`^pocl-cpu-0: fail in ${CHEAP_CHECK}: `));
        assert.equal(fault.SYSLOG_IDENTIFIER, 'gpuvetd');
        assert.equal((await machine.get(`runs/${fault.GPUVET_RUN}`)).outcome, 'fail');
        const [opened] = await entries(machine, `GPUVET_INCIDENT=${incident.id}`);
        assert.match(opened.MESSAGE, /^incident \d+ opened/);
        assert.deepEqual([opened.GPUVET_DEVICE, opened.GPUVET_CHECK], ['pocl-cpu-0', CHEAP_CHECK]);
        assert.match((await entries(machine, 'GPUVET_DEVICE=pocl-cpu-0 PRIORITY=6'))[0].MESSAGE, /is ok after a quick run/);
    });

    await t.test('the watchdog leaves it alone while it lives, and restarts it once it freezes', async () => {
        await machine.dropIn([POCL_ALONE, 'RestartSec=100ms', 'StartLimitBurst=100', 'WatchdogSec=3s']);
        await machine.run('systemctl stop gpuvet && systemctl start gpuvet');
        const pid = await machine.property('MainPID');
        await sleep(5000);
        assert.equal(await machine.property('MainPID'), pid);
        await machine.run(`kill -STOP ${pid}`);
        await machine.until('journalctl --unit gpuvet | grep "Watchdog timeout"');
        await machine.propertyWhen('NRestarts', '1');
        await machine.propertyWhen('SubState', 'running');
    });

    await t.test('a wrong file fails the start once, with its line in the journal', async () => {
        machine.write(CONFIGURATION, '[schedule]\ninterval = soon\n');
        assert.notEqual((await machine.attempt('systemctl restart gpuvet')).status, 0);
        await machine.propertyWhen('SubState', 'failed');
        await machine.until('journalctl --unit gpuvet --priority err | grep "gpuvet.ini:2: interval"');
    });
});

test('checks and generated kernels are built and run in the sandbox, on PoCL and on Rusticl', async (t) => {
    const drivers = 'Environment=OCL_ICD_VENDORS=/opt/vendors RUSTICL_ENABLE=llvmpipe LP_CL=1';
    const machine = await prepare(t, [drivers]);
    if (!machine) return;
    machine.write('/opt/vendors/pocl.icd', 'libpocl.so.2\n');
    machine.write('/opt/vendors/rusticl.icd', 'libRusticlOpenCL.so.1\n');
    await machine.run('systemctl start gpuvet');
    await machine.until(`[ "$(journalctl --unit gpuvet | grep -c 'after a quick run')" -ge 2 ]`);
    const { devices } = await machine.get('status');
    const seen = devices.map((/** @type {any} */ device) => [device.id.split('-')[0], device.state, device.last_run.counts.pass]);
    assert.deepEqual(seen.sort(), [['pocl', 'ok', 1], ['rusticl', 'ok', 1]], JSON.stringify(devices));

    // ExecStartPost= has the same sandbox, and only `gpuvet run` can end a search by count.
    const search = `${bin}/gpuvet run --json --devices all --profile fuzz --seed 1 --jobs 1 --limit 1 --timeout 2m`;
    await machine.dropIn([drivers, `ExecStartPost=/bin/sh -c '${search} >/var/lib/gpuvet/search'`]);
    await machine.run('install -d -o gpuvet -g gpuvet /var/cache/gpuvet/gpuvet-fuzz-left && systemctl restart gpuvet');
    const { runs } = JSON.parse(await machine.run('cat /var/lib/gpuvet/search'));
    assert.deepEqual(runs.map((/** @type {any} */ run) => run.results[0].metrics.programs.value), [1, 1]);
    await machine.until('! ls -d /var/cache/gpuvet/gpuvet-fuzz-*');
});

test('a command, and a webhook over TLS to a host name, work from the sandbox', async (t) => {
    const machine = await prepare(t, [POCL_ALONE]);
    if (!machine) return;
    await machine.run(`mkdir -p /etc/ssl/certs && openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes \\
        -config /dev/null -subj /CN=localhost -keyout /opt/key -out /etc/ssl/certs/ca-certificates.crt`);
    const receiver = path.join(sourceDir, 'tests/systemd/receiver.js');
    const listening = spawn('nsenter', ['--target', machine.init, '--net', process.execPath, receiver, `/proc/${machine.init}/root`]);
    t.after(() => listening.kill());
    await machine.until('test -e /opt/posts');

    machine.write('/opt/notify', '#!/bin/sh\ncat >/tmp/draft && cp /tmp/draft /var/lib/gpuvet/told\n', 0o755);
    machine.write(CONFIGURATION, `${CHEAP_TESTS}expected_gpus = 1\n[notify]\ncommand = /opt/notify\nwebhook_file = hook\n`);
    const secret = path.join(path.dirname(CONFIGURATION), 'hook');
    machine.write(secret, 'https://localhost:8443/\n', 0o640);
    await machine.run(`chgrp gpuvet ${secret} && systemctl start gpuvet`);
    for (const file of ['/var/lib/gpuvet/told', '/opt/posts'])
        assert.match(JSON.parse(await machine.until(`grep -m 1 missing ${file}`)).text, /missing/);
});

test('a freshly booted NVIDIA machine', async (t) => {
    // ExecStartPost= runs as the daemon does, in the same sandbox.
    const nodes = ['nvidia-uvm', 'nvidia0', 'nvidia3', 'nvidiactl'].map((name) => `/dev/${name}`);
    const probe = `${nodes.map((node) => `: <>${node}`).join('; ')}; test -d /proc/driver`;
    const machine = await prepare(t, [POCL_ALONE, `ExecStartPost=/bin/sh -ec '${probe}'`]);
    if (!machine) return;

    await t.test('has no nodes without the helper', async () => {
        assert.notEqual((await machine.attempt('systemctl start gpuvet')).status, 0);
        await machine.run('systemctl stop gpuvet');
    });

    await t.test('gets every node before the daemon starts, and the sandbox can open them', async () => {
        machine.write('/usr/bin/nvidia-modprobe', fs.readFileSync(path.join(sourceDir, 'tests/systemd/nvidia-modprobe')), 0o755);
        await machine.run('systemctl start gpuvet');
        assert.deepEqual((await machine.run('ls /dev/nvidia*')).split('\n'), nodes);
    });

    await t.test('starts the daemon even if the helper fails or hangs', async () => {
        await machine.dropIn([POCL_ALONE]);
        machine.write('/etc/systemd/system/gpuvet.service', unit.replace(/(timeout --signal=KILL) \d+/, '$1 0.5'));
        for (const script of ['exit 1', 'exec sleep 1000']) {
            machine.write('/usr/bin/nvidia-modprobe', `#!/bin/sh\n${script}\n`);
            await machine.run('systemctl daemon-reload && timeout 100 systemctl restart gpuvet');
            assert.equal(await machine.property('SubState'), 'running');
        }
    });
});
