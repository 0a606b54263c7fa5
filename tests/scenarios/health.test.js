/** `gpuvet health`, as a monitor runs it, and /metrics without Prometheus. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HOUR, movableClock } from './support/clock.js';
import { card, startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, OTHER_CHEAP_CHECK, execute, faultLayer, gpuvet } from './support/programs.js';

const LABELS = ['OK', 'WARNING', 'CRITICAL', 'UNKNOWN'];

/**
 * Holds every answer to the form of a monitoring plugin's.
 * @param {string} url
 * @param {...string} flags
 * @returns {Promise<string>} the line
 */
async function health(url, ...flags) {
    const { status, stdout } = await execute(gpuvet, ['health', '--config', '/dev/null', '--url', url, '--timeout', '2m', ...flags]);
    assert.match(stdout, /^[^\n|\uFFFD]+\n$/);
    assert.ok(Buffer.byteLength(stdout) <= 81, stdout);
    assert.equal(stdout.split(':')[0], LABELS[Number(status)]);
    return stdout.trimEnd();
}

test('health follows the age of the last test, and is unknown without an answer or on wrong usage', async (t) => {
    const clock = movableClock(faultLayer({ devices: [card(1)] }).env);
    const daemon = await startDaemon(t, { env: clock.env });
    const { id } = await daemon.deviceWhen((device) => device.state === 'ok');
    assert.equal(await health(daemon.url, '--max-age', '1h'), `OK: ${id} (00f0:01:00.0) ok: 1 check passed`);
    await daemon.command('pause', {});
    clock.advance(2 * HOUR);
    await daemon.statusWhen((status) => Date.parse(status.now) > Date.now() + 1000 * HOUR);
    assert.match(await health(daemon.url), /^OK/);
    assert.match(await health(daemon.url, '--max-age', '1h'), /^WARNING: \S+ was last tested 2.* h ago \(--max-age 1h\)$/);

    assert.match(await health(daemon.url, '--max-age', 'soon'), /^UNKNOWN: --max-age: /);
    assert.match(await health(daemon.url, `--|${'é'.repeat(60)}`), /^UNKNOWN: health takes no flag '--\/é+/);
    assert.match(await health('ftp://127.0.0.1'), /^UNKNOWN: the daemon's address/);
    assert.match(await health(`${daemon.url}${'long/'.repeat(20)}`), /^UNKNOWN: .*\.\.\.$/);
    daemon.process.kill('SIGSTOP');
    const hung = await health(daemon.url, '--timeout', '200ms').finally(() => daemon.process.kill('SIGCONT'));
    assert.match(hung, /^UNKNOWN: .* did not answer in time$/);
    await daemon.stop();
    assert.match(await health(daemon.url), /^UNKNOWN: nothing answers at /);
});

test("a driver's fault is a warning, also after a restart, and a card's is critical", async (t) => {
    const devices = [{ ...card(1), name: Buffer.from('A "b" \\ \n\xff', 'latin1') }];
    const old = { name: 'optimiser_bug', only: 'local_exchange' };
    const layer = faultLayer({ devices, faults: [old] });
    const options = { env: layer.env, checks: [OTHER_CHEAP_CHECK, CHEAP_CHECK] };
    const first = await startDaemon(t, options);
    const { id } = await first.deviceWhen((device) => {
        assert.notEqual(device.severity, 'critical');
        return device.incidents[0]?.cause;
    });
    assert.ok((await health(first.url)).startsWith(`WARNING: report_driver_bug: ${id} (00f0:01:00.0) failing: dr`));
    await first.command('pause', {});
    await first.stop();

    layer.change({ devices, faults: [old, { name: 'crash', only: 'print_products' }] });
    const daemon = await startDaemon(t, { ...options, stateDir: first.stateDir });
    assert.match(await health(daemon.url), /^UNKNOWN: paused/);
    const { headers, body } = await daemon.request('/metrics');
    assert.equal(headers['content-type'], 'text/plain; version=0.0.4; charset=utf-8');
    for (const line of [
        `gpuvet_device_info{device="${id}",model="A \\"b\\" \\\\  \uFFFD",type="gpu",`,
        `gpuvet_checks{device="${id}",family="barrier",outcome="fail"} 1\n`,
        `gpuvet_checks{device="${id}",family="arithmetic",outcome="pass"} 1\n`,
        `gpuvet_device_fault{device="${id}",check="${CHEAP_CHECK}",cause="compiler",severity="warning"} 1\n`,
        `gpuvet_device_health{device="${id}",severity="warning"} 1\n`,
        `gpuvet_device_activity{device="${id}",activity="paused"} 1\n`,
        'gpuvet_holds 1\n',
    ])
        assert.ok(body.includes(`\n${line}`), `${line}\nis not in\n${body}`);

    await daemon.command('resume', {});
    await daemon.deviceWhen((device) => device.incident_count === 2);
    assert.ok((await health(daemon.url)).includes(` ${id} (00f0:01:00.0) failing: crash in`));
});
