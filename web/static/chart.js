// The chart of run times. dygraphs is fetched when first needed, and a build may lack it.

import { element, leaveAlone } from './dom.js';
import { formatDuration, formatTime, isFault, runLabel } from './format.js';
import { runUrl } from './routes.js';
import { emptyState } from './widgets.js';

/** @import { Graph, GraphLibrary, Run } from "./types.js" */

const HINT = 'Point at a run for its figures, and click to open it. A cross marks a run with a fault.';

/** @type {Promise<GraphLibrary | undefined> | undefined} */
let library;
/** @type {{container: HTMLElement, graph: Graph} | undefined} */
let drawn;
/** The runs in the drawn chart. @type {Run[] | undefined} */
let plotted;
/** The latest chart asked for. @type {{key: string, runs: Run[], Dygraph: GraphLibrary} | undefined} */
let wanted;

/** @param {HTMLElement} node */
function load(node) {
    return new Promise((resolve) => {
        node.onload = node.onerror = resolve;
        document.head.append(node);
    });
}

async function loadLibrary() {
    await Promise.all([
        load(element('script', { src: 'static/dygraph.min.js' })),
        load(element('link', { rel: 'stylesheet', href: 'static/dygraph.min.css' })),
    ]);
    const Dygraph = /** @type {{Dygraph?: GraphLibrary}} */ (window).Dygraph;
    // Its legend writes style attributes, which the content security policy forbids.
    if (Dygraph) Dygraph.PLUGINS = Dygraph.PLUGINS.filter((plugin) => plugin !== Dygraph.Plugins.Legend);
    return Dygraph;
}

/** @param {string} name */
function themeColour(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** @param {CanvasRenderingContext2D} canvas @param {number} x @param {number} y @param {Run} run */
function drawMark(canvas, x, y, run) {
    canvas.beginPath();
    if (isFault(run.outcome)) {
        for (const slope of [-4, 4]) {
            canvas.moveTo(x - 4, y - slope);
            canvas.lineTo(x + 4, y + slope);
        }
        canvas.lineWidth = 2.5;
        canvas.strokeStyle = themeColour('bad');
        canvas.stroke();
    } else {
        canvas.arc(x, y, 2.5, 0, 2 * Math.PI);
        canvas.fillStyle = themeColour('accent');
        canvas.fill();
    }
}

/** @param {Run[]} runs oldest first @param {Element} readout */
function graphOptions(runs, readout) {
    /** @typedef {{idx: number}[]} Points */
    return {
        labels: ['Finished', 'Run time'],
        color: themeColour('accent'),
        gridLineColor: themeColour('line'),
        axisLineColor: themeColour('line'),
        axisLabelFontSize: 12,
        strokeWidth: 1.5,
        fillGraph: true,
        fillAlpha: 0.08,
        includeZero: true,
        xRangePad: 12,
        drawPoints: true,
        highlightCircleSize: 5,
        axes: {
            x: { drawGrid: false, pixelsPerLabel: 100 },
            y: {
                axisLabelWidth: 56,
                axisLabelFormatter: (/** @type {number} */ ns) => (ns ? formatDuration(ns) : '0'),
            },
        },
        /** @type {(...parts: [Graph, string, CanvasRenderingContext2D, number, number, string, number, number]) => void} */
        drawPointCallback: (_graph, _series, canvas, x, y, _colour, _size, index) =>
            drawMark(canvas, x, y, runs[index]),
        /** @type {(event: Event, x: number, points: Points) => void} */
        highlightCallback: (_event, _x, [{ idx }]) => {
            const run = runs[idx];
            readout.textContent = `Run ${run.id}, ${formatTime(run.finished)}: ${runLabel(run)} in ${formatDuration(run.wall_ns)}`;
        },
        unhighlightCallback: () => (readout.textContent = HINT),
        /** @type {(event: Event, x: number, points: Points) => void} */
        clickCallback: (_event, _x, [point]) => {
            if (point) location.hash = runUrl(runs[point.idx].id);
        },
    };
}

/**
 * The chart's place in a view; `drawChart` fills it once it is on the page.
 * @param {string} key tells one chart from another @param {Run[]} history newest first
 */
export async function runTimeChart(key, history) {
    if (history.length < 2) return emptyState('Too few runs for a chart', 'It appears after the second run.');
    const Dygraph = await (library ??= loadLibrary());
    if (!Dygraph)
        return emptyState('This build has no charts', 'Install libjs-dygraphs, then configure and build again.');
    wanted = { key, runs: history, Dygraph };
    const canvas = element('div.canvas', {
        role: 'img',
        'aria-label': 'Run time of recent runs, as in the table below',
    });
    return element('figure.panel.chart', { 'data-key': key }, canvas, element('figcaption.muted', {}, HINT));
}

/** Brings the chart in line with the page, and releases one that has left it. */
export function drawChart() {
    if (drawn && !drawn.container.isConnected) {
        drawn.graph.destroy();
        drawn = undefined;
    }
    const figure = document.querySelector('.chart');
    if (!(figure instanceof HTMLElement) || !wanted || figure.dataset.key !== wanted.key) return;
    if (drawn && plotted === wanted.runs) return;
    plotted = wanted.runs;

    const [container, readout] = /** @type {HTMLElement[]} */ ([...figure.children]);
    const runs = [...plotted].sort((a, b) => a.finished.localeCompare(b.finished) || a.id - b.id);
    const file = runs.map((run) => [new Date(run.finished), run.wall_ns]);
    const options = graphOptions(runs, readout);
    leaveAlone(figure);
    if (drawn) drawn.graph.updateOptions({ ...options, file });
    else drawn = { container, graph: new wanted.Dygraph(container, file, options) };
}

// A canvas does not follow the style sheet.
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => {
    plotted = undefined;
    drawChart();
});
