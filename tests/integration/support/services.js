/** Other people's servers, as private copies on loopback. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { execute } from '../../scenarios/support/programs.js';

/** Debian keeps daemons in sbin, which a user's PATH lacks. */
export const systemEnvironment = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };

/**
 * @param {number} count
 * @returns {Promise<number[]>} distinct ports that were free a moment ago, for programs that cannot pick their own
 */
export async function freePorts(count) {
    const servers = Array.from({ length: count }, () => net.createServer().listen(0, '127.0.0.1'));
    await Promise.all(servers.map((server) => once(server, 'listening')));
    const ports = servers.map((server) => /** @type {net.AddressInfo} */ (server.address()).port);
    await Promise.all(servers.map((server) => once(server.close(), 'close')));
    return ports;
}

/**
 * @typedef {{log: () => string, stop: () => Promise<void>}} Service
 * @param {string} program must stay in the foreground
 * @param {string[]} args
 * @param {import('../../scenarios/support/programs.js').Environment} [env]
 * @returns {Service} `log` throws if the program has ended by itself
 */
export function startService(program, args, env = systemEnvironment) {
    const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
    const ended = once(child, 'exit').catch((error) => (output += error));
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
    return {
        log() {
            assert.ok(child.exitCode === null && !child.signalCode, `${program} has ended:\n${output}`);
            return output;
        },
        async stop() {
            child.kill('SIGKILL');
            await ended;
            // Its children may hold the pipes open.
            for (const stream of [child.stdout, child.stderr]) stream.destroy();
        },
    };
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {import('../../scenarios/support/programs.js').Environment} [env]
 * @returns {Promise<string>} its output; it must succeed
 */
export async function succeed(program, args, env = systemEnvironment) {
    const { status, stdout, stderr } = await execute(program, args, env);
    assert.equal(status, 0, `${program} ${args.join(' ')}\n${stdout}${stderr}`);
    return stdout;
}
