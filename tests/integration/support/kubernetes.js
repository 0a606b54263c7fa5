/** A real API server with RBAC, its etcd and helm, on loopback; and a stand-in for the kubelet. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { makeCertificate } from '../../scenarios/support/certificate.js';
import { eventually } from '../../scenarios/support/daemon.js';
import { buildDir, sourceDir, temporaryFolder } from '../../scenarios/support/programs.js';
import { freePorts, startService, succeed } from './services.js';

export const chart = path.join(sourceDir, 'contrib/kubernetes');
export const entrypoint = path.join(sourceDir, 'contrib/container/entrypoint');
export const NAMESPACE = 'gpu-tests';
const ADMIN_TOKEN = 'token-of-the-administrator';

/** Why these tests cannot run here, or false. CI must have the programs. */
export const withoutKubernetes =
    !process.env.GPUVET_KUBERNETES_BIN && !process.env.CI && 'set GPUVET_KUBERNETES_BIN to a folder with kube-apiserver, etcd and helm';

/** @param {string} name */
export const kubernetesProgram = (name) => path.join(process.env.GPUVET_KUBERNETES_BIN ?? '/nonexistent', name);

export class Cluster {
    folder = temporaryFolder();
    certificate = `${this.folder}/ca.crt`;
    port = 0;
    etcdUrl = '';
    /** @type {import('./services.js').Service | undefined} */
    server;
    /** Helm gets no way to any other cluster. */
    helmEnvironment = { PATH: process.env.PATH, HOME: this.folder, KUBECONFIG: `${this.folder}/kubeconfig` };

    /** @param {import('node:test').TestContext} test */
    async start(test) {
        const [port, client, peer] = await freePorts(3);
        Object.assign(this, { port, etcdUrl: `http://127.0.0.1:${client}` });
        makeCertificate(this.folder);
        fs.writeFileSync(`${this.folder}/tokens.csv`, `${ADMIN_TOKEN},admin,1,system:masters\n`);
        fs.writeFileSync(this.helmEnvironment.KUBECONFIG, JSON.stringify({
            'current-context': 'test',
            contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
            clusters: [{ name: 'test', cluster: { server: `https://127.0.0.1:${port}`, 'certificate-authority': this.certificate } }],
            users: [{ name: 'test', user: { token: ADMIN_TOKEN } }],
        }), { mode: 0o600 });
        const etcd = startService(kubernetesProgram('etcd'), [
            `--data-dir=${this.folder}/etcd`, `--listen-client-urls=${this.etcdUrl}`, `--advertise-client-urls=${this.etcdUrl}`,
            `--listen-peer-urls=http://127.0.0.1:${peer}`,
        ], {});
        test.after(() => Promise.all([etcd.stop(), this.server?.stop()]));
        await eventually(() => etcd.log().includes('ready to serve client requests'), etcd.log);
        await this.startServer();
    }

    async startServer() {
        const key = `${this.folder}/tls.key`;
        const server = (this.server = startService(kubernetesProgram('kube-apiserver'), [
            `--etcd-servers=${this.etcdUrl}`, '--bind-address=127.0.0.1', '--advertise-address=127.0.0.1', `--secure-port=${this.port}`,
            '--endpoint-reconciler-type=none', '--service-cluster-ip-range=10.0.0.0/24', '--allow-privileged',
            `--tls-cert-file=${this.certificate}`, `--tls-private-key-file=${key}`, `--token-auth-file=${this.folder}/tokens.csv`,
            '--authorization-mode=RBAC', '--service-account-issuer=test', `--service-account-key-file=${this.certificate}`,
            `--service-account-signing-key-file=${key}`,
        ], {}));
        await eventually(async () => (server.log(), (await this.request('GET', '/readyz').catch(() => null))?.status === 200), server.log);
    }

