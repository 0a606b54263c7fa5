/** A real gpuvetd on a free port of loopback, and a client for it. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { CHEAP_CHECK, execute, gpuvetd, poclEnvironment, temporaryFolder } from './programs.js';

/** Only there to end a test that would otherwise hang. Set the variable, in seconds, to see a failure sooner. */
const PATIENCE_MS = 1000 * Number(process.env.GPUVET_TEST_PATIENCE ?? 120);

/**
 * Asks until the answer is truthy, and gives it.
 * @template T
 * @param {() => T | Promise<T>} ask
 * @param {() => string} [explain] added to the failure
 * @returns {Promise<NonNullable<T>>}
 */
export async function eventually(ask, explain = () => '') {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(40)) {
        const answer = await ask();
        if (answer) return answer;
    }
    throw new Error(`gave up waiting for ${ask}\n${explain()}`);
}

/**
 * @param {number} number 1 to 9
 * @returns {import('./programs.js').Disguise} a GPU with its own name, UUID and slot
 */
export function card(number) {
    const uuid = `00000000-0000-4000-8000-00000000000${number}`;
    return { type: 'gpu', name: `Card ${number}`, uuid, pci: `00f0:0${number}:00.0` };
}

/**
 * @param {number} pid
 * @returns {boolean} false for a zombie too
 */
export function isAlive(pid) {
    try {
        return !/^State:\s+Z/m.test(fs.readFileSync(`/proc/${pid}/status`, 'utf8'));
    } catch {
        return false;
    }
}

/**
 * @typedef {object} Options
 * @property {string[]} [args] after the defaults, which they override
 * @property {string[]} [checks] by default the cheapest
 * @property {string} [stateDir] by default a new one
 * @property {import('./programs.js').Environment} [env] by default PoCL's
 *
 * @typedef {{status: number, headers: http.IncomingHttpHeaders, body: string}} Answer
 */

/**
 * @param {Options} options
 * @returns {string[]} flags that keep a daemon clear of this machine's configuration, port and state
 */
function flags({ args = [], checks = [CHEAP_CHECK], stateDir = temporaryFolder() }) {
    const own = ['--config', '/dev/null', '--listen', '127.0.0.1:0', '--state-dir', stateDir];
    const quick = ['--devices', 'all', '--stagger', '0', '--jitter', '0', ...checks.flatMap((check) => ['--check', check])];
    return [...own, ...quick, ...args];
}

export class Daemon {
    url = '';
    log = '';
    stopped = false;

    /** @param {Options} options */
    constructor({ stateDir = temporaryFolder(), env = poclEnvironment(), ...options }) {
        this.stateDir = stateDir;
        this.process = spawn(gpuvetd, flags({ ...options, stateDir }), { env, stdio: ['ignore', 'ignore', 'pipe'] });
        this.process.stderr.setEncoding('utf8').on('data', (text) => (this.log += text));
        this.ended = once(this.process, 'close');
    }

    /**
     * @param {RegExp} pattern
     * @returns {Promise<RegExpMatchArray>}
     */
    logged(pattern) {
        return eventually(() => {
            const match = this.log.match(pattern);
            assert.ok(match || this.process.stderr.readable, `gpuvetd ended without ${pattern}:\n${this.log}`);
            return match;
        }, () => this.log);
    }

    /**
     * @param {string} path sent as it is
     * @param {http.RequestOptions & {body?: string}} [options]
     * @returns {Promise<Answer>}
     */
    async request(path, { body, ...options } = {}) {
        const request = http.request(this.url, { path, agent: false, timeout: PATIENCE_MS, ...options });
        request.on('timeout', () => request.destroy(new Error(`no answer for ${path}`)));
        const [response] = await once(request.end(body), 'response');
        const chunks = await response.toArray();
        const text = new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
        return { status: response.statusCode, headers: response.headers, body: text };
    }

    /**
     * @param {string} route below /api/v1/
     * @returns {Promise<any>}
     */
    async get(route) {
        const answer = await this.request(`/api/v1/${route}`);
        assert.equal(answer.status, 200, answer.body);
        return JSON.parse(answer.body);
    }

