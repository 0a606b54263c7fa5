/** No client can keep another from its answer, and a request that is too large is told so. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import test from 'node:test';
import { startDaemon } from './support/daemon.js';
import { driversEnvironment } from './support/programs.js';

const env = driversEnvironment();

test('stalled connections make room for new ones, oldest first', async (t) => {
    const daemon = await startDaemon(t, { env });
    const stalls = ['', 'GET /heal', 'GET /healthz HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nhalf'];
    /** @type {net.Socket[]} */
    const sockets = [];
    t.after(() => sockets.forEach((socket) => socket.destroy()));
    for (let i = 0; i < 400; i++) {
        const socket = net.connect(Number(new URL(daemon.url).port), '127.0.0.1').on('error', () => {});
        await once(socket, 'connect');
        socket.write(stalls[i % 3]);
        sockets.push(socket);
    }
    await daemon.command('pause', { hold: 'job' });
    // Had the hold waited for the idle limit, that would have closed this one too.
    const survivor = sockets[201];
    assert.ok(!survivor.destroyed);
    survivor.write('GET /api/v1/status HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n');
    assert.match(String(await survivor.toArray()), /^HTTP\/1\.1 200/);
});

test('a request that is too large gets a refusal', async (t) => {
    const daemon = await startDaemon(t, { env });
    /** @param {number} count @param {string} separator */
    const fields = (count, separator) => Array.from({ length: count }, (_, i) => `p${i}=1`).join(separator);
    /** @param {string} cookie */
    const withCookie = async (cookie) => (await daemon.request('/api/v1/status', { headers: { cookie } })).status;
    assert.equal(await withCookie(`a=${'x'.repeat(11_000)}; ${fields(90, '; ')}`), 200);
    for (const count of [101, 480, 500, 520]) {
        assert.equal((await daemon.request(`/api/v1/runs?${fields(count, '&')}`)).status, 414);
    }
    assert.equal((await daemon.request(`/${'x'.repeat(32_400)}`)).status, 414);
    for (let size = 15_000; size < 32_000; size += 250) assert.equal(await withCookie(`a=${'x'.repeat(size)}`), 431, `${size}`);
    for (let count = 400; count < 600; count += 5) assert.equal(await withCookie(fields(count, '; ')), 431, `${count}`);
});
