/** Settings, and every reason not to start. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { refusal, startDaemon } from './support/daemon.js';
import { driversEnvironment, execute, gpuvetd, sourceDir, temporaryFolder } from './support/programs.js';

const env = driversEnvironment();

/** @param {string} text @returns {string} its path */
function configFile(text) {
    const file = path.join(temporaryFolder(), 'gpuvet.ini');
    fs.writeFileSync(file, text);
    return file;
}

/** @param {string} file @param {...string} args @returns {Promise<string>} the settings in force */
async function settings(file, ...args) {
    const finished = await execute(gpuvetd, ['--check-config', '--config', file, ...args], env);
    assert.deepEqual([finished.status, finished.stderr], [0, '']);
    return finished.stdout;
}

test('flags override the file, which overrides the defaults', async () => {
    const file = configFile(
        '\ufeff[Schedule]\r\n  Interval = "90m" ; slow\r\n[storage]\r\nstate-dir = a #1\r\n' +
            '[tests]\r\ncheck = offset\r\ncheck = barrier.*, indexing\r\ntimeout =\u00a01m\r\n',
    );
    const fromFile = await settings(file);
    assert.match(fromFile, /^listen = 127\.0\.0\.1:9477$/m);
    assert.match(fromFile, /^interval = 1h30m$/m);
    assert.match(fromFile, /^devices = gpu\nexpected_gpus = 0\ncheck = offset\ncheck = barrier\.\*\ncheck = indexing\n/m);
    assert.ok(fromFile.includes(`state_dir = "${path.dirname(file)}/a #1"\n`));
    assert.equal(await settings(configFile(fromFile)), fromFile);
    assert.deepEqual(fs.readdirSync(path.dirname(file)), ['gpuvet.ini']);

    const overridden = await settings(file, '--interval=5s', '--check', 'arithmetic', '--listen', 'localhost:80');
    assert.match(overridden, /^listen = 127\.0\.0\.1:80$/m);
    assert.match(overridden, /^interval = 5s$/m);
    assert.match(overridden, /^devices = gpu\nexpected_gpus = 0\ncheck = arithmetic\ntimeout = 1m$/m);
});

