// A device's charts: its speed and sensors, or the times and metrics of one check.

import { getReadings, getSeries } from '../api.js';
import { element } from '../dom.js';
import { figureName, inWords } from '../format.js';
import { changedUrl, parseRoute } from '../routes.js';
import { chartFigure, loadCharts } from './chart.js';
import { DAY_MS, periodUrl } from './period.js';
import { chooser, emptyState } from './widgets.js';

/** @import { Check, Device, Period, Route } from "../types.js" */

/** @typedef {{check?: string, name: string, title: string, onlyIfAny?: boolean}} Wish */

const READINGS_KEPT_MS = 7 * DAY_MS;

/** @type {Wish[]} */
const RUN_CHARTS = [
    { name: 'wall_ns', title: 'Run time' },
    { name: 'temperature_c', title: 'Temperature' },
    { name: 'power_w', title: 'Power' },
    { name: 'core_mhz', title: 'Core clock' },
    { name: 'memory_temperature_c', title: 'Memory temperature' },
    { name: 'load_percent', title: 'Load' },
    { name: 'pcie_width', title: 'PCIe lanes' },
    { name: 'hardware_slowdown', title: 'Hardware slowdown', onlyIfAny: true },
    { name: 'ecc_corrected', title: 'Corrected ECC errors', onlyIfAny: true },
    { name: 'ecc_uncorrected', title: 'Uncorrectable ECC errors', onlyIfAny: true },
    { name: 'remapped', title: 'Remapped rows or pages', onlyIfAny: true },
    { name: 'pcie_replays', title: 'PCIe replays', onlyIfAny: true },
];

/** @type {Record<string, string>} */
const TIME_TITLES = { kernel_ns: 'Kernel time', build_ns: 'Build time', wall_ns: 'Wall time' };

/** @param {Device} device @returns {Wish[]} */
function usualCharts({ baselines, figures = [] }) {
    const speeds = baselines.length ? baselines : figures.slice(0, 4);
    return [
        ...speeds.map((figure) => ({ check: figure.check, name: figure.metric, title: figureName(figure) })),
        ...RUN_CHARTS,
    ];
}

/** @param {Device} device @param {Period} period @param {string} check @returns {Promise<Wish[]>} */
async function chartsOfCheck(device, period, check) {
    const { series } = await getSeries(device, period, check);
    return series.map(({ name }) => ({
        check,
        name,
        title: Object.hasOwn(TIME_TITLES, name) ? TIME_TITLES[name] : inWords(name),
    }));
}

/**
 * Reads the address when it is called, since that may have changed after the chart was drawn.
 * @param {number} from @param {number} to
 */
function zoom(from, to) {
    location.hash = periodUrl(parseRoute(location.hash), from, to);
}

/** @param {Device} device @param {Period} period @param {string | undefined} chosenCheck */
export async function timingCharts(device, period, chosenCheck) {
    const library = loadCharts();
    const wanted = chosenCheck ? await chartsOfCheck(device, period, chosenCheck) : usualCharts(device);
    // The readings between runs show more of a sensor than the runs do, but are not kept as long.
    const hasReadings = !chosenCheck && device.last_read && Date.parse(device.last_read) - period.from <= READINGS_KEPT_MS;
    const [readings, answers] = await Promise.all([
        hasReadings ? getReadings(device, period) : [],
        Promise.all(wanted.map(({ check }) => getSeries(device, period, check))),
    ]);
    const Dygraph = await library;
    if (!Dygraph)
        return emptyState('This build has no charts', 'Install libjs-dygraphs, then configure and build again.');
    const figures = wanted.flatMap(({ check, name, title, onlyIfAny }, index) => {
        const answer = answers[index];
        const series = [...(check ? [] : readings), ...answer.series].find((each) => each.name === name && each.points.length);
        if (onlyIfAny && !series?.points.some(([, , , most]) => most > 0)) return [];
        const baseline = device.baselines.find((each) => each.check === check && each.metric === name);
        return series ? chartFigure({ title, series, answer, baseline, period, zoom }, Dygraph) : [];
    });
    if (!figures.length)
        return emptyState('Nothing was measured in this period', 'Only checks that ran and passed are timed.');
    return element('div.charts', { 'data-key': 'charts' }, ...figures);
}

/** @param {Route} route @param {Check[]} checks */
export function checkChooser(route, checks) {
    const choices = checks.map(({ name }) => /** @type {[string, string]} */ ([name, name]));
    const urlOf = (/** @type {string} */ check) => changedUrl(route, { check });
    return chooser('What to chart', [['', 'Speed and sensors'], ...choices], route.query.check ?? '', urlOf);
}
