/** The daemon's messages to a command and a webhook, and `gpuvet notify-test`. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { DAY, movableClock } from './support/clock.js';
import { card, eventually, isAlive, refusal, startDaemon } from './support/daemon.js';
import { CHEAP_CHECK, driversEnvironment, execute, faultLayer } from './support/programs.js';
import { gpuvet, gpuvetd, temporaryFolder } from './support/programs.js';
import { startServer } from './support/relays.js';

/** @import { TestContext } from 'node:test' */

const SECRET = 'T0-s3cr3t';

/**
 * A webhook that answers with `status`, or not at all while that is 0.
 * @param {TestContext} t
 */
async function startWebhook(t) {
    const hook = { url: '', status: 200, /** @type {any[]} */ tried: [], /** @type {any[]} */ taken: [] };
    const origin = await startServer(t, async (request, response) => {
        const message = JSON.parse(Buffer.concat(await request.toArray()).toString());
        assert.deepEqual(
            [request.method, request.url, request.headers['content-type']],
            ['POST', `/hooks/${SECRET}`, 'application/json'],
        );
        hook.tried.push(message);
        if (hook.status === 200) hook.taken.push(message);
        if (hook.status) response.writeHead(hook.status, { location: '/elsewhere' }).end(request.url);
    });
    hook.url = `${origin}/hooks/${SECRET}`;
    return hook;
}

/** @param {string} name @param {string} text @returns {string} its path */
function fileWith(name, text) {
    const file = path.join(temporaryFolder(), name);
    fs.writeFileSync(file, text, { mode: 0o755 });
    return file;
}

/** @param {string} body @returns {string} the path of a script, which may write to "$0.out" */
function script(body) {
    const file = fileWith('script', `#!/bin/sh\n${body}\n`);
    fs.writeFileSync(`${file}.out`, '');
    return file;
}

/** @param {string} file a script @returns {string[]} the whole lines that it has written */
function linesOf(file) {
    return fs.readFileSync(`${file}.out`, 'utf8').split('\n').slice(0, -1);
}

/** @param {...string} lines @returns {string} the path of a configuration with them under [notify] */
function configWith(...lines) {
    return fileWith('gpuvet.ini', ['[notify]', ...lines, ''].join('\n'));
}

/** @param {any} message @returns {string} */
function gist({ previous, state, changes }) {
    return [`${previous}>${state}`, ...changes.map((each) => `${each.name}: ${each.previous}>${each.state}`)].join(', ');
}

test('each change reaches both targets once, also across restarts, and nothing else does', async (t) => {
    const hook = await startWebhook(t);
    const command = script('cat >>"$0.out"');
    const odd = { ...card(2), name: '"$(x)" <!channel>' };
    const layer = faultLayer({ devices: [card(1), odd] });
    const clock = movableClock(layer.env);
    const options = {
        env: clock.env,
        stateDir: temporaryFolder(),
        args: ['--config', configWith(`command = ${command}`, `webhook = ${hook.url}`)],
    };
    /** @param {number} count */
    const delivered = (count) => eventually(() => hook.taken.length >= count && linesOf(command).length >= count);

    const first = await startDaemon(t, options);
    await first.statusWhen((status) => status.state === 'ok');
    await first.stop();
    clock.advance(DAY);
    const second = await startDaemon(t, options);
    await second.statusWhen((status) => status.state === 'ok');
    await second.stop();

    layer.change({ devices: [card(1)] });
    const third = await startDaemon(t, options);
    await delivered(1);
    await third.stop();
    const fourth = await startDaemon(t, options);
    await fourth.statusWhen((status) => status.state === 'missing');
    await fourth.stop();

    layer.change({ devices: [card(1), odd], faults: [{ name: 'flipped_bit', device: 1, once: true }] });
    const fifth = await startDaemon(t, options);
    await eventually(() => hook.taken.some((each) => each.state === 'failing'));
    await fifth.command('clear', { devices: odd.uuid, note: 'reseated' });
    await fifth.statusWhen((status) => status.state === 'ok');
    await eventually(() => hook.taken.some((each) => each.previous === 'failing'));
    await delivered(hook.taken.length);
    await fifth.stop();

    // The card is back, and by its last run ok, before the run that finds the fault.
    assert.deepEqual(hook.tried.map(gist), [
        `ok>missing, ${odd.name}: ok>missing`,
        `missing>ok, ${odd.name}: missing>ok`,
        `ok>failing, ${odd.name}: ok>failing`,
        `failing>ok, ${odd.name}: failing>ok`,
    ]);
    assert.deepEqual(linesOf(command).map((line) => JSON.parse(line)), hook.tried);
    assert.deepEqual(hook.tried.map((each) => each.sequence), [1, 2, 3, 4]);
    assert.equal(new Set(hook.tried.map((each) => each.id)).size, 4);
    assert.match(
        hook.tried[2].text,
        /^gpuvet on .+: the rig is failing \(was ok\)\n.+\npocl-\w+ \(00f0:02:00\.0\), "\$\(x\)" < !channel>, is failing \(was ok\): fail in barrier\./,
    );
});