    /**
     * @param {string} method
     * @param {string} route
     * @param {{body?: object | string, type?: string, token?: string}} [options] by default as the administrator
     * @returns {Promise<{status: number, text: string}>}
     */
    async request(method, route, { body, type, token = ADMIN_TOKEN } = {}) {
        const headers = {
            authorization: `Bearer ${token}`,
            'content-type': type ?? (method === 'PATCH' ? 'application/strategic-merge-patch+json' : 'application/json'),
        };
        const ca = fs.readFileSync(this.certificate);
        const request = https.request(`https://127.0.0.1:${this.port}${route}`, { method, headers, ca, agent: false });
        const [response] = await once(request.end(typeof body === 'object' ? JSON.stringify(body) : body), 'response');
        return { status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() };
    }

    /**
     * As the administrator. It must succeed, and the server must know every field.
     * @param {string} method
     * @param {string} route
     * @param {object | string} [body] a string is YAML
     * @returns {Promise<any>}
     */
    async ask(method, route, body) {
        const type = typeof body === 'string' ? 'application/yaml' : undefined;
        const { status, text } = await this.request(method, body ? `${route}?fieldValidation=Strict` : route, { body, type });
        assert.ok(status < 300, `${method} ${route}: ${text}`);
        return JSON.parse(text);
    }

    /**
     * @param {string[]} command before the release's name
     * @param {object} values
     */
    helm(command, values) {
        const file = path.join(temporaryFolder(), 'values.json');
        fs.writeFileSync(file, JSON.stringify(values));
        const args = [...command, 'gpuvet', chart, '--namespace', NAMESPACE, '--values', file];
        return succeed(kubernetesProgram('helm'), args, this.helmEnvironment);
    }

    /**
     * Gives the pod a new token, as the kubelet does.
     * @param {any} pod
     * @param {string} folder
     * @returns {Promise<string>} the token
     */
    async projectAccount(pod, folder) {
        const boundObjectRef = { apiVersion: 'v1', kind: 'Pod', name: pod.metadata.name };
        const route = `/api/v1/namespaces/${NAMESPACE}/serviceaccounts/${pod.spec.serviceAccountName}/token`;
        const { token } = (await this.ask('POST', route, { spec: { boundObjectRef } })).status;
        fs.writeFileSync(`${folder}/token.new`, token);
        fs.renameSync(`${folder}/token.new`, `${folder}/token`);
        fs.copyFileSync(this.certificate, `${folder}/ca.crt`);
        return token;
    }

    /**
     * Runs a container's command with the built programs. A path that it mounts becomes the volume's on this machine.
     * @param {import('node:test').TestContext} test
     * @param {any} pod its spec
     * @param {string} name of the container
     * @param {Record<string, string>} folders of the volumes that are no hostPath, by their names
     * @param {import('../../scenarios/support/programs.js').Environment} base
     */
    runContainer(test, pod, name, folders, base) {
        const container = pod.containers.find((/** @type {any} */ each) => each.name === name);
        /** @type {import('../../scenarios/support/programs.js').Environment} */
        const env = { ...base, KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: `${this.port}` };
        for (const variable of container.env ?? [])
            env[variable.name] = variable.valueFrom?.fieldRef.fieldPath === 'spec.nodeName' ? pod.nodeName : variable.value;
        /** @param {string} argument */
        const resolve = (argument) => {
            const mount = container.volumeMounts.find((/** @type {any} */ each) => argument.endsWith(`=${each.mountPath}`));
            if (!mount) return argument.replace(/\$\$|\$\((\w+)\)/g, (whole, variable) => (variable ? env[variable] ?? whole : '$'));
            const volume = pod.volumes.find((/** @type {any} */ each) => each.name === mount.name);
            return argument.replace(mount.mountPath, path.join(volume.hostPath?.path ?? folders[volume.name], mount.subPath ?? ''));
        };
        const [program, ...args] = container.args.map(resolve);
        const child = spawn(path.join(buildDir, program), args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
        const running = { process: child, log: '', ended: once(child, 'close') };
        for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (running.log += text));
        test.after(() => child.kill('SIGKILL'));
        return running;
    }
}
