/** The gpuvet program as a user meets it: usage, reports, exit statuses, terminals and signals. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { stripVTControlCharacters } from 'node:util';
import { card, eventually, isAlive, launchDaemon, startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, OTHER_CHEAP_CHECK, POCL, sourceDir } from './support/programs.js';
import { driversEnvironment, execute, faultLayer, gpuvet, poclEnvironment } from './support/programs.js';
import { startServer } from './support/relays.js';
import { runChecks, withDefects } from './support/runs.js';

/** @import { Environment, Finished } from './support/programs.js' */

const ESCAPE = '\x1b';
const CHEAP_RUN = ['run', '--devices', 'all', '--check', CHEAP_CHECK];

/** @param {Finished} finished @param {number} status @param {RegExp} line */
function assertComplaint(finished, status, line) {
    assert.match(finished.stderr, /^gpuvet: [^\n]+\n$/);
    assert.match(finished.stderr, line);
    assert.deepEqual([finished.status, finished.stdout], [status, ''], finished.stderr);
}

/**
 * Runs gpuvet on a pseudo-terminal.
 * @param {number} columns @param {string[]} args @param {Environment} env
 * @returns {Promise<string>} all that it wrote there
 */
async function onTerminal(columns, args, env) {
    const command = `stty cols ${columns} rows 24; exec "$GPUVET" ${args.join(' ')}`;
    const { stdout } = await execute('script', ['-qec', command, '/dev/null'], {
        ...env,
        SHELL: '/bin/sh',
        GPUVET: gpuvet,
    });
    return stdout.replaceAll('\r\n', '\n');
}

test('--version, and help for the program and for each command that it lists', async () => {
    assert.match((await execute(gpuvet, ['--version'])).stdout, /^gpuvet \d+\.\d+\.\d+\n$/);
    const help = await execute(gpuvet, ['--help']);
    const manual = fs.readFileSync(`${sourceDir}/docs/cli.md`, 'utf8');
    const commands = [...help.stdout.matchAll(/^ {2}([\w-]+) /gm)].map((match) => match[1]);
    for (const command of ['run', 'devices', 'checks', 'status']) assert.ok(commands.includes(command), command);
    for (const command of commands) {
        const { status, stdout, stderr } = await execute(gpuvet, [command, '--help']);
        assert.deepEqual([status, stderr], [0, '']);
        assert.match(stdout, new RegExp(`^usage: gpuvet ${command} `));
        assert.doesNotMatch(stdout, /^.{81}/m);
        assert.match(manual, new RegExp(`(gpuvet |\`)${command}(?![\\w-])`), `docs/cli.md lacks ${command}`);
    }
});