test('retries keep their order and ids through SIGKILL, show in the status, and hold up no other target', async (t) => {
    const hook = await startWebhook(t);
    hook.status = 503;
    const command = script('echo "$GPUVET_STATE" >>"$0.out"');
    const config = configWith(`command = ${command}`, `webhook = ${hook.url}`, 'first_retry = 20ms');
    const options = { env: driversEnvironment(), stateDir: temporaryFolder(), args: ['--config', config] };
    const first = await startDaemon(t, options);
    await first.statusWhen((status) => status.problems.length);
    fs.appendFileSync(config, '[tests]\nexpected_gpus = 1\n');
    first.process.kill('SIGHUP');
    await first.logged(/message 2 has reached the command/);
    const status = await first.get('status');
    assert.match(status.problems[0], /^notifications have not reached the webhook since .*HTTP 503.*waiting: 2/);

    // The answer to a command comes once all before it is stored.
    await first.command('pause', {});
    hook.status = 0;
    const attempts = hook.tried.length;
    first.process.kill('SIGHUP');
    await eventually(() => hook.tried.length > attempts);
    const children = first.workers();
    assert.equal(children.length, 1);
    assert.equal(fs.readFileSync(`/proc/${children[0]}/cmdline`, 'utf8'), `${gpuvet}\0notify-post\0`);
    assert.ok(!fs.readFileSync(`/proc/${children[0]}/environ`, 'utf8').includes(SECRET));
    assert.doesNotMatch(fs.readFileSync(`/proc/${first.process.pid}/maps`, 'utf8'), /libcurl/);
    await first.stop('SIGKILL');
    process.kill(children[0], 'SIGKILL');

    hook.status = 200;
    const second = await startDaemon(t, options);
    await second.logged(/message 2 has reached the webhook/);
    assert.deepEqual((await second.get('status')).problems, []);
    await second.stop();
    assert.deepEqual(hook.taken.map(gist), ['null>untested', 'untested>missing']);
    for (const attempt of hook.tried.slice(0, -1)) assert.deepEqual(attempt, hook.taken[0]);
    assert.deepEqual(linesOf(command), ['untested', 'missing']);
    assert.ok(!`${first.log}${second.log}${JSON.stringify(status)}`.includes(SECRET));
});

test('a command that hangs is killed with its children, and SIGHUP sends its message to a new one', async (t) => {
    const hanging = script('sleep 1000 & echo $! >>"$0.out"; echo private >&2; wait');
    const config = configWith(`command = ${hanging}`, 'timeout = 200ms', 'first_retry = 1ms');
    const daemon = await startDaemon(t, { env: driversEnvironment(), args: ['--config', config] });
    const { problems } = await daemon.statusWhen((status) => status.problems.length && linesOf(hanging).length);
    assert.match(problems[0], /the command .*ran past its limit of 200ms/);
    assert.doesNotMatch(problems[0], /private/);

    const working = script('echo "$GPUVET_TEXT" >>"$0.out"');
    fs.writeFileSync(config, `[notify]\ncommand = ${working}\n`);
    daemon.process.kill('SIGHUP');
    await daemon.statusWhen((status) => !status.problems.length);
    assert.match(linesOf(working).join('\n'), /^gpuvet on .+: the rig is untested: no OpenCL driver.*\nwarning, wait: .*$/);
    await eventually(() => !linesOf(hanging).map(Number).some(isAlive));
});

