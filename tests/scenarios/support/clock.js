/** A wall clock that a test can move. */
import fs from 'node:fs';
import path from 'node:path';
import { buildDir, temporaryFolder } from './programs.js';

export const HOUR = 3600;
export const DAY = 24 * HOUR;

/**
 * @param {import('./programs.js').Environment} base
 * @returns {{env: import('./programs.js').Environment, advance: (seconds: number) => void, now: () => Date}}
 */
export function movableClock(base) {
    const file = path.join(temporaryFolder(), 'shift');
    let shift = 0;
    const env = {
        ...base,
        LD_PRELOAD: path.join(buildDir, 'tests/fakes/clock.so'),
        GPUVET_CLOCK_SHIFT: file,
        ASAN_OPTIONS: `${base.ASAN_OPTIONS}:verify_asan_link_order=0`,
    };
    /** @param {number} seconds */
    const advance = (seconds) => {
        fs.writeFileSync(`${file}.new`, String((shift += seconds)));
        fs.renameSync(`${file}.new`, file);
    };
    return { env, advance, now: () => new Date(Date.now() + 1000 * shift) };
}