    /**
     * @param {string} route below /api/v1/
     * @param {object} body
     * @param {number} [status] that it must get
     * @returns {Promise<any>}
     */
    async command(route, body, status = 200) {
        const token = fs.readFileSync(`${this.stateDir}/token`, 'utf8').trim();
        const options = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(body) };
        const answer = await this.request(`/api/v1/${route}`, options);
        assert.equal(answer.status, status, answer.body);
        return JSON.parse(answer.body);
    }

    /**
     * Triggers a run on the one device, and waits for it.
     * @param {object} [body]
     * @returns {Promise<any>} the run, with its results
     */
    async runNow(body = {}) {
        const { seed } = await this.command('runs', body, 202);
        const isIt = (/** @type {any} */ run) => run.seed === seed && run.cause === 'trigger';
        const { id } = await eventually(async () => (await this.get('runs')).runs.find(isIt), () => this.log);
        await this.statusWhen((status) => status.devices.some((/** @type {any} */ each) => each.last_run?.id >= id));
        return this.get(`runs/${id}`);
    }

    /**
     * @param {(device: any) => unknown} wanted
     * @param {string} [name] by default, the worst device
     * @returns {Promise<any>} the device's status, once it is accepted
     */
    async deviceWhen(wanted, name) {
        /** @param {any} status */
        const pick = (status) => status.devices.find((/** @type {any} */ each) => !name || each.name === name);
        return pick(await this.statusWhen((status) => pick(status) && wanted(pick(status))));
    }

    /**
     * @param {(status: any) => unknown} wanted
     * @returns {Promise<any>} the first status that it accepts
     */
    statusWhen(wanted) {
        /** @type {any} */
        let status;
        return eventually(
            async () => wanted((status = await this.get('status'))) && status,
            () => `${wanted}\n${JSON.stringify(status)}\n${this.log}`,
        );
    }

    /**
     * @param {number} count
     * @param {string} [query]
     * @returns {Promise<any[]>} the stored runs, once there are at least that many
     */
    runsWhenAtLeast(count, query = '') {
        return eventually(async () => {
            const { runs } = await this.get(`runs?${query}`);
            return runs.length >= count && runs;
        }, () => this.log);
    }

    /** @returns {number[]} */
    workers() {
        const { pid } = this.process;
        return fs.readdirSync('/proc').map(Number).filter((other) => {
            try {
                return fs.readFileSync(`/proc/${other}/status`, 'utf8').includes(`\nPPid:\t${pid}\n`);
            } catch {
                return false;
            }
        });
    }

    /**
     * Requires a clean exit, which a sanitizer's finding would spoil.
     * @param {NodeJS.Signals} [signal]
     */
    async stop(signal = 'SIGTERM') {
        this.stopped = true;
        this.process.kill(signal);
        assert.deepEqual(await this.ended, signal === 'SIGKILL' ? [null, signal] : [0, null], this.log);
    }
}

/**
 * @param {Options} [options]
 * @returns {Promise<Daemon>} listening; the caller stops it
 */
export async function launchDaemon(options = {}) {
    const daemon = new Daemon(options);
    [, daemon.url] = await daemon.logged(/listening on (\S+)\n/);
    return daemon;
}

/**
 * @param {import('node:test').TestContext} test
 * @param {Options} [options]
 * @returns {Promise<Daemon>} listening, and stopped when the test ends
 */
export async function startDaemon(test, options) {
    const daemon = await launchDaemon(options);
    test.after(() => daemon.stopped || daemon.stop());
    return daemon;
}

/**
 * Requires that gpuvetd refuses to start, in one line.
 * @param {number} status
 * @param {Options & {launcher?: string[]}} options `launcher` is a command that runs gpuvetd
 * @returns {Promise<string>} the line
 */
export async function refusal(status, options) {
    // The limit ends a daemon that starts after all.
    const command = [`${PATIENCE_MS / 1000}`, ...(options.launcher ?? []), gpuvetd, ...flags(options)];
    const finished = await execute('timeout', command, options.env);
    assert.match(finished.stderr, /^gpuvetd: [^\n]+\n$/);
    assert.deepEqual([finished.status, finished.stdout], [status, ''], finished.stderr);
    return finished.stderr;
}
