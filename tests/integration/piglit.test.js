/** gpuvet and piglit's cl-program-tester agree: on a few of piglit's files, and on one that gpuvet wrote. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { buildDir, execute, faultLayer, poclEnvironment, sourceDir, temporaryFolder } from '../scenarios/support/programs.js';
import { runChecks } from '../scenarios/support/runs.js';

const piglit = fs.readdirSync('/usr/lib').map((folder) => `/usr/lib/${folder}/piglit`).find((folder) => fs.existsSync(folder)) ?? '';

test('bench/piglit finds the same verdicts', async () => {
    const files = [
        'build/fail/increment-float',
        'build/macro-definitions-with-values',
        'execute/builtin/atomic/atomic_xchg-local',
        'execute/image-read-2d',
        'execute/amdgcn-callee-saved-registers',
    ].map((name) => `${piglit}/tests/cl/program/${name}.cl`);
    const env = { ...poclEnvironment(), PATH: `${buildDir}:${process.env.PATH}` };
    const { stdout, stderr } = await execute(path.join(sourceDir, 'bench/piglit'), [temporaryFolder(), ...files], env);
    assert.match(stdout, /\|---\|\n\nOf 5 files, both pass 4, fail 0 and skip 1\./, stderr);
});

test('cl-program-tester runs the file of a fault, and fails it if the kernel is miscompiled', async () => {
    const { env } = faultLayer({ faults: ['flipped_bit'] });
    const reports = temporaryFolder();
    const { runs } = await runChecks({ ...env, GPUVET_SHRINK: '1m' }, ['compiler.negated_shift'], '--report', reports);
    const file = path.join(reports, runs[0].device.id, 'compiler.negated_shift/compiler.negated_shift.cl');
    const tester = path.join(piglit, 'bin/cl-program-tester');
    assert.match((await execute(tester, [file], poclEnvironment())).stdout, /"result": "pass"/);
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('(-(int)item >> 1)', '-((int)item >> 1)'));
    assert.match((await execute(tester, [file], poclEnvironment())).stdout, /"result": "fail"/);
});
