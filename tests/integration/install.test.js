/** `configure`, `make install`, and the installed tree after it has been moved. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { CHEAP_CHECK, execute, sourceDir, temporaryFolder } from '../scenarios/support/programs.js';
import { install, make, makeVariable } from '../systemd/machine.js';

/** @param {string} stage @returns {string[]} */
const filesIn = (stage) => execFileSync('find', [stage, '!', '-type', 'd'], { encoding: 'utf8' }).split('\n').filter(Boolean);

test('configure names all that is missing or too old, with its packages', async () => {
    const [folder, modules] = [temporaryFolder(), temporaryFolder()];
    const offered = { mpfr: '4.0.2', jansson: '2.13.1', sqlite3: '3.34.1', libmicrohttpd: '0.9.72', libsystemd: '249' };
    for (const [name, version] of Object.entries({ ...offered, zlib: '1.2.11', libcurl: '7.76.1', OpenCL: '2.2' }))
        fs.writeFileSync(path.join(modules, `${name}.pc`), `Name: ${name}\nDescription: -\nVersion: ${version}\n`);
    const script = 'cd "$1" && "$2/configure" --quiet';
    const { status, stderr } = await execute('sh', ['-c', script, 'sh', folder, sourceDir], { ...process.env, PKG_CONFIG_LIBDIR: modules });
    assert.equal(status, 1);
    assert.match(stderr, /missing or too old:\n +inih\n +mpfr 4\.1 or later \(found: 4\.0\.2\)\n/);
    assert.match(stderr, /apt-get install libinih-dev libmpfr-dev\n[^]*dnf install inih-devel mpfr-devel\n/);
});

test("installing and uninstalling keep the user's configuration and nothing else", () => {
    const stage = install();
    const configuration = path.join(stage, makeVariable('sysconfdir'), 'gpuvet/gpuvet.ini');
    make('uninstall', stage);
    assert.deepEqual(filesIn(stage), []);

    fs.writeFileSync(configuration, '[schedule]\ninterval = 7m\n');
    make('install', stage);
    make('uninstall', stage);
    assert.deepEqual(filesIn(stage), [configuration]);
    assert.equal(fs.readFileSync(configuration, 'utf8'), '[schedule]\ninterval = 7m\n');
});

test('an installed tree', async (t) => {
    const tree = path.join(temporaryFolder(), 'moved tree');
    fs.renameSync(path.join(install(), makeVariable('prefix')), tree);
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
        assert.deepEqual([status, JSON.parse(stdout)], [3, { runs: [], untested: [] }]);
        assert.ok(stderr.includes(worker), stderr);
    });
});
