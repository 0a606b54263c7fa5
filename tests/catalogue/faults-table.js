/** Prints the table of scripts/fault-table. */
import { withoutPocl7 } from '../scenarios/support/programs.js';
import { isNewFault } from '../scenarios/support/runs.js';
import { plantedFaults, runUnder } from './faults.js';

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
 * Only a wrong answer counts: a crash or a failed build may be the planted code's own.
 * @param {import('./faults.js').PlantedFault} fault
 * @param {string[]} failingAnyway
 * @returns {Promise<{caught: boolean, verdict: string}>}
 */
async function tryFault(fault, failingAnyway) {
    if (fault.needsPocl7 && withoutPocl7) return { caught: false, verdict: `**not run**: ${withoutPocl7}` };
    const { report, fired } = await runUnder(fault.name, []);
    if (!fired) return { caught: false, verdict: '**missed**: nothing set it off' };
    const checks = report.results
        .filter((result) => result.outcome === 'fail' && !result.known && !failingAnyway.includes(result.check))
        .map((result) => result.check)
        .sort((a, b) => Number(b === fault.check) - Number(a === fault.check));
    return { caught: checks.length > 0, verdict: listed(checks) || '**missed**' };
}

const named = process.argv
    .slice(2)
    .map((name) => plantedFaults.find((fault) => fault.name === name) ?? stop(2, `there is no fault '${name}'`));
const faults = named.length ? named : plantedFaults;

const { report: healthy } = await runUnder(null, []);
if (!healthy.results.some((result) => result.outcome === 'pass')) stop(3, `no check passes: ${healthy.stderr}`);
const failingAnyway = healthy.results.filter(isNewFault).map((result) => result.check);

console.log('| fault | what goes wrong | caught by |\n|---|---|---|');
let caughtCount = 0;
for (const fault of faults) {
    const { caught, verdict } = await tryFault(fault, failingAnyway);
    console.log(`| \`${fault.name}\` | ${fault.meaning} | ${verdict} |`);
    caughtCount += Number(caught);
}
const [{ device, seed }] = healthy.runs;
const total = `${caughtCount} of ${faults.length} faults`;
console.log(`\n\`quick\` caught ${total} on PoCL ${device.driver}, with seed ${seed}.`);
if (failingAnyway.length) console.log(`Left out, since they fail with no fault planted: ${listed(failingAnyway)}.`);
process.exitCode = caughtCount === faults.length ? 0 : 1;
