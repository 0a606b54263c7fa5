/** A correct driver passes every case that shrinking can make. */
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import {
    buildDir,
    execute,
    faultLayer,
    gpuvet,
    pocl7Environment,
    poclEnvironment,
    withoutPocl7,
} from '../scenarios/support/programs.js';

const SEED = process.env.GPUVET_TEST_SEED ?? '1';
/** Each costs a build, so CI takes one of each check. */
const VARIANTS = process.env.GPUVET_TEST_VARIANTS ?? '1';
/** These have kinds of memory and of steps that `quick` lacks. */
const FROM_DEEP = ['image.updates', 'runtime.rectangles', 'runtime.maps', 'runtime.svm_pointers', 'runtime.callbacks'];
/** Much like another check, and so cut only once that variable is set. */
const TWINS = [
    /^collective\.(all|scan|local_reduce|chain|behind_guard|unadvertised_.*|atomic_(local|c11_(global|contention)))$/,
    /^collective\.sub_group_(enqueued_count|reduce|relative_shuffle|ballot_readings|chain|behind_guard)$/,
    /^arithmetic\.(long_mad_sat|integer_built_ins|float_literals|math)$/,
    /^unit\.(?!caches)/,
    /^image\.(border|linear)$/,
    /^memory\.(own_address|walking_bit)$/,
    /^indexing\.(many_groups|guards|literal_dimension_out_of_range)$/,
];

/**
 * @param {'honest' | 'lie'} manner
 * @param {string[]} checks
 * @param {import('../scenarios/support/programs.js').Environment} env
 * @returns {Promise<{check: string, variant: string, verdict: string, details: string}[]>}
 */
async function tryCuts(manner, checks, env) {
    const program = path.join(buildDir, 'tests/catalogue/try-reductions');
    const { status, stderr } = await execute(program, [SEED, VARIANTS, manner, ...checks], env);
    assert.equal(status, 0, stderr);
    return stderr
        .split('\n')
        .map((line) => line.split('\t'))
        .filter((fields) => fields.length === 4)
        .map(([check, variant, verdict, details]) => ({ check, variant, verdict, details }));
}

test('cut cases pass on a correct driver', { skip: withoutPocl7 }, async () => {
    /** @type {{name: string, profiles: string[]}[]} */
    const catalogue = JSON.parse((await execute(gpuvet, ['checks', '--json'])).stdout).checks;
    const quick = catalogue.filter(({ profiles }) => profiles.includes('quick')).map(({ name }) => name);
    // The shapes of control flow share one maker, and some crash PoCL; the sizes beyond 32 bits take seconds.
    const alike = /^barrier\.(?!both_arms|local_exchange|global_exchange)|^compiler\.(?!layout|swizzles|switches)/;
    const spared = [alike, /^indexing.*32_bits|^throughput/, ...(process.env.GPUVET_TEST_VARIANTS ? [] : TWINS)];
    const checks = [...quick.filter((name) => !spared.some((pattern) => pattern.test(name))), ...FROM_DEEP];
    const halves = [0, 1].map((half) => checks.filter((_, i) => i % 2 === half));
    const lines = (await Promise.all(halves.map((half) => tryCuts('honest', half, pocl7Environment())))).flat();
    // On a CPU, kernels that ignore their groups have groups of one already.
    const gpu = faultLayer({ devices: [{ type: 'gpu' }] }).env;
    lines.push(...(await tryCuts('honest', ['arithmetic.saturated_nan'], gpu)));

    assert.deepEqual(
        lines.filter(({ verdict }) => verdict === 'unsound'),
        [],
    );
    const sound = lines.filter(({ verdict }) => verdict === 'sound');
    assert.ok(new Set(sound.map(({ check }) => check)).size >= 40, JSON.stringify(lines));
    const applied = new Set(sound.flatMap(({ details }) => details.split(' ')));
    for (const cut of ['dataflow', 'block', 'buffers', 'list', 'source', 'split', 'groups', 'shift', 'steps', 'guards']) {
        assert.ok(applied.has(cut), `no case allowed the cut '${cut}'`);
    }
});

test('a false promise of a check is found out', async () => {
    const [{ verdict }] = await tryCuts('lie', ['collective.local_scan'], poclEnvironment());
    assert.equal(verdict, 'unsound');
});
