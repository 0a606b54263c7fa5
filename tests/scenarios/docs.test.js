/** The manual agrees with the programs, and its links lead somewhere. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { execute, gpuvet, sourceDir } from './support/programs.js';

const docs = fs.readdirSync(path.join(sourceDir, 'docs')).filter((name) => name.endsWith('.md'));
const pages = ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', ...docs.map((name) => `docs/${name}`)];

/**
 * @param {string} page from the root of the sources
 * @returns {string} without its blocks of code
 */
function prose(page) {
    return fs.readFileSync(path.join(sourceDir, page), 'utf8').replace(/^```[^]*?^```/gm, '');
}

/**
 * @param {string} page
 * @returns {string[]} the targets of its relative links
 */
function linksOf(page) {
    const links = prose(page).replace(/`[^`\n]*`/g, '').matchAll(/\]\(([^)\s]+)\)/g);
    return [...links].map((match) => match[1]).filter((target) => !/^[a-z]+:/.test(target));
}

/**
 * @param {string} page
 * @returns {string[]} the anchors that GitHub gives its headings
 */
function anchorsOf(page) {
    return [...prose(page).matchAll(/^#+ (.*)$/gm)].map((match) =>
        match[1].toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-'),
    );
}

test('docs/checks.md is what the descriptors say', async () => {
    const generated = await execute(path.join(sourceDir, 'scripts/document-checks'), [gpuvet]);
    assert.equal(generated.status, 0, generated.stderr);
    assert.ok(
        generated.stdout === fs.readFileSync(path.join(sourceDir, 'docs/checks.md'), 'utf8'),
        `it is out of date; run: scripts/document-checks ${gpuvet} >docs/checks.md`,
    );
});

test('every relative link leads to a file, and to its heading', () => {
    const broken = pages.flatMap((page) =>
        linksOf(page)
            .filter((link) => {
                const [file, anchor] = link.split('#');
                const target = file ? path.join(path.dirname(page), file) : page;
                return !fs.existsSync(path.join(sourceDir, target)) || (anchor && !anchorsOf(target).includes(anchor));
            })
            .map((link) => `${page}: ${link}`),
    );
    assert.deepEqual(broken, []);
});

test('the README lists every page', () => {
    const listed = linksOf('README.md');
    assert.deepEqual(pages.slice(1).filter((page) => !listed.includes(page)), []);
});
