/** Holds a daemon's answers against the OpenAPI document that it serves. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import Ajv from 'ajv/dist/2020.js';

/** Objects that may have any member. */
const OPEN = [/\/evidence\/case$/];

/**
 * @param {any} value
 * @param {string} [place] with * for an index
 * @returns {Generator<[string, Record<string, unknown>]>} each object in it
 */
function* objectsIn(value, place = '') {
    if (!value || typeof value !== 'object' || OPEN.some((pattern) => pattern.test(place))) return;
    if (!Array.isArray(value)) yield [place, value];
    for (const [key, member] of Object.entries(value))
        yield* objectsIn(member, `${place}/${Array.isArray(value) ? '*' : key}`);
}

export class Contract {
    /** "get /path 200" for each answer that was held against it. */
    tried = new Set();
    #places = new Set();
    #ajv = new Ajv({ allErrors: true, strictTypes: false, allowUnionTypes: true, validateFormats: false });

    /** @param {import('./daemon.js').Daemon} daemon @param {any} document */
    constructor(daemon, document) {
        this.daemon = daemon;
        this.document = document;
        this.#ajv.addVocabulary(Object.keys(document));
        this.#ajv.addSchema(document, 'api');
    }

    /** @param {...string} keys from the document's root */
    #validator(...keys) {
        const pointer = keys.map((key) => encodeURIComponent(key.replaceAll('/', '~1'))).join('/');
        return this.#ajv.getSchema(`api#/${pointer}`) ?? assert.fail(`there is no schema at ${keys.join(' ')}`);
    }

    /** @param {string} path */
    #template(path) {
        /** @param {string} template */
        const fits = (template) =>
            new RegExp(`^${template.replace('{name}', '.+').replace('{id}', '[^/]+')}$`).test(path);
        return Object.keys(this.document.paths).find(fits) ?? assert.fail(`${path} is not described`);
    }

    /** @param {any} object that may be a reference */
    resolve(object) {
        return object.$ref?.split('/').slice(1).reduce((parent, key) => parent[key], this.document) ?? object;
    }

    /**
     * Requires that the answer fits, and that it would not with one more member anywhere.
     * @param {import('ajv').ValidateFunction} validate @param {any} json @param {string} operation
     */
    #holdStrictly(validate, json, operation) {
        assert.ok(validate(json), `${operation}: ${JSON.stringify(validate.errors)}\n${JSON.stringify(json)}`);
        for (const [place, object] of operation.includes('openapi') ? [] : objectsIn(json)) {
            if (this.#places.has(operation + place)) continue;
            this.#places.add(operation + place);
            object.undescribed = [];
            assert.ok(!validate(json), `${operation}: the schema allows any member in ${place}/`);
            delete object.undescribed;
        }
    }

    /**
     * @param {string} url from its path on
     * @param {number} status that it must get
     * @param {{body?: object | string, headers?: Record<string, string>}} [options] with a body, a POST with the token
     * @returns {Promise<any>} the answer's JSON, or else its text
     */
    async ask(url, status, { body, headers } = {}) {
        const method = body === undefined ? 'get' : 'post';
        const token = fs.readFileSync(`${this.daemon.stateDir}/token`, 'utf8').trim();
        const answer = await this.daemon.request(url, {
            method,
            headers: { ...(body !== undefined && { authorization: `Bearer ${token}` }), ...headers },
            body: typeof body === 'object' ? JSON.stringify(body) : body,
        });
        assert.equal(answer.status, status, `${url}: ${answer.body}`);

        const { pathname, searchParams } = new URL(url, this.daemon.url);
        const keys = ['paths', this.#template(pathname), method];
        const { responses, parameters = [] } = this.document.paths[keys[1]][method];
        const operation = `${method} ${keys[1]} ${status}`;
        const response = responses[status] ?? assert.fail(`${operation} is not described`);
        const type = String(answer.headers['content-type']).split(';')[0];
        const start = response.$ref?.split('/').slice(1) ?? [...keys, 'responses', `${status}`];
        const content = type === 'application/json' ? JSON.parse(answer.body) : answer.body;
        this.#holdStrictly(this.#validator(...start, 'content', type, 'schema'), content, operation);

        if (status < 300) {
            const described = parameters.map((/** @type {any} */ parameter) => this.resolve(parameter).name);
            assert.deepEqual([...searchParams.keys()].filter((name) => !described.includes(name)), [], url);
            const validate = body && this.#validator(...keys, 'requestBody', 'content', 'application/json', 'schema');
            assert.ok(!validate || validate(body), `${operation} took a body that its schema refuses`);
        }
        this.tried.add(operation);
        return content;
    }
}
