/** `make install`, and the installed tree after it has been moved. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { buildDir, CHEAP_CHECK, execute, temporaryFolder } from './support/programs.js';

/** @returns {Promise<string>} the prefix of a fresh installation, no longer where make put it */
async function installAndMove() {
    const stage = temporaryFolder();
    const made = await execute('make', ['-C', buildDir, 'install', `DESTDIR=${stage}`]);
    assert.equal(made.status, 0, made.stderr);
    const [, prefix] = fs.readFileSync(path.join(buildDir, 'Makefile'), 'utf8').match(/^prefix = (.*)$/m);
    const moved = path.join(temporaryFolder(), 'moved tree');
    fs.renameSync(path.join(stage, prefix), moved);
    return moved;
}

test('an installed tree', async (t) => {
    const tree = await installAndMove();
    const runCheck = (program = path.join(tree, 'bin/gpuvet')) =>
        execute(program, ['run', '--json', '--devices', 'all', '--check', CHEAP_CHECK]);

    await t.test('runs a check after a move, also through a link', async () => {
        const link = path.join(temporaryFolder(), 'gpuvet');
        fs.symlinkSync(path.join(tree, 'bin/gpuvet'), link);
        for (const { status, stdout, stderr } of [await runCheck(), await runCheck(link)]) {
            assert.equal(status, 0, stderr);
            assert.equal(JSON.parse(stdout).runs[0].counts.pass, 1);
        }
    });

    await t.test('reads the configuration that moved with it', async () => {
        fs.writeFileSync(path.join(tree, 'etc/gpuvet/gpuvet.ini'), '[schedule]\ninterval = 7m\n');
        const { status, stdout, stderr } = await execute(path.join(tree, 'bin/gpuvetd'), ['--check-config']);
        assert.equal(status, 0, stderr);
        assert.match(stdout, /^interval = 7m$/m);
    });

    await t.test('names its own worker when that is missing', async () => {
        const worker = path.join(tree, 'libexec/gpuvet/gpuvet-worker');
        fs.rmSync(worker);
        const { status, stdout, stderr } = await runCheck();
        assert.deepEqual([status, JSON.parse(stdout)], [3, { runs: [] }]);
        assert.ok(stderr.includes(worker), stderr);
    });
});
