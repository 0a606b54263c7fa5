/** Prometheus and Alertmanager on the files of contrib/prometheus, with their waits cut to seconds. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { eventually } from '../../scenarios/support/daemon.js';
import { sourceDir, temporaryFolder } from '../../scenarios/support/programs.js';
import { freePorts, startService } from './services.js';

export const contrib = path.join(sourceDir, 'contrib/prometheus');

/**
 * @param {import('node:test').TestContext} test
 * @param {(url: string, body: string) => string} answer
 * @returns {Promise<string>} the host and port of a server that ends with the test
 */
export async function serve(test, answer) {
    const server = http.createServer(async (request, response) => {
        const body = Buffer.concat(await request.toArray().catch(() => [])).toString();
        response.setHeader('content-type', 'text/plain; version=0.0.4').end(answer(request.url ?? '', body));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    test.after(() => server.close().closeAllConnections());
    return `127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
}

/**
 * @param {string} folder
 * @param {string} name of a file in contrib/prometheus
 * @param {[RegExp, string][]} changes each must apply
 * @returns {string} the copy's path
 */
function adapt(folder, name, changes) {
    let text = fs.readFileSync(path.join(contrib, name), 'utf8');
    for (const [pattern, replacement] of changes) {
        assert.match(text, pattern);
        text = text.replace(pattern, replacement);
    }
    fs.writeFileSync(path.join(folder, name), text);
    return path.join(folder, name);
}

/**
 * @typedef {{targets: string[], labels: Record<string, string>}} Target
 * @typedef {{metric: Record<string, string>, value: [number, string]}} Sample
 *
 * @typedef {object} Monitoring
 * @property {any[]} notifications what Alertmanager has posted so far
 * @property {(route: string, parameters: Record<string, string>) => Promise<any>} ask the `data` of Prometheus's API
 * @property {(query: string) => Promise<Sample[]>} query
 * @property {(query: string) => Promise<Sample[]>} queryWhenAny waits for a sample
 *
 * @param {import('node:test').TestContext} test
 * @param {Target[]} targets
 * @returns {Promise<Monitoring>}
 */
export async function startMonitoring(test, targets) {
    const folder = temporaryFolder();
    const [prometheusAt, alertmanagerAt] = (await freePorts(2)).map((port) => `127.0.0.1:${port}`);
    /** @type {any[]} */
    const notifications = [];
    const receiver = await serve(test, (_url, body) => String(notifications.push(JSON.parse(body))));

    fs.writeFileSync(path.join(folder, 'gpuvet-targets.yml'), JSON.stringify(targets));
    adapt(folder, 'gpuvet-rules.yml', [[/\bfor: \w+$/gm, 'for: 1s']]);
    const scraping = adapt(folder, 'prometheus.yml', [
        [/(_interval|_timeout): \w+$/gm, '$1: 2s'],
        [/127\.0\.0\.1:9093/, alertmanagerAt],
    ]);
    const routing = adapt(folder, 'alertmanager.yml', [
        [/(group_wait|group_interval): \w+$/gm, '$1: 1s'],
        [/# (webhook_configs:\n *)# /, '$1'],
        [/127\.0\.0\.1:5001/, receiver],
    ]);
    const services = [
        startService('prometheus-alertmanager', [
            `--config.file=${routing}`, `--storage.path=${folder}/alerts`,
            `--web.listen-address=${alertmanagerAt}`, '--cluster.listen-address=',
        ]),
        startService('prometheus', [
            `--config.file=${scraping}`, `--storage.tsdb.path=${folder}/series`,
            `--web.listen-address=${prometheusAt}`, '--rules.alert.resend-delay=2s',
        ]),
    ];
    test.after(() => Promise.all(services.map((service) => service.stop())));
    const logs = () => services.map((service) => service.log()).join('');
    await eventually(() => logs().includes('Server is ready to receive web requests'), logs);

    /** @type {Monitoring['ask']} */
    const ask = async (route, parameters) => {
        const response = await fetch(`http://${prometheusAt}/api/v1/${route}?${new URLSearchParams(parameters)}`);
        const answer = /** @type {any} */ (await response.json());
        assert.equal(answer.status, 'success', `${JSON.stringify(parameters)}: ${answer.error}`);
        return answer.data;
    };
    /** @type {Monitoring['query']} */
    const query = async (text) => (await ask('query', { query: text })).result;
    /** @type {Monitoring['queryWhenAny']} */
    const queryWhenAny = (text) =>
        eventually(async () => {
            const samples = await query(text);
            return samples.length ? samples : null;
        }, () => `${text}\n${logs()}`);
    return { notifications, ask, query, queryWhenAny };
}
