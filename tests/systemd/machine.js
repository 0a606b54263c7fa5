/** A real systemd in private namespaces, and the installed trees that tests put under it. */
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { eventually } from '../scenarios/support/daemon.js';
import { buildDir, execute, sourceDir, temporaryFolder } from '../scenarios/support/programs.js';

const CANNOT_BOOT = 77;
const boot = path.join(sourceDir, 'tests/systemd/boot');

/** @param {string} name @returns {string} a plain variable of the build's Makefile */
export function makeVariable(name) {
    const rule = `--eval=show: ; @echo $(${name})`;
    return execFileSync('make', ['-s', '--no-print-directory', '-C', buildDir, rule, 'show'], { encoding: 'utf8' }).trim();
}

/** @param {string} target @param {string} stage */
export function make(target, stage) {
    execFileSync('make', ['-s', '-C', buildDir, target, `DESTDIR=${stage}`]);
}

/** @returns {string} a new DESTDIR with the build installed in it */
export function install() {
    const stage = temporaryFolder();
    make('install', stage);
    return stage;
}

/** @param {string} file @param {string | Buffer} text @param {number} [mode] */
export function writeFile(file, text, mode = 0o644) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text, { mode });
}

export class Machine {
    /** @param {string} init the id of its first process */
    constructor(init) {
        this.init = init;
    }

    /** @param {string} script for sh -eu */
    attempt(script) {
        return execute(boot, ['--enter', this.init, script], process.env);
    }

    /** @param {string} script must succeed @returns {Promise<string>} its output, trimmed */
    async run(script) {
        const { status, stdout, stderr } = await this.attempt(script);
        if (status !== 0) assert.fail(`${script}\nended with ${status}:\n${stdout}${stderr}${await this.log()}`);
        return stdout.trim();
    }

    /** @param {string} script run until it succeeds @returns {Promise<string>} its output, trimmed */
    async until(script) {
        const succeed = async () => {
            const finished = await this.attempt(`${script} || { sleep 0.1; exit 1; }`);
            return finished.status === 0 && finished;
        };
        const finished = await eventually(succeed).catch(async () => assert.fail(`never: ${script}\n${await this.log()}`));
        return finished.stdout.trim();
    }

    /** @param {string} file in the machine @param {string | Buffer} text @param {number} [mode] */
    write(file, text, mode) {
        writeFile(`/proc/${this.init}/root${file}`, text, mode);
    }

    /** @param {string[]} settings for gpuvet.service, in place of those of an earlier call */
    async dropIn(settings) {
        this.write('/etc/systemd/system/gpuvet.service.d/test.conf', ['[Service]', ...settings, ''].join('\n'));
        await this.run('systemctl daemon-reload');
    }

    /** @param {string} name of gpuvet.service */
    property(name) {
        return this.run(`systemctl show --value --property ${name} gpuvet`);
    }

    /** @param {string} name of gpuvet.service @param {string} pattern for grep -E, to match the whole value */
    propertyWhen(name, pattern) {
        return this.until(`systemctl show --value --property ${name} gpuvet | grep -Ex '${pattern}'`);
    }

    /** @param {string} route below /api/v1/ @returns {Promise<any>} */
    async get(route) {
        return JSON.parse(await this.run(`curl --silent --fail 'http://127.0.0.1:9477/api/v1/${route}'`));
    }

    async log() {
        return (await this.attempt('journalctl --no-pager --lines 60 --unit gpuvet')).stdout;
    }
}

/**
 * @param {import('node:test').TestContext} test at whose end it shuts down
 * @param {string} stage copied over its root
 * @returns {Promise<Machine | null>} null, with the test skipped, where systemd cannot be booted
 */
export async function bootMachine(test, stage) {
    const child = spawn(boot, [stage]);
    let complaints = '';
    child.stderr.setEncoding('utf8').on('data', (text) => (complaints += text));
    const ended = once(child, 'close');
    const [answer] = await Promise.race([once(child.stdout, 'data'), ended]);
    if (answer === CANNOT_BOOT) {
        test.skip(complaints.trim().split('\n').pop());
        return null;
    }
    assert.ok(Buffer.isBuffer(answer), complaints);
    test.after(() => {
        child.stdin.end();
        return ended;
    });
    return new Machine(String(answer).trim());
}
