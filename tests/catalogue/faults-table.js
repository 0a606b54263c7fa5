/** Prints the table of scripts/fault-table. */
import { withoutPocl7 } from '../scenarios/support/programs.js';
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

/** @type {Map<string, string[]>} for each driver used, the checks that it fails with nothing planted */
const leftOut = new Map();

/**
 * The others are not run under a fault: they prove nothing, and one that hangs would cost its timeout each time.
 * @param {import('./faults.js').PlantedFault} fault
 * @returns {Promise<string[]>}
 */
async function soundChecks(fault) {
    const { runs, results, stderr } = await runWithout(fault, []);
    /** @param {...string} outcomes */
    const having = (...outcomes) => results.filter((each) => outcomes.includes(each.outcome)).map((each) => each.check);
    if (!having('pass').length) stop(3, `no check passes with nothing planted: ${stderr}`);
    leftOut.set(runs[0].device.driver, having('fail', 'crash', 'timeout', 'error'));
    return having('pass');
}

/**
 * Only a wrong answer counts: a crash or a failed build may be the planted code's own.
 * @param {import('./faults.js').PlantedFault} fault
 * @returns {Promise<{caught: boolean, verdict: string}>}
 */
async function tryFault(fault) {
    if (fault.needsPocl7 && withoutPocl7) return { caught: false, verdict: `**not run**: ${withoutPocl7}` };
    const { report, fired } = await runUnder(fault, await soundChecks(fault));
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
for (const [driver, checks] of leftOut)
    if (checks.length) console.log(`\nLeft out on ${driver}, which fails them with nothing planted: ${listed(checks)}.`);
process.exitCode = caughtCount === faults.length ? 0 : 1;
