/** `gpuvet report` for an incident or a device, by the very command that the daemon gives. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { fakeCard } from './support/card.js';
import { startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, execute, gpuvet, poclEnvironment, temporaryFolder } from './support/programs.js';

const H100 = { serial: '1652923017935', board: '692-2G520-0200-000', vbios: '96.00.74.00.01' };
const TWINS = [{ name: 'Twin <b>|' }, { name: 'Twin <b>|' }];
const base = { ...poclEnvironment(), GPUVET_SHRINK: '0' };

/** @param {import('./support/daemon.js').Daemon} daemon @param {string} line as a person would type it */
async function report(daemon, line, folder = temporaryFolder()) {
    const args = [...line.split(' ').slice(1), '--config', '/dev/null', '--url', daemon.url, '--output', folder];
    const finished = await execute(gpuvet, args);
    const files = finished.stdout.split('\n').filter(Boolean).map((file) => path.relative(folder, file));
    return { ...finished, folder, files, read: (name = 'report.md') => fs.readFileSync(path.join(folder, name), 'utf8') };
}

test('a bad card gets what its return needs, even once it is forgotten', async (t) => {
    const rig = fakeCard({ devices: TWINS, base });
    rig.set({ ...H100, index: 3, eccCorrected: 17 }, 1);
    const daemon = await startDaemon(t, { env: rig.env });
    await daemon.statusWhen(({ state }) => state === 'ok');
    rig.change({ faults: [{ name: 'flipped_bit', device: 1 }] });
    await daemon.command('runs', {}, 202);
    const bad = await daemon.deviceWhen(({ action }) => action === 'replace');

    const written = await report(daemon, bad.command);
    const files = ['report.md', `${CHEAP_CHECK}/report.md`, `${CHEAP_CHECK}/reproducer.c`];
    assert.deepEqual([written.status, written.files], [0, files], written.stderr);
    for (const part of [
        String.raw`# Test record of Twin \<b\>\|, serial number ${H100.serial}`,
        `| VBIOS | ${H100.vbios} |`,
        '| Driver | NVIDIA CUDA 1.0 |',
        `| ${CHEAP_CHECK} | `,
        '| ecc_corrected | 17 |',
        'cc reproducer.c',
    ])
        assert.ok(written.read().includes(part), `${part} is not in ${written.read()}`);
    assert.match(written.read(), /^\| \d{4}-\d\d-\d\d \| NVIDIA CUDA 1\.0 \| \d+ \| [1-9]\d* \| 17 \| 0 \| 41 \|$/m);
    assert.equal((await report(daemon, bad.command, written.folder)).status, 2);
    assert.deepEqual((await report(daemon, `gpuvet report --devices ${H100.serial}`)).files, files);

    const anonymous = await report(daemon, 'gpuvet report --devices all --anonymous');
    assert.deepEqual(anonymous.files, [...files.map((file) => `device-1/${file}`), 'device-2/report.md']);
    const all = anonymous.files.map((file) => anonymous.read(file)).join('');
    for (const secret of [...Object.values(H100), bad.id, bad.uuid, `| ${os.hostname()} |`])
        assert.ok(!all.includes(secret), secret);

    for (const [line, status] of [['--incident 99', 1], ['--devices typo', 2], ['1 --incident 1', 2]]) {
        const refused = await report(daemon, `gpuvet report ${line}`);
        assert.deepEqual([refused.status, fs.readdirSync(refused.folder)], [status, []], String(line));
    }

    await daemon.stop();
    rig.change({ devices: rig.devices.slice(0, 1) });
    const again = await startDaemon(t, { env: rig.env, stateDir: daemon.stateDir });
    await again.deviceWhen(({ missing }) => missing);
    await again.command('forget', { devices: bad.id });
    const afterwards = await report(again, bad.command);
    assert.deepEqual(afterwards.files, files);
    assert.ok(afterwards.read().includes(H100.serial));
});

test('a card with only ECC errors gets its counters, and no reproducer', async (t) => {
    const rig = fakeCard({ state: H100, base });
    const daemon = await startDaemon(t, { env: rig.env });
    const { id } = await daemon.deviceWhen(({ state }) => state === 'ok');
    rig.set({ eccUncorrected: 2 });
    await daemon.runNow();
    const { incidents } = await daemon.deviceWhen(({ state }) => state === 'failing');
    for (const line of [`gpuvet report --devices ${id}`, `gpuvet report --incident ${incidents[0].id}`]) {
        const { files, read } = await report(daemon, line);
        assert.deepEqual(files, ['report.md']);
        assert.match(read(), /\| hardware\.ecc \|[^]*\| ecc_uncorrected \| 2 \|[^]*there is no reproducer/);
    }
});

test("a driver's bug on two cards gets one bug report", async (t) => {
    const rig = fakeCard({ devices: TWINS, faults: ['optimiser_bug'], base });
    const daemon = await startDaemon(t, { env: rig.env });
    const { command } = await daemon.statusWhen(
        ({ action, devices }) => action === 'report_driver_bug' && devices[0].incidents[0].devices.length === 2,
    );
    const { files, read } = await report(daemon, command);
    assert.deepEqual(files, ['report.md', 'reproducer.c']);
    assert.match(read(), /^# Wrong results in /);
});
