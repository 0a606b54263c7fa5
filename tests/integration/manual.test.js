/** The manual pages and the shells' completions agree with the programs. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { buildDir, CHEAP_CHECK, execute, gpuvet, gpuvetd, sourceDir, temporaryFolder } from '../scenarios/support/programs.js';

/** @param {string} program @param {string[]} args @returns {Promise<string>} */
async function output(program, ...args) {
    const env = { ...process.env, PATH: `${buildDir}:${process.env.PATH}`, LC_ALL: 'C.UTF-8' };
    const { status, stdout, stderr } = await execute(program, args, env);
    assert.deepEqual([status, stderr], [0, ''], stdout);
    return stdout;
}

/** @param {string} text @param {RegExp} pattern @returns {string[]} the first group of each match, sorted */
const all = (text, pattern) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))].sort();
/** @param {string} text without its layout, and without the quotes that become bold type */
const wordsOf = (text) => text.replaceAll('`', '').replace(/\s+/g, ' ').trim();
/** @param {string} page */
const render = async (page) =>
    wordsOf(await output('groff', '-man', '-ww', '-Tutf8', '-rLL=2000n', '-P-cbou', path.join(buildDir, 'man', page)));

// From the complaint, since the pages and the completions take theirs from --help.
const commands = (await execute(gpuvet, [])).stderr.match(/one of (.*), or see/)?.[1].split(', ').sort() ?? assert.fail();
const helps = new Map([['gpuvetd', await output(gpuvetd, '--help')]]);
for (const command of commands) helps.set(`gpuvet ${command}`, await output(gpuvet, command, '--help'));
const ini = fs.readFileSync(path.join(sourceDir, 'settings/gpuvet.ini'), 'utf8');

test('gpuvet(1) has the whole help of every command', async () => {
    const page = await render('gpuvet.1');
    for (const command of commands) {
        const help = wordsOf(helps.get(`gpuvet ${command}`)?.replace('usage:', command) ?? '');
        assert.ok(page.includes(help), help);
    }
});

test('gpuvetd(1) has every option, and no path of the build', async () => {
    const page = await render('gpuvetd.1');
    for (const line of all(helps.get('gpuvetd') ?? '', /^( {2}.*)/gm)) assert.ok(page.includes(wordsOf(line)), line);
    const source = fs.readFileSync(path.join(buildDir, 'man/gpuvetd.1'), 'utf8').replace(/\\f[BIR]|\\/g, '');
    assert.deepEqual(all(source, /^(--.*)\n\.RS/gm), all(helps.get('gpuvetd') ?? '', /^ {2}(--\S+(?: \S+)?)/gm));
    assert.doesNotMatch(page, /@\w+@/);
    assert.ok(!page.includes(path.dirname(buildDir)));
});

test('gpuvet.ini and its page have every setting, and every comment', async () => {
    const file = path.join(temporaryFolder(), 'wrong.ini');
    /** @param {string} text @returns {Promise<string[]>} what gpuvetd offers in its place */
    const choices = async (text) => {
        fs.writeFileSync(file, text);
        const { stderr } = await execute(gpuvetd, ['--check-config', '--config', file]);
        return stderr.match(/choose from: (.*)/)?.[1].split(', ') ?? assert.fail(stderr);
    };
    for (const section of await choices('[wrong]\n')) {
        const comments = ini.split(/^(?=\[)/m).find((part) => part.startsWith(section)) ?? '';
        const keys = await choices(`${section}\nwrong = 1\n`);
        assert.deepEqual(keys.filter((key) => !new RegExp(`\\b${key} =`).test(comments)), [], section);
        assert.deepEqual(all(comments, /^#([a-z_]+) =/gm).filter((key) => !keys.includes(key)), [], section);
    }

    const page = await render('gpuvet.ini.5');
    for (const line of all(ini.slice(ini.indexOf('\n[')), /^#?(.+)/gm)) assert.ok(page.includes(wordsOf(line)), line);
});

for (const shell of ['bash', 'zsh']) {
    /** @param {string[]} lines typed before Tab @returns {Promise<string[][]>} what the shell offers for each */
    async function offers(...lines) {
        const script = path.join(sourceDir, `tests/integration/complete.${shell}`);
        const answers = (await output(shell, script, path.join(sourceDir, 'completion', shell), ...lines)).split('\n');
        return lines.map((_, i) => all(answers[i], /(\S+)/g));
    }

    test(`${shell} completes every command and flag`, async () => {
        const [names, ...flags] = await offers('gpuvet ', ...[...helps.keys()].map((command) => `${command} --`));
        assert.deepEqual(names.filter((name) => !name.startsWith('-')), commands);
        assert.deepEqual(flags, [...helps.values()].map((help) => all(`${help}  --help`, /^ {2}(--[a-z-]+)/gm)));
    });

    test(`${shell} completes checks, profiles, files and folders`, async () => {
        const folder = temporaryFolder();
        fs.writeFileSync(path.join(folder, 'a.ini'), '');
        fs.mkdirSync(path.join(folder, 'also'));
        /** @type {{name: string, profiles: string[]}[]} */
        const checks = JSON.parse(await output(gpuvet, 'checks', '--json')).checks;
        const [names, listed, profiles, joined, files, folders, operands, none] = await offers(
            'gpuvet run --check ', `gpuvetd --check offset,${CHEAP_CHECK.slice(0, -1)}`, 'gpuvet run --profile ',
            'gpuvet trigger --profile=de', `gpuvetd --config ${folder}/a`, `gpuvet backup --state-dir ${folder}/a`,
            `gpuvet backup ${folder}/a`, 'gpuvet run --seed ');
        assert.deepEqual(names.filter((name) => name.includes('.')), checks.map(({ name }) => name).sort());
        assert.ok(names.includes('offset'));
        assert.deepEqual(listed.map((name) => name.replace('offset,', '')), [CHEAP_CHECK]);
        assert.deepEqual(checks.flatMap((check) => check.profiles).filter((name) => !profiles.includes(name)), []);
        assert.deepEqual([joined, none], [['deep'], []]);
        assert.deepEqual([files, folders, operands].map((paths) => paths.map((file) => path.basename(file))),
            [['a.ini', 'also'], ['also'], ['a.ini', 'also']]);
    });

    test(`${shell} offers only values that the programs take`, async () => {
        const [modes, outcomes, answers] = await offers('gpuvetd --deep ', 'gpuvet history --outcome ', 'gpuvetd --findings-fail ');
        assert.deepEqual(answers, ['no', 'yes']);
        const refusal = await execute(gpuvetd, ['--config', '/dev/null', '--deep', '?']);
        assert.deepEqual(modes, all(refusal.stderr.replace(/.*(choose from:|write|give) /, ''), /\b(?!or\b)([a-z]+)/g));
        const run = await execute(gpuvet, ['run', '--json', '--devices', 'all', '--check', CHEAP_CHECK]);
        assert.deepEqual(outcomes, Object.keys(JSON.parse(run.stdout).runs[0].counts).filter((key) => key !== 'known').sort());
    });
}