test('wrong usage gets one line with the cause and the remedy, and status 2', async () => {
    /** @type {[string[], RegExp][]} */
    const mistakes = [
        [[], /command is missing.*run, qualify, devices/],
        [['rnu'], /'rnu' is not a command; try run, or see/],
        [['rep'], /try replay or report, /],
        [['validate'], /'validate' is not a command.*run, qualify, devices/],
        [['--json', 'status'], /put the command before its flags/],
        [['run', '--device=all'], /no flag '--device=all'; try --devices, /],
        [['run', '\u2014json'], /try --json, /],
        [['run', '--known_defects'], /try --known-defects, /],
        [['run', '--speed-test'], /no flag '--speed-test'; see /],
        [['run', '--sed', '1'], /no flag '--sed'; try --seed, or see `gpuvet run --help/],
        [['run', 'quick'], /no argument 'quick'/],
        [['devices', '--seed', '1'], /no flag '--seed'.*gpuvet devices --help/],
        [['run', '--seed'], /--seed needs a value; write --seed NUMBER/],
        [['run', '--seed', '--json'], /--seed needs a value/],
        [['run', '--seed=-1'], /--seed: '-1' is not a seed/],
        [['run', '--json=yes'], /--json takes no value/],
        [['run', '--timeout', '5'], /--timeout: '5' is not a duration.*90s/],
        [['run', '--profile', 'fast'], /no profile 'fast'.*quick/],
        [['run', '--devices', ','], /selects no devices/],
        [['run', '--check', ','], /names no check/],
        [['run', '--json', '--check', 'nothing.*'], /no check matches 'nothing\.\*'.*gpuvet checks/],
        [['checks', '--check', 'nothing'], /no check matches 'nothing'/],
        [['run', '--known-defects', '/nonexistent'], /\/nonexistent/],
        [['status', '--url', 'file:///nonexistent'], /not an http or https URL/],
        [['run', `--${ESCAPE}[2J\n`], /no flag '--\ufffd\[2J /],
    ];
    for (const [args, line] of mistakes) assertComplaint(await execute(gpuvet, args), 2, line);
});

test('devices lists every device, filters, and warns of a broken driver', async () => {
    const devices = [card(1), { ...card(2), type: 'cpu', name: `Odd ${ESCAPE}[31m name` }];
    const { env } = faultLayer({ devices }, driversEnvironment(POCL, 'libabsent.so'));
    const text = await execute(gpuvet, ['devices'], env);
    assert.equal(text.status, 0);
    assert.match(text.stdout, /^gpu +Card 1 +[\d.]+ GiB +- +00f0:01:00\.0\n +id +pocl-/m);
    assert.match(text.stdout, /^cpu +Odd \ufffd\[31m name /m);
    assert.match(text.stderr, /^gpuvet: warning: [^\n]*libabsent\.so[^\n]*\n$/);

    const json = JSON.parse((await execute(gpuvet, ['devices', '--json', '--devices', 'gpu'], env)).stdout);
    assert.deepEqual(
        json.devices.map((device) => [device.name, device.uuid]),
        [['Card 1', card(1).uuid]],
    );
    assert.deepEqual(
        json.drivers.map((driver) => driver.state),
        ['ok', 'broken'],
    );
});

test('with no driver, devices says why and its JSON is still whole', async () => {
    assertComplaint(await execute(gpuvet, ['devices'], driversEnvironment()), 0, /no OpenCL driver.*install/);
    const { stdout } = await execute(gpuvet, ['devices', '--json'], driversEnvironment());
    assert.deepEqual(JSON.parse(stdout), { devices: [], drivers: [], unlisted: [] });
});

test('checks needs no driver, filters, and wraps every description in full', async () => {
    const list = async (...flags) => (await execute(gpuvet, ['checks', ...flags], driversEnvironment())).stdout;
    const { checks } = JSON.parse(await list('--json'));
    const text = await list();
    assert.doesNotMatch(text, /^.{81}/mu);
    const words = (prose) => prose.trim().split(/\s+/).join(' ');
    for (const { name, description, profiles } of checks)
        assert.ok(words(text).includes(words(`${name} ${profiles.join(', ')} ${description}`)), name);

    const chosen = JSON.parse(await list('--json', '--check', 'offset', `--check=${CHEAP_CHECK}`)).checks;
    assert.deepEqual(
        chosen,
        checks.filter((check) => check.family === 'offset' || check.name === CHEAP_CHECK),
    );
    assert.ok(chosen.length > 2);
});

test('run reports each check with its figures, and the seed', async () => {
    const { status, stdout, stderr } = await execute(gpuvet, [...CHEAP_RUN, '--seed', '255']);
    assert.deepEqual([status, stderr], [0, '']);
    assert.match(stdout, new RegExp(`^pass +${CHEAP_CHECK} +[1-9][\\d,]*( +[\\d.]+ [nµm]?s){3}$`, 'm'));
    assert.match(stdout, /\n {2}1 passed in .*\nProfile quick, seed 0x00000000000000ff\.\n$/);
    assert.ok(!stdout.includes(ESCAPE));
});

test('run tests the GPUs by default, all with one seed', async () => {
    const devices = [card(1), card(2), { ...card(3), type: 'cpu' }];
    const { stdout } = await execute(gpuvet, ['run', '--json', '--check', CHEAP_CHECK], faultLayer({ devices }).env);
    const { runs } = JSON.parse(stdout);
    assert.deepEqual(
        runs.map((run) => [run.device.name, run.seed]),
        [
            ['Card 1', runs[0].seed],
            ['Card 2', runs[0].seed],
        ],
    );
});

test('a fault gives status 1, its values, and a command that repeats it', async () => {
    const { env } = faultLayer({ devices: [card(1), card(2)], faults: [{ name: 'flipped_bit', device: 1 }] });
    const { status, stdout } = await execute(gpuvet, CHEAP_RUN, env);
    assert.equal(status, 1);
    assert.match(stdout, /^pass: Card 1 \(00f0:01:00\.0\)$/m);
    assert.match(
        stdout,
        new RegExp(`^FAIL: Card 2 .*\\n {2}0 passed, 1 failed in .*\\n {2}Faults: ${CHEAP_CHECK}$`, 'm'),
    );
    const [message] = stdout.match(/^ +.* gave 0x.*expected 0x.*$/m);

    const [, command] = stdout.match(/To repeat a fault:\n {2}\S+ (.*)\n$/);
    const again = await execute(gpuvet, command.split(' '), env);
    assert.equal(again.status, 1);
    assert.ok(again.stdout.includes(message), again.stdout);
    assert.doesNotMatch(again.stdout, /Card 1/);
});

test('a known defect gives status 0, and does not look like a pass', async () => {
    const { env } = faultLayer({ faults: [{ name: 'refused_launch', only: 'print_products' }] });
    const { signature } = (await runChecks(env, [OTHER_CHEAP_CHECK])).result(OTHER_CHEAP_CHECK);
    const entry = `[no-printf]\ndriver = Portable*\nversions = any\ncheck = ${OTHER_CHEAP_CHECK}\nsignature = ${signature}\nnote = Do without.\n`;
    const { status, stdout } = await execute(
        gpuvet,
        [...CHEAP_RUN, '--check', OTHER_CHEAP_CHECK, ...withDefects(entry)],
        env,
    );
    assert.equal(status, 0, stdout);
    assert.match(
        stdout,
        new RegExp(`^known +${OTHER_CHEAP_CHECK} .*\\n +error: .*\\n +known defect no-printf: Do without\\.$`, 'm'),
    );
    assert.match(stdout, /1 passed, 1 known defect in/);
    assert.doesNotMatch(stdout, /To repeat/);
});

test('testing nothing gives status 3 and says why', async () => {
    assertComplaint(await execute(gpuvet, ['run']), 3, /no GPU was found.*--devices all/);
    assertComplaint(await execute(gpuvet, ['run', '--devices', 'absent']), 3, /'absent' matches no device/);
    const empty = await execute(gpuvet, ['run', '--json'], driversEnvironment());
    assert.deepEqual([empty.status, JSON.parse(empty.stdout)], [3, { runs: [], untested: [] }]);

    const skipped = await execute(gpuvet, ['run', '--devices', 'all', '--check', 'collective.unadvertised_any']);
    assert.equal(skipped.status, 3);
    assert.match(skipped.stdout, /^skip .*\n +only NVIDIA[^]*^untested: .*\n {2}0 passed, 1 skipped/m);
    assert.match(skipped.stderr, /nothing was tested/);
});

for (const signal of ['SIGINT', 'SIGTERM'])
    test(`${signal} ends a run and its workers, which hang side by side`, async (t) => {
        const layer = faultLayer({ devices: [card(1), card(2)], faults: ['hang'] });
        const child = spawn(gpuvet, [...CHEAP_RUN, '--json', '--timeout', '1h'], { env: layer.env });
        t.after(() => child.kill('SIGKILL'));
        const [ended, stdout] = [once(child, 'close'), child.stdout.toArray()];
        await eventually(() => layer.notes().filter((note) => note === 'hang').length === 2);
        const workers = fs
            .readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8')
            .match(/\d+/g)
            .map(Number);
        assert.equal(workers.filter(isAlive).length, 2);

        child.kill(signal);
        assert.deepEqual(await ended, [null, signal]);
        assert.deepEqual(JSON.parse((await stdout).join('')), { runs: [], untested: [] });
        await eventually(() => !workers.some(isAlive));
    });

test('output that cannot be written is no success', async () => {
    for (const redirection of ['>/dev/full', '>&-'])
        for (const args of [['--version'], CHEAP_RUN]) {
            const finished = await execute('sh', ['-c', `exec "$0" "$@" ${redirection}`, gpuvet, ...args]);
            assertComplaint(finished, 3, /cannot write to standard output/);
        }
});

test('a terminal gets colour, and progress that fits it and is erased', async () => {
    const nameless = { ...card(1), pci: undefined, name: 'A card with a name that goes on and on' };
    const { env } = faultLayer({ devices: [nameless, card(2)] });
    const output = await onTerminal(50, CHEAP_RUN, { ...env, TERM: 'xterm', NO_COLOR: undefined });
    const frames = output.split(`\r${ESCAPE}[J`);
    const report = frames.pop();
    assert.ok(report.includes(`${ESCAPE}[32mpass${ESCAPE}[0m`), report);
    const lines = stripVTControlCharacters(frames.join('')).split('\n').filter(Boolean);
    assert.match(lines[0], /^A card with a name.* \[-+\] 0\/1/);
    assert.match(lines[1], /^00f0:02:00\.0 +\[-+\] 0\/1/);
    assert.deepEqual(
        lines.filter((line) => line.length >= 50),
        [],
    );
});

test('NO_COLOR turns colour off, and TERM=dumb every escape', async () => {
    const uncoloured = await onTerminal(80, CHEAP_RUN, { ...poclEnvironment(), TERM: 'xterm', NO_COLOR: '1' });
    assert.match(uncoloured, /^pass /m);
    assert.ok(!uncoloured.includes(`${ESCAPE}[0m`));
    const dumb = await onTerminal(80, CHEAP_RUN, { ...poclEnvironment(), TERM: 'dumb', NO_COLOR: undefined });
    assert.match(dumb, /^pass /m);
    assert.ok(!dumb.includes(ESCAPE));
});

test('status shows a failing rig with status 0, and goes round a proxy to loopback', async (t) => {
    const { env } = faultLayer({ devices: [card(1), card(2)], faults: [{ name: 'flipped_bit', device: 1 }] });
    const daemon = await startDaemon(t, { env });
    await daemon.statusWhen((status) => status.devices.filter((device) => device.last_run).length === 2);
    const proxy = await startServer(t, (_request, response) => response.writeHead(502).end());
    const settings = { ...env, GPUVET_URL: `${daemon.url}#/runs/1`, http_proxy: proxy, no_proxy: '', NO_PROXY: '' };

    const text = await execute(gpuvet, ['status'], settings);
    assert.deepEqual([text.status, text.stderr], [0, '']);
    assert.match(text.stdout, /^\S+: failing\n[^]*^failing +Card 2 \(00f0:02:00\.0\) +fail, [^]*^ok +Card 1 \S+ +pass, /m);

    const json = await execute(gpuvet, ['status', '--json', '--url', new URL(daemon.url).host], {
        ...settings,
        GPUVET_URL: proxy,
    });
    assert.deepEqual(
        JSON.parse(json.stdout).devices.map((device) => device.state),
        ['failing', 'ok'],
    );
});

test('status says what to do when the daemon is stopped, and keeps a password to itself', async () => {
    const daemon = await launchDaemon({ env: driversEnvironment() });
    await daemon.stop();
    const finished = await execute(gpuvet, ['status', '--url', daemon.url.replace('//', '//me:secret@')]);
    assertComplaint(finished, 3, /nothing answers at http.*systemctl start gpuvet/);
    assert.doesNotMatch(finished.stderr, /secret/);
});

test('status refuses answers that are not the daemon’s', async (t) => {
    /** @type {Record<string, [(response: import('node:http').ServerResponse) => unknown, RegExp]>} */
    const answers = {
        page: [(response) => response.end('<html>'), /is not gpuvetd.*HTTP 200/],
        json: [(response) => response.end('{"state": "ok"}'), /is not gpuvetd/],
        moved: [(response) => response.writeHead(302, { location: '/json/' }).end(), /HTTP 302/],
        refused: [
            (response) => response.writeHead(503).end('{"error": "come back later"}'),
            /HTTP 503: come back later/,
        ],
        huge: [(response) => response.end(Buffer.alloc(17 << 20, ' ')), /too large/],
        cut: [(response) => response.destroy(), /cannot get an answer/],
    };
    const url = await startServer(t, (request, response) => answers[request.url.split('/')[1]][0](response));
    for (const [prefix, [, line]] of Object.entries(answers))
        assertComplaint(await execute(gpuvet, ['status', '--url', `${url}/${prefix}/`]), 3, line);
});
