/** The OpenAPI document describes every route, and real answers fit it. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { truncateSync } from 'node:fs';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { fakeCard } from './support/card.js';
import { eventually, launchDaemon } from './support/daemon.js';
import { Contract } from './support/openapi.js';
import { CHEAP_CHECK, OTHER_CHEAP_CHECK, poclEnvironment, sourceDir } from './support/programs.js';

describe('the OpenAPI document', () => {
    const faults = [
        { name: 'flipped_bit', device: 0, only: 'local_exchange' },
        { name: 'crash', device: 1, only: 'print_products', once: true },
    ];
    const base = { ...poclEnvironment(), GPUVET_SHRINK: '0' };
    const rig = fakeCard({ devices: [{ name: 'Card 1' }, { name: 'Card 2' }], faults, base });
    const checks = [CHEAP_CHECK, OTHER_CHEAP_CHECK];
    /** @type {Contract} */
    let api;
    /** @type {any} */
    let wrongAnswer;

    /** @param {string} route below /api/v1/ @param {number} [status] */
    const get = (route, status = 200) => api.ask(`/api/v1/${route}`, status);
    /** @param {string} route @param {object | string} body @param {number} [status] */
    const post = (route, body, status = 200) => api.ask(`/api/v1/${route}`, status, { body });
    const rest = () => api.daemon.statusWhen(({ devices }) => devices.every((each) => each.activity === 'idle' && !each.queued));
    /** @returns {[string, string, any][]} each path, method and operation */
    const operations = () =>
        Object.entries(api.document.paths).flatMap(([route, methods]) =>
            Object.entries(methods).map(([method, operation]) => [route, method, operation]),
        );

    before(async () => {
        const daemon = await launchDaemon({ env: rig.env, checks });
        api = new Contract(daemon, await daemon.get('openapi.json'));
        [wrongAnswer] = (await daemon.deviceWhen((device) => device.incidents[0]?.cause, 'Card 1')).incidents;
        await rest();
    });
    after(() => api.daemon.stop());

    it('has the routes and methods of web/routes.c', () => {
        const source = fs.readFileSync(path.join(sourceDir, 'web/routes.c'), 'utf8');
        const [table] = source.match(/ routes\[\] = \{[^]*?\n\};/) ?? assert.fail('no table of routes');
        const served = [...table.matchAll(/\{"(\/[^"]*)",([^}]*)\}/g)].flatMap(([, route, handlers]) => [
            ...(/\.get/.test(handlers) ? [`get ${route}`] : []),
            ...(/\.command|\.post/.test(handlers) ? [`post ${route}`] : []),
        ]);
        assert.deepEqual(operations().map(([route, method]) => `${method} ${route}`).sort(), served.sort());
        assert.match(api.document.openapi, /^3\.1\./);
    });

    it('says what each member means', () => {
        /** @type {string[]} */
        const bare = [];
        JSON.stringify(api.document, (key, value) => {
            for (const [name, member] of Object.entries(key === 'properties' ? value : {}))
                if (!api.resolve(member.oneOf?.[0] ?? member).description && !member.description) bare.push(name);
            return value;
        });
        assert.deepEqual(bare, []);
    });

    it('lists the parameters and members that each route takes', async () => {
        for (const [route, method, { parameters = [], requestBody, responses }] of operations()) {
            const url = route.replace('{id}', '1');
            if (!responses[400]) continue;
            const { error } = await (method === 'get' ? api.ask(`${url}?x=1`, 400) : api.ask(url, 400, { body: { x: 1 } }));
            const described = requestBody
                ? Object.keys(requestBody.content['application/json'].schema.properties ?? {})
                : parameters.map((each) => api.resolve(each)).filter((each) => each.in === 'query').map(({ name }) => name);
            assert.deepEqual(described.sort(), error.split('choose from: ')[1]?.split(', ').sort() ?? [], `${method} ${route}`);
        }
    });

    it('fits what is read of a failing rig', async () => {
        for (const route of ['/', '/metrics', '/healthz', '/static/app.js', '/static/icon.svg']) await api.ask(route, 200);
        await api.ask('/', 200, { headers: { accept: 'text/html' } });
        for (const route of ['status', 'checks', 'openapi.json']) await get(route);
        await get('health', 503);
        for (const { id } of (await get('incidents')).incidents) await get(`incidents/${id}`);
        for (const { id } of (await get('runs')).runs)
            for (const result of (await get(`runs/${id}`)).results) await get(`results/${result.id}`);
        const { faults: [{ result }] } = await get(`incidents/${wrongAnswer.id}`);
        for (const file of ['reproducer.c', 'report.md?anonymous=1']) await get(`results/${result}/${file}`);
        await get(`devices/${wrongAnswer.device}/report.md`);
    });

    it('fits refusals', async () => {
        for (const [route, method, { responses }] of operations()) {
            const url = route.replace(/\{\w+\}/, '99999');
            if (method === 'get' && responses[404]) await api.ask(url, 404);
            if (method === 'get') continue;
            await api.ask(url, 401, { body: '', headers: { authorization: 'Bearer wrong' } });
            await api.ask(url, 403, { body: '', headers: { origin: 'http://other.invalid' } });
            await api.ask(url, 413, { body: '', headers: { 'content-length': '70000' } });
        }
        await post('results/99999/replay', {}, 404);
        for (const route of ['runs', 'pause', 'accept', 'forget']) await post(route, { devices: 'nothing' }, 404);
        await post('forget', { devices: 'all' }, 409);
    });

    it('fits changes, and what follows from them', async () => {
        await post('pause', { hold: 'job', devices: ['Card 1'], for: '1h', reason: 'a job' });
        await post('pause', { hold: 'job', devices: 'Card 2' }, 409);
        await post('pause', {});
        await post('runs', { profile: 'quick', devices: 'Card 2', checks: [CHEAP_CHECK], seed: '0x2a' }, 202);
        const { faults: [{ result }] } = await get(`incidents/${wrongAnswer.id}`);
        await post(`results/${result}/replay`, { devices: 'all' }, 202);
        await get('status');
        await post('resume', {});
        await post('resume', { hold: 'job' });
        await post('resume', { hold: 'job' }, 404);
        await rest();
        rig.change({ faults: [] });
        await post('clear', { devices: 'all', note: 'reseated' });
        await get('incidents?state=closed');
        await get('runs?limit=5');
        await rest();
        await post('accept', { devices: 'all' }, 409);
    });

    it('fits a qualification', async () => {
        const { id } = await post('qualifications', { checks: [CHEAP_CHECK, 'throughput.transfer'], duration: '10ms', note: 'ok' }, 202);
        await post('qualifications', {}, 409);
        await get('status');
        await eventually(async () => (await get(`qualifications/${id}`)).finished);
        for (const route of ['status', 'qualifications', `qualifications/${id}/report.html`, 'runs?limit=3']) await get(route);
        await rest();
    });

    it('fits a new driver, a known defect, a missing card and old days', async () => {
        const { stateDir } = api.daemon;
        await api.daemon.stop();
        const month = 30 * 86400;
        const ageing = `UPDATE days SET start = start - ${month}; UPDATE day_checks SET start = start - ${month};`;
        execFileSync('sqlite3', [path.join(stateDir, 'gpuvet.db'), ageing]);
        rig.change({ devices: [{ ...rig.devices[0], driver: '99.0' }], faults: ['optimiser_bug'] });
        api.daemon = await launchDaemon({ env: rig.env, checks, stateDir });
        const { id, incidents } = await api.daemon.deviceWhen((device) => device.incidents[0]?.cause, 'Card 1');
        await eventually(async () => (await get('comparisons')).comparisons.length);
        await post('accept', { incident: incidents[0].id, note: 'usual' });
        await get('status');
        await post('forget', { devices: 'Card 2' });
        const { results } = await api.daemon.runNow();
        await get(`results/${results.find((each) => each.known).id}`);
        await get('health');

        const lately = new Date(Date.now() - 86400_000).toISOString();
        for (const period of ['', `&from=${lately}&to=2100-01-01`]) {
            const resolution = period ? 'run' : 'day';
            await get(`readings?device=${id}${period}`);
            for (const route of ['grid?', 'series?profile=quick&', `series?check=${CHEAP_CHECK}&`]) {
                const answer = await get(`${route}device=${id}${period}`);
                assert.deepEqual([answer.resolution, (answer.rows ?? answer.series).length > 0], [resolution, true], route);
            }
        }
        for (const route of ['days', `days?check=${CHEAP_CHECK}`, 'export.json']) assert.ok((await get(route)).days.length);
        await get(`export.csv?device=${id}&check=barrier`);
        await post('accept', { undo: true, incident: incidents[0].id });
    });

    it('fits lost records', async () => {
        const { stateDir } = api.daemon;
        await post('acknowledge', {}, 409);
        await api.daemon.stop();
        truncateSync(path.join(stateDir, 'gpuvet.db'));
        api.daemon = await launchDaemon({ env: rig.env, checks, stateDir });
        assert.ok((await get('status')).lost_records);
        await post('acknowledge', {});
    });

    it('has had every success tried', () => {
        const successes = operations().flatMap(([route, method, { responses }]) =>
            Object.keys(responses).filter((status) => status.startsWith('2')).map((status) => `${method} ${route} ${status}`),
        );
        assert.deepEqual(successes.filter((each) => !api.tried.has(each)), []);
    });
});
