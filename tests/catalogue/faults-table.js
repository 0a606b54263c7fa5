/** Prints the table of scripts/fault-table. */
import { withoutPocl7 } from '../scenarios/support/programs.js';
import { newFaults } from '../scenarios/support/runs.js';
import { plantedFaults, runUnder, runWithout } from './faults.js';

/** A fault such as a skipped launch fails nearly every check. */
const MOST_CHECKS_NAMED = 6;

/**
 * @param {number} status
 * @param {string} message
 * @returns {never}
 */
function stop(status, message) {
    console.error(`fault-table: ${message}`);
    process.exit(status);
}

/**
 * @param {string[]} checks
 * @returns {string}
 */
function listed(checks) {
    const named = checks.slice(0, MOST_CHECKS_NAMED).map((check) => `\`${check}\``);
    return named.join(', ') + (checks.length > named.length ? ` and ${checks.length - named.length} more` : '');
}

/**
 * A check that fails with nothing planted would seem to catch every fault.
 * @param {import('./faults.js').PlantedFault} fault
 * @returns {Promise<void>}
 */
async function requireHealth(fault) {
    const report = await runWithout(fault, []);
    if (report.status !== 0) stop(3, `quick fails with nothing planted: ${newFaults(report)[0] ?? report.stderr}`);
}

/**
 * Only a wrong answer counts: a crash or a failed build may be the planted code's own.
 * @param {import('./faults.js').PlantedFault} fault
 * @returns {Promise<{caught: boolean, verdict: string}>}
 */
async function tryFault(fault) {
    if (fault.needsPocl7 && withoutPocl7) return { caught: false, verdict: `**not run**: ${withoutPocl7}` };
    await requireHealth(fault);
    const { report, fired } = await runUnder(fault, []);
    if (!fired) return { caught: false, verdict: '**missed**: nothing set it off' };
    const checks = report.results
        .filter((result) => result.outcome === 'fail' && !result.known)
        .map((result) => result.check)
        .sort((a, b) => Number(b === fault.check) - Number(a === fault.check));
    return { caught: checks.length > 0, verdict: listed(checks) || '**missed**' };
}

const named = process.argv
    .slice(2)
    .map((name) => plantedFaults.find((fault) => fault.name === name) ?? stop(2, `there is no fault '${name}'`));
const faults = named.length ? named : plantedFaults;

console.log('| fault | what goes wrong | caught by |\n|---|---|---|');
let caughtCount = 0;
for (const fault of faults) {
    const { caught, verdict } = await tryFault(fault);
    console.log(`| \`${fault.name}\` | ${fault.meaning} | ${verdict} |`);
    caughtCount += Number(caught);
}
console.log(`\n\`quick\` caught ${caughtCount} of ${faults.length} faults.`);
process.exitCode = caughtCount === faults.length ? 0 : 1;