test('a stop waits for the message that is on its way, so that it is not sent again', async (t) => {
    const command = script('echo "$GPUVET_STATE" >>"$0.out"; until [ -e "$0.go" ]; do sleep 0.02; done');
    const args = ['--notify-command', command];
    const options = { env: driversEnvironment(), stateDir: temporaryFolder(), args };
    const first = await startDaemon(t, options);
    await eventually(() => linesOf(command).length);
    const stopped = first.stop();
    await first.logged(/stopping/);
    fs.writeFileSync(`${command}.go`, '');
    await stopped;
    const second = await startDaemon(t, { ...options, args: [...args, '--expected-gpus', '1'] });
    await second.logged(/message 2 has reached/);
    assert.deepEqual(linesOf(command), ['untested', 'missing']);
});

test('a full disk does not silence the rig', async (t) => {
    const command = script('echo "$GPUVET_STATE" >>"$0.out"');
    const config = configWith(`command = ${command}`);
    const daemon = await startDaemon(t, { env: driversEnvironment(), args: ['--config', config] });
    await daemon.logged(/message 1 has reached/);
    assert.equal((await execute('prlimit', [`--pid=${daemon.process.pid}`, '--fsize=4000:'])).status, 0);
    fs.appendFileSync(config, '[tests]\nexpected_gpus = 1\n');
    daemon.process.kill('SIGHUP');
    await daemon.logged(/message 2 has reached/);
    assert.deepEqual(linesOf(command), ['untested', 'missing']);
    assert.match((await daemon.get('status')).problems[0], /cannot write to /);
});

test('a machine that wakes from a long sleep tests at once, and tells no one that it was stale', async (t) => {
    const command = script('echo "$GPUVET_STATE" >>"$0.out"');
    const layer = faultLayer({ devices: [card(1)] });
    const clock = movableClock({ ...layer.env, GPUVET_CLOCK_SLEEPS: 'yes' });
    const daemon = await startDaemon(t, { env: clock.env, args: ['--notify-command', command] });
    await daemon.statusWhen((status) => status.state === 'ok');
    layer.change({ devices: [card(1)], faults: ['flipped_bit'] });
    clock.advance(DAY / 2);
    daemon.process.kill('SIGHUP');
    await daemon.logged(/message 1 has reached/);
    assert.deepEqual(linesOf(command), ['failing']);
});

