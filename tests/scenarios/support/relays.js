/** What may stand between a client and the daemon. Each listens on loopback until the test ends. */
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';

/** @import { TestContext } from 'node:test' */

/** @param {TestContext} t @param {http.RequestListener} answer @returns {Promise<string>} its URL */
export async function startServer(t, answer) {
    const server = http.createServer(answer).listen(0, '127.0.0.1');
    t.after(() => server.close().closeAllConnections());
    await once(server, 'listening');
    return `http://127.0.0.1:${server.address().port}`;
}

/**
 * Serves the daemon under /rigs/seven/, and nothing else. As nginx does, it puts its own Host in the client's place.
 * @param {TestContext} t @param {string} daemonUrl
 * @param {http.OutgoingHttpHeaders} [added] to every request
 */
export async function behindPrefix(t, daemonUrl, added = {}) {
    const prefix = '/rigs/seven/';
    const origin = await startServer(t, (request, response) => {
        if (!request.url.startsWith(prefix)) return response.writeHead(404).end();
        const headers = { ...request.headers, host: 'upstream', 'x-forwarded-host': request.headers.host, ...added };
        const onward = http.request(daemonUrl + request.url.slice(prefix.length), { method: request.method, headers });
        request
            .pipe(onward)
            .on('response', (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)))
            .on('error', () => (response.headersSent ? response.destroy() : response.writeHead(502).end()));
    });
    return origin + prefix;
}

/**
 * Forwards another port to the daemon's, as `ssh -L` does.
 * @param {TestContext} t @param {string} daemonUrl
 */
export async function throughTunnel(t, daemonUrl) {
    const tunnel = net.createServer((near) => {
        const far = net.connect(Number(new URL(daemonUrl).port), '127.0.0.1');
        near.on('error', () => far.destroy()).pipe(far);
        far.on('error', () => near.destroy()).pipe(near);
    });
    t.after(() => tunnel.close());
    await once(tunnel.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${tunnel.address().port}/`;
}
