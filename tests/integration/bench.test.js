/** `bench/run fuzz` reports what a run found. The rate is left alone, since it follows the machine. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { card, eventually } from '../scenarios/support/daemon.js';
import { planted } from '../scenarios/support/fuzzing.js';
import { execute, gpuvet, sourceDir, temporaryFolder } from '../scenarios/support/programs.js';

const bench = path.join(sourceDir, 'bench/run');

/**
 * Runs the measure with a gpuvet that ends after some kernels, and not after some time.
 * @param {import('../scenarios/support/programs.js').Fault} fault
 * @param {number} kernels
 * @returns {Promise<{status: number | null, stdout: string, kept: string}>}
 */
async function measure(fault, kernels) {
    const folder = temporaryFolder();
    const [limited, kept] = [path.join(folder, 'gpuvet'), path.join(folder, 'kept results')];
    const script = `#!/bin/sh\n[ "$1" != run ] || set -- "$@" --limit ${kernels}\nexec "$REAL_GPUVET" "$@"\n`;
    fs.writeFileSync(limited, script, { mode: 0o755 });
    const { env } = planted({ devices: [{ ...card(1), type: 'cpu' }], faults: [fault] });
    const flags = ['--gpuvet', limited, '--devices', 'cpu', '--keep', kept, 'fuzz'];
    return { ...(await execute(bench, flags, { ...env, REAL_GPUVET: gpuvet })), kept };
}

test('a fault that does not repeat is a missed target, and no finding', async () => {
    const { status, stdout, kept } = await measure({ name: 'store_before_start', only: 'generated', once: true }, 3);
    assert.equal(status, 1);
    assert.match(stdout, /kernels that were right \| 2 kernels \|/);
    assert.match(stdout, /: findings \| 0 findings \|/);
    assert.match(stdout, /did not repeat \| 1 faults \| - \| at most 0 faults \| missed \|/);
    assert.match(stdout, /^- once-/m);
    assert.equal(JSON.parse(fs.readFileSync(path.join(kept, 'fuzz.json'), 'utf8')).runs[0].counts.fail, 1);
});

test('a run with no right kernel gives no figure, and its findings are kept', async () => {
    const { status, stdout, kept } = await measure({ name: 'store_before_start', only: 'generated' }, 1);
    assert.equal(status, 1);
    assert.match(stdout, /\| fuzz \| no figure/);
    assert.equal(fs.readdirSync(kept, { recursive: true }).filter((file) => String(file).endsWith('reproducer.c')).length, 1);
});

test('stopping the measure stops its run', async () => {
    const { env, notes } = planted({ devices: [card(1)] });
    const child = spawn(bench, ['--gpuvet', gpuvet, 'fuzz'], { env, stdio: ['ignore', 'ignore', 'pipe'] });
    // The run inherits the pipe, so it closes only when the run has ended too.
    let isClosed = false;
    child.stderr.resume().on('close', () => (isClosed = true));
    await eventually(() => notes().includes('built'));
    child.kill('SIGTERM');
    await once(child, 'exit');
    await eventually(() => isClosed);
});
