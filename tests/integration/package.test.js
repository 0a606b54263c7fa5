/** The tarball, the Debian package that is built from it, and that package's life on a machine with systemd. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { buildDir, CHEAP_CHECK, execute, sourceDir, temporaryFolder } from '../scenarios/support/programs.js';
import { bootMachine, makeVariable, writeFile } from '../systemd/machine.js';

const version = makeVariable('VERSION');
const work = temporaryFolder();
const unpacked = path.join(work, `gpuvet-${version}`);

/** @param {string} folder @param {string} script must succeed @returns {Promise<string>} its output, trimmed */
async function shell(folder, script) {
    const { status, stdout, stderr } = await execute('sh', ['-euc', `cd "$0"; ${script}`, folder], process.env);
    assert.equal(status, 0, `${script}\n${stdout.slice(-6000)}${stderr.slice(-6000)}`);
    return stdout.trim();
}

await shell(buildDir, `make -s dist && tar -xzf gpuvet-${version}.tar.gz -C '${work}' && rm gpuvet-${version}.tar.gz`);

const withoutGit = !fs.existsSync(path.join(sourceDir, '.git')) && 'this is no git checkout';

test('the tarball has what git has, and what the autotools add', { skip: withoutGit }, async () => {
    const forGitOnly = /^(\.gitignore|\.ci\/.*)$/;
    const generated = /^(configure|Makefile\.in|aclocal\.m4|config\.h\.in|build-aux\/.*)$/;
    const tracked = (await shell(sourceDir, 'git ls-files --cached --others --exclude-standard')).split('\n');
    const committed = (await shell(sourceDir, 'git ls-files')).split('\n');
    const shipped = (await shell(unpacked, 'find . ! -type d -printf "%P\\n"')).split('\n');
    assert.deepEqual(committed.filter((file) => !shipped.includes(file) && !forGitOnly.test(file)), [], 'left out');
    assert.deepEqual(shipped.filter((file) => !tracked.includes(file) && !generated.test(file)), [], 'not in git');
});

/** What dpkg knows of this machine's packages, so that the package's dependencies are met or missed as here. */
function dpkgStatus() {
    const packages = fs.readFileSync('/var/lib/dpkg/status', 'utf8').split('\n\n');
    return packages.filter((entry) => !entry.startsWith('Package: gpuvet\n')).join('\n\n');
}

const withoutDpkg = !fs.existsSync('/var/lib/dpkg/status') && 'this is neither Debian nor Ubuntu';