test('notify-test tries both, with no shell, and goes round a proxy to loopback', async (t) => {
    const hook = await startWebhook(t);
    const command = script('{ cat; printf "%s\\n" "$GPUVET_MESSAGE_ID" "$@"; } >"$0.out"');
    const config = configWith(`command = ${command} $HOME 'two  words' "it's" * $(id) ''`, 'webhook_file = url');
    fs.writeFileSync(path.join(path.dirname(config), 'url'), `\ufeff${hook.url}\r\n`);
    const proxy = await startServer(t, (_request, response) => response.writeHead(502).end());
    const env = { ...driversEnvironment(), http_proxy: proxy, no_proxy: '', NO_PROXY: '' };
    const { status, stdout, stderr } = await execute(gpuvet, ['notify-test', '--config', config], env);
    assert.deepEqual(
        [status, stdout, stderr],
        [0, 'command: delivered; it exited with status 0\nwebhook: delivered; it answered HTTP 200\n', ''],
    );
    const [json, ...rest] = linesOf(command);
    assert.deepEqual([JSON.parse(json)], hook.tried);
    assert.equal(hook.tried[0].kind, 'test');
    assert.deepEqual(rest, [hook.tried[0].id, '$HOME', 'two  words', "it's", '*', '$(id)', '']);

    const settings = await execute(gpuvetd, ['--check-config', '--config', config]);
    assert.match(settings.stdout, /^# webhook = \(hidden\)$/m);
    assert.ok(!settings.stdout.includes(SECRET));
});

test('notify-test says why a target failed', async (t) => {
    const hook = await startWebhook(t);
    const cut = await startServer(t, (_request, response) => response.destroy());
    /** @type {[string[], number, RegExp][]} */
    const failures = [
        [[`webhook = ${hook.url}`], 404, /^command: not configured\nwebhook: FAILED; it answered HTTP 404\n$/],
        [[`webhook = ${hook.url}`], 307, /HTTP 307, and redirects are not followed/],
        [[`webhook = ${hook.url}`, 'timeout = 100ms'], 0, /gave no answer within 100ms/],
        [[`webhook = ${cut}/${SECRET}`], 0, /gave no answer \(.+\)/],
        [[`command = ${script('seq 100000 >&2; exit 7')}`], 0, /exited with status 7\n {2}.{300,400} 100000\n/],
        [[`command = ${script('kill -9 $$')}`], 0, /was killed by SIGKILL/],
        [[`command = ${temporaryFolder()}/absent`], 0, /could not be started from .*absent: No such file/],
        [[`command = ${fileWith('bare', 'true\n')}`], 0, /a script must begin with #!/],
    ];
    for (const [lines, answer, words] of failures) {
        hook.status = answer;
        const { status, stdout, stderr } = await execute(gpuvet, ['notify-test', '--config', configWith(...lines)]);
        assert.deepEqual([status, stderr], [1, ''], stdout);
        assert.match(stdout, words);
        assert.ok(!stdout.includes(SECRET));
    }
    const json = await execute(gpuvet, ['notify-test', '--json', '--config', configWith('command = false')]);
    const { command, webhook } = JSON.parse(json.stdout);
    assert.deepEqual([command, webhook], [{ delivered: false, how: 'exited with status 1', stderr: null }, null]);
    const none = await execute(gpuvet, ['notify-test', '--config', configWith('command = none')]);
    assert.equal(none.status, 3);
    assert.match(none.stderr, /nothing to try; set command or webhook under \[notify\]/);
});

test('both programs refuse a wrong setting, and quote no URL', async () => {
    const env = driversEnvironment();
    const url = `https://example.invalid/${SECRET}`;
    /** @type {[string, RegExp][]} */
    const mistakes = [
        [`webhook = example.invalid/${SECRET}`, /:2: webhook: it is no http or https URL/],
        [`webhook = file:///${SECRET}`, /no http or https URL/],
        [`webhook = ${url} x`, /holds a space/],
        [`webhook = ${url.padEnd(4001, 'x')}`, /over 4000 characters/],
        [`webhook_file = ${url}`, /webhook_file is a URL/],
        ['webhook_file = absent', /webhook_file .*absent: No such file/],
        [`webhook_file = ${fileWith('url', `${url}\n${url}\n`)}`, /a line break/],
        [`web_hook = ${url}`, /web_hook/],
        ['command = cat | mail root', /no shell runs it, so '\|' .*put it in a script/],
        ['command = cat 2>log', /no shell runs it, so '2>'/],
        ['command = echo "open', /quote is not closed/],
        ['command = ~/bin/page', /path is relative/],
        ['timeout = 5', /timeout: '5' is not a duration/],
    ];
    for (const [line, words] of mistakes) {
        const args = ['--config', configWith(line)];
        const tried = await execute(gpuvet, ['notify-test', ...args], env);
        assert.equal(tried.status, 2, line);
        for (const complaint of [tried.stderr, await refusal(2, { env, args })]) {
            assert.match(complaint, words);
            assert.ok(!complaint.includes(SECRET), complaint);
        }
    }
    assert.match(await refusal(2, { env, args: [`--webhook=${url}`] }), /^gpuvetd: --webhook would show the URL/);
});

test('a stop in the middle of a run keeps the wrong answer that it had found, and the next start tells it', async (t) => {
    const command = script('echo "$GPUVET_STATE" >>"$0.out"');
    const layer = faultLayer({
        faults: [{ name: 'flipped_bit', only: 'local_exchange' }, { name: 'hang', only: 'global_exchange' }],
    });
    const options = { env: layer.env, stateDir: temporaryFolder(), args: ['--notify-command', command] };
    const first = await startDaemon(t, { ...options, checks: [CHEAP_CHECK, 'barrier.global_exchange'] });
    await eventually(() => layer.notes().includes('hang'));
    await first.stop();
    layer.change({});
    const second = await startDaemon(t, options);
    await second.logged(/message 1 has reached/);
    assert.deepEqual(linesOf(command), ['failing']);
    assert.equal((await second.get('runs?outcome=fail')).runs[0].interrupted, 'gpuvetd was stopped');
});
