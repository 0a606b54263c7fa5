/** A Slurm cluster of one node with two GPUs, on loopback, that runs the scripts of contrib/slurm. */
import assert from 'node:assert/strict';
import crypto from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { eventually } from '../../scenarios/support/daemon.js';
import { buildDir, execute, sourceDir, temporaryFolder } from '../../scenarios/support/programs.js';
import { freePorts, startService, succeed, systemEnvironment } from './services.js';

export const NODE = 'node1';
const scripts = path.join(sourceDir, 'contrib/slurm');

export class Cluster {
    folder = temporaryFolder();
    env = { PATH: systemEnvironment.PATH, SLURM_CONF: `${this.folder}/slurm.conf` };
    /** @type {import('./services.js').Service[]} */
    services = [];

    constructor() {
        // slurmd gives its scripts an environment of its own, so a wrapper tells each where this cluster is.
        const settings = `PATH='${this.folder}:${buildDir}' SLURM_CONF='${this.env.SLURM_CONF}' GPUVET_SLURM_SETTINGS='${this.folder}/settings'`;
        for (const name of ['health-check', 'prolog', 'epilog'])
            this.write(name, `#!/bin/sh\nexport ${settings}\nPATH=$PATH:/usr/bin:/bin\nexec '${scripts}/${name}'\n`, 0o755);
        this.write('logger', `#!/bin/sh\necho "$4" >>'${this.folder}/said'\n`, 0o755);
        this.write('said', '');
    }

    /** @param {string} name @param {string | Buffer} content @param {number} [mode] */
    write(name, content, mode = 0o600) {
        fs.writeFileSync(`${this.folder}/${name}.new`, content, { mode });
        fs.renameSync(`${this.folder}/${name}.new`, `${this.folder}/${name}`);
    }

    /**
     * @param {import('../../scenarios/support/daemon.js').Daemon} daemon
     * @param {string} [more] lines of settings
     */
    watch(daemon, more = '') {
        this.write('settings', `GPUVET_URL=${daemon.url}\nGPUVET_TOKEN_FILE='${daemon.stateDir}/token'\n${more}\n`);
    }

    /** @returns {string} what the scripts have logged */
    said() {
        return fs.readFileSync(`${this.folder}/said`, 'utf8');
    }

    logs() {
        return this.said() + this.services.map((service) => service.log()).join('');
    }

    async start() {
        const { folder } = this;
        const { username } = os.userInfo();
        const [controllerPort, nodePort] = await freePorts(2);
        const example = fs.readFileSync(`${scripts}/slurm.conf.example`, 'utf8');
        this.write('munge.key', crypto.randomBytes(32));
        this.write('gres.conf', 'Name=gpu File=/dev/zero\nName=gpu File=/dev/full\n');
        this.write('slurm.conf', `ClusterName=test
            SlurmctldHost=localhost(127.0.0.1)
            SlurmctldPort=${controllerPort}
            SlurmdPort=${nodePort}
            CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
            SlurmUser=${username}
            SlurmdUser=${username}
            AuthInfo=socket=${folder}/munge.socket
            StateSaveLocation=${folder}/state
            SlurmdSpoolDir=${folder}/spool
            SlurmctldPidFile=${folder}/slurmctld.pid
            SlurmdPidFile=${folder}/slurmd.pid
            PlugStackConfig=/dev/null
            MailProg=/bin/true
            ProctrackType=proctrack/linuxproc
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU
            SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
            SlurmdParameters=config_overrides
            GresTypes=gpu
            NodeName=${NODE} NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=4 Gres=gpu:2
            PartitionName=all Nodes=${NODE} Default=YES
            ${example.replaceAll('=/usr/share/gpuvet/slurm', `=${folder}`).replace(/Interval=\d+/, 'Interval=2')}`);
        for (const name of ['state', 'spool']) fs.mkdirSync(`${folder}/${name}`);

        const files = { socket: 'munge.socket', 'key-file': 'munge.key', 'pid-file': 'munge.pid', 'seed-file': 'munge.seed' };
        const flags = Object.entries(files).map(([flag, name]) => `--${flag}=${folder}/${name}`);
        this.services.push(startService('munged', ['--foreground', '--force', '--origin=127.0.0.1', ...flags]));
        await eventually(() => this.logs() && fs.existsSync(`${folder}/munge.socket`), () => this.logs());
        const env = { ...this.env, LD_PRELOAD: path.join(buildDir, 'tests/fakes/hostname.so') };
        this.services.push(startService('slurmctld', ['-D'], env));
        await eventually(() => this.logs().includes('Running as primary controller'), () => this.logs());
        this.services.push(startService('slurmd', ['-D', '-N', NODE], env));
        await this.nodeWhen(({ state }) => state === 'IDLE');
    }

    async stop() {
        // A job ends when the folder of its flag is gone, and Slurm then ends its steps.
        fs.rmSync(`${this.folder}/running`, { recursive: true, force: true });
        await Promise.all(this.services.splice(0).map((service) => service.stop()));
    }

    /** @returns {Promise<{state: string, reason: string}>} */
    async node() {
        const text = await succeed('scontrol', ['show', 'node', NODE], this.env);
        return { state: text.match(/ State=(\S+)/)?.[1] ?? '', reason: text.match(/ Reason=(.*) \[/)?.[1] ?? '' };
    }

    /** @param {(node: {state: string, reason: string}) => unknown} wanted */
    nodeWhen(wanted) {
        return eventually(async () => {
            const node = await this.node();
            return this.logs() && wanted(node) ? node : null;
        }, () => this.logs());
    }

    /** @param {...string} changes as for `scontrol update` */
    update(...changes) {
        return succeed('scontrol', ['update', `NodeName=${NODE}`, ...changes], this.env);
    }

    /**
     * Runs a script as slurmd would. It must succeed.
     * @param {string} name
     * @param {Record<string, string>} [variables]
     */
    async runScript(name, variables = {}) {
        const { status, stderr } = await execute(`${this.folder}/${name}`, [], { SLURMD_NODENAME: NODE, ...variables });
        assert.equal(status, 0, stderr);
    }

    /**
     * @param {...string} flags of sbatch
     * @returns {Promise<{id: string, end: () => Promise<unknown>}>} once it runs; `end` waits for its epilog
     */
    async startJob(...flags) {
        fs.mkdirSync(`${this.folder}/running`, { recursive: true });
        const script = 'touch running/$SLURM_JOB_ID; while [ -e running/$SLURM_JOB_ID ]; do sleep 0.1; done';
        const submitted = ['--parsable', `--chdir=${this.folder}`, '--output=/dev/null', `--wrap=${script}`, ...flags];
        const id = (await succeed('sbatch', submitted, this.env)).trim();
        const flag = `${this.folder}/running/${id}`;
        await eventually(() => fs.existsSync(flag), () => this.logs());
        const listed = async () => (await succeed('squeue', ['--noheader', '--format=%A'], this.env)).split('\n');
        const end = () => {
            fs.rmSync(flag);
            return eventually(async () => !(await listed()).includes(id), () => this.logs());
        };
        return { id, end };
    }
}