test('the Debian package', { skip: withoutDpkg }, async (t) => {
    const profiles = ['nocheck', ...(makeVariable('DYGRAPHS_DIR') ? [] : ['pkg.gpuvet.nocharts'])];
    const options = `noopt nocheck noautodbgsym parallel=${os.availableParallelism()}`;
    await shell(unpacked, `DEB_BUILD_OPTIONS='${options}' DEB_CFLAGS_APPEND=-g0 DPKG_DEB_COMPRESSOR_LEVEL=1 \\
        dpkg-buildpackage --no-sign --build=binary --build-profiles=${profiles}`);
    const deb = await shell(work, `ls gpuvet_${version}_*.deb`);

    await t.test('is clean under lintian', async () => {
        assert.equal(await shell(work, 'lintian --allow-root --fail-on error,warning gpuvet_*.changes'), '');
    });

    // The next release: the same programs, and a longer commented configuration file.
    await shell(work, `dpkg-deb --raw-extract ${deb} next && sed -i 's/^Version: .*/&+1/' next/DEBIAN/control
        echo '#later = 1' >>next/etc/gpuvet/gpuvet.ini && dpkg-deb --build --root-owner-group -Znone next next.deb`);
    const stage = temporaryFolder();
    writeFile(path.join(stage, 'var/lib/dpkg/status'), dpkgStatus());
    writeFile(path.join(stage, 'first.deb'), fs.readFileSync(path.join(work, deb)));
    writeFile(path.join(stage, 'next.deb'), fs.readFileSync(path.join(work, 'next.deb')));
    const machine = await bootMachine(t, stage);
    if (!machine) return;
    await machine.run('mkdir /var/lib/dpkg/info /var/lib/dpkg/updates');
    await machine.dropIn(['Environment=OCL_ICD_VENDORS=libpocl.so.2']);
    const configuration = `[tests]\ndevices = all\ncheck = ${CHEAP_CHECK}\n`;
    const kept = () => machine.run('cat /etc/gpuvet/gpuvet.ini /var/lib/gpuvet/token');

    await t.test('makes its user, and enables and starts the service', async () => {
        await machine.run('dpkg --install /first.deb');
        assert.deepEqual((await machine.run('id -Gn gpuvet')).split(' ').sort(), ['gpuvet', 'render', 'video']);
        assert.equal(await machine.property('SubState'), 'running');
        await machine.run('test -L /etc/systemd/system/multi-user.target.wants/gpuvet.service');
        assert.equal(await machine.run('gpuvet --version; gpuvetd --version'), `gpuvet ${version}\ngpuvetd ${version}`);
    });

    await t.test('has its manual, its completions and a configuration file that is all comments', async () => {
        await machine.run(`cd /usr/share && ls man/man1/gpuvet.1.gz man/man1/gpuvetd.1.gz man/man5/gpuvet.ini.5.gz \\
            bash-completion/completions/gpuvet zsh/vendor-completions/_gpuvet doc/gpuvet/docs/operations.md`);
        await machine.run(`cd /usr/share && test -x gpuvet/container/entrypoint && ls doc/gpuvet/contrib/container/Containerfile && \\
            cmp doc/gpuvet/contrib/kubernetes/gpuvet-rules.yml doc/gpuvet/contrib/prometheus/gpuvet-rules.yml`);
        assert.match(await machine.run('cat /usr/share/doc/gpuvet/copyright'), /No licence has been chosen/);
        assert.match(await machine.run('cat /etc/gpuvet/gpuvet.ini'), /^#interval = /m);
        assert.doesNotMatch(await machine.run('cat /etc/gpuvet/gpuvet.ini'), /^[^#[\n]/m);
    });

    await t.test('tests a device, as a service and without it', async () => {
        machine.write('/etc/gpuvet/gpuvet.ini', configuration);
        await machine.run('systemctl reload gpuvet');
        await machine.propertyWhen('StatusText', 'ok: pocl-cpu-0 is ok: 1 check passed');
        await machine.run(`OCL_ICD_VENDORS=libpocl.so.2 XDG_CACHE_HOME=/var/cache/gpuvet \\
            setpriv --reuid gpuvet --regid gpuvet --init-groups gpuvet run --devices all --check ${CHEAP_CHECK}`);
    });

    await t.test('keeps configuration, token and history through an upgrade, and restarts', async () => {
        const [[run], before, pid] = [(await machine.get('runs')).runs, await kept(), await machine.property('MainPID')];
        // Enter, at dpkg's question about the changed file, takes this default too.
        await machine.run('dpkg --force-confdef --install /next.deb');
        assert.equal(await machine.run("dpkg-query --show --showformat='${Version}' gpuvet"), `${version}+1`);
        assert.notEqual(await machine.property('MainPID'), pid);
        assert.equal(await kept(), before);
        assert.equal((await machine.get(`runs/${run.id}`)).seed, run.seed);
    });

    await t.test('keeps them when it is removed, and nothing when it is purged', async () => {
        const before = await kept();
        await machine.run('dpkg --remove gpuvet && ! pgrep --uid gpuvet && test -s /var/lib/gpuvet/gpuvet.db');
        assert.equal(await kept(), before);
        await machine.run('dpkg --purge gpuvet');
        assert.equal((await machine.attempt('ls -d /etc/gpuvet /var/lib/gpuvet /var/cache/gpuvet /usr/bin/gpuvet*')).stdout, '');
    });
});