test('the example file and the help agree with the defaults', async () => {
    const example = fs.readFileSync(path.join(sourceDir, 'settings/gpuvet.ini'), 'utf8');
    const help = (await execute(gpuvetd, ['--help'], env)).stdout;
    // These have no one default: it follows from the install, the state directory or the profile.
    const varying = ['--state-dir', '/s', '--known-defects', temporaryFolder(), '--check', '*'];
    varying.push('--token-file', '/s/token', '--timeout', '2m', '--check-dir', temporaryFolder(), '--label', 'x');
    const defaults = await settings('/dev/null', ...varying);
    assert.equal(await settings(configFile(example.replace(/^#(?=\w+ =)/gm, '')), ...varying), defaults);
    const keys = [...defaults.matchAll(/(?<=^\[(\w+)\]$[^[]*)^\w+(?= =)/gm)];
    assert.equal(keys.length, defaults.match(/^\w+ =/gm)?.length);
    for (const [key, section] of keys) {
        // A flag has its section in front where the key alone would be ambiguous.
        const flags = [key, `${section}_${key}`].map((name) => `--${name.replaceAll('_', '-')}`);
        assert.ok(example.includes(`\n#${key} =`), key);
        assert.ok(flags.some((flag) => help.includes(`  ${flag} `)), key);
    }
    assert.match((await execute(gpuvetd, ['--version'], env)).stdout, /^gpuvetd \d+\.\d+\.\d+\n$/);
});

test('what would be taken otherwise than it was meant is refused by --check-config', async () => {
    /** @type {[string, RegExp][]} */
    const cases = [
        ['[notify]\ncommand = x --channel #gpu-alerts', /:2: command: .*put it in quotes/],
        ['[storage]\nstate_dir = $HOME/gv', /:2: state_dir: only a shell expands '\$HOME'/],
        ['[tests]\nknown_defects = /home/${USER}/defects', /only a shell expands '\$\{USER\}'/],
        [`[server]\ntoken_file = ${configFile('short')}`, /the token in \S+ is too short/],
        ['[server]\ntoken_file = absent/token', /cannot create the token file/],
    ];
    for (const [text, message] of cases) {
        const { status, stderr } = await execute(gpuvetd, ['--check-config', '--config', configFile(text)], env);
        assert.equal(status, 2, text);
        assert.match(stderr, message);
    }
    assert.match(await settings(configFile("[notify]\ncommand = x '#gpu-alerts' # ours")), /^command = "x '#gpu-alerts'"$/m);
});

test('a wrong flag exits 2 with the cause and the remedy', async () => {
    /** @type {[string[], RegExp][]} */
    const cases = [
        [['--intervall', '5m'], /no option '--intervall'; see gpuvetd --help/],
        [['--intervall', '5m'], /or try --interval$/m],
        [['-xy'], /no option '-xy'/],
        [['--interval'], /--interval needs a value/],
        [['--check-config=yes'], /--check-config takes no value/],
        [['start'], /'start' is no option/],
        [['--interval', '15'], /--interval: '15' is not a duration; write it like/],
        [['--timeout', '0s'], /--timeout: .*out of range/],
        [['--state-dir', ''], /--state-dir: the value is empty/],
        [['--devices', ','], /--devices: .*selects no devices/],
        [['--check', ','], /--check: ',' names nothing/],
        [['--check', 'no.such*'], /no\.such\*.*gpuvet checks/],
        [['--config', '/nonexistent.ini'], /cannot read \/nonexistent\.ini/],
        [['--known-defects', '/nonexistent'], /\/nonexistent/],
    ];
    for (const [args, expected] of cases) assert.match(await refusal(2, { env, args }), expected);
    for (const address of ['9477', '127.0.0.1', '127.0.0.1:', '127.0.0.1:65536', '127.0.0.1:-1', '::1:80', 'rig:80'])
        assert.match(await refusal(2, { env, args: ['--listen', address] }), /--listen: .*write it like 127/);
});

test('a wrong line exits 2 with its file and number', async () => {
    /** @type {[string, RegExp][]} */
    const cases = [
        ['[schedule]\nintervall = 5m', /:2: there is no key 'intervall'; choose from: interval, stagger/],
        ['\n\n[sched]', /:3: there is no section \[sched\]; choose from: \[server\], .*\[tests\]/],
        ['interval = 5m', /:1: 'interval' is in the wrong place; put it under \[schedule\]/],
        ['[server]\ntimeout = 5m', /:2: .*put it under \[tests\]/],
        ['[tests]\ndevices = all\n[tests]\ndevices = gpu', /:4: 'devices' is already set on line 2/],
        ['[schedule]\ninterval = soon', /:2: interval: 'soon' is not a duration/],
        ['[tests]\ncheck =', /:2: check: the value is empty/],
        ['[storage]\nstate_dir = ~/gpuvet', /:2: state_dir: only a shell expands '~'/],
    ];
    for (const [text, expected] of cases) {
        const file = configFile(text);
        const line = await refusal(2, { env, args: ['--config', file] });
        assert.ok(line.startsWith(`gpuvetd: ${file}:`), line);
        assert.match(line, expected);
    }
});

test('a second daemon gets neither the port nor the state directory', async (t) => {
    const first = await startDaemon(t, { env });
    const { host } = new URL(first.url);
    const onPort = await refusal(1, { env, args: ['--listen', host] });
    assert.match(onPort, new RegExp(`cannot listen on ${host}: Address already in use; .*--listen`));
    const onFolder = await refusal(1, { env, stateDir: first.stateDir });
    assert.match(onFolder, new RegExp(`another gpuvetd \\(pid ${first.process.pid}\\) .*; stop it, .*--state-dir`));
    assert.equal((await first.request('/healthz')).status, 200);
});

const hasIpv6 = Object.values(os.networkInterfaces()).flat().some((each) => each?.address === '::1');

test('it listens on IPv6', { skip: !hasIpv6 && 'loopback has no IPv6 address' }, async (t) => {
    const daemon = await startDaemon(t, { env, args: ['--listen', '[::1]:0'] });
    assert.match(daemon.url, /^http:\/\/\[::1\]:[1-9]\d*\/$/);
    assert.equal((await daemon.request('/healthz')).status, 200);
});

test('the state directory is made with its parents, or refused', async (t) => {
    const stateDir = path.join(temporaryFolder(), 'a/b c/');
    await startDaemon(t, { env, stateDir });
    assert.ok(fs.existsSync(path.join(stateDir, 'gpuvet.db')));
    const file = configFile('');
    assert.match(await refusal(1, { env, stateDir: file }), /state directory .*Not a directory; .*--state-dir/);
    assert.match(await refusal(1, { env, stateDir: `${file}/a/b` }), /cannot create the state directory/);
});

test('an unwritable state directory or database is refused', async (t) => {
    const daemon = await startDaemon(t, { env });
    await daemon.stop();
    // Without its capabilities, root too obeys the permissions.
    const launcher = process.getuid?.() === 0 ? ['setpriv', '--bounding-set', '-all', '--inh-caps', '-all'] : [];
    const options = { env, launcher, stateDir: daemon.stateDir };
    fs.chmodSync(path.join(daemon.stateDir, 'gpuvet.db'), 0o444);
    assert.match(await refusal(1, options), /gpuvet\.db: the file is not writable; make it/);
    fs.chmodSync(daemon.stateDir, 0o555);
    t.after(() => fs.chmodSync(daemon.stateDir, 0o755));
    assert.match(await refusal(1, options), /cannot write to the state directory .*Permission denied; .*--state-dir/);
});
