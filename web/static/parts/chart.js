// One series over time, drawn by dygraphs. The library is fetched when first needed, and a build may lack it.

import { drawn, element } from '../dom.js';
import { formatCount, formatQuantity, formatTime, suitableUnit } from '../format.js';
import { currentTheme } from '../theme.js';
import { DAY_MS } from './period.js';

/** @import { Baseline, Graph, GraphLibrary, Period, Series, SeriesAnswer } from "../types.js" */

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {Series} series with at least one point
 * @property {SeriesAnswer} answer that it is part of
 * @property {Baseline} [baseline]
 * @property {Period} period
 * @property {(from: number, to: number) => void} zoom
 */

const MOST_DOTS = 40;
const OUT_OF_SIGHT_MS = 150;
/** The line breaks at a pause this many times the usual one. */
const GAP_FACTOR = 8;

/** @type {Promise<GraphLibrary | undefined> | undefined} */
let library;

export function loadCharts() {
    return (library ??= new Promise((resolve) => {
        const script = element('script', { src: 'static/dygraph.min.js' });
        script.onload = script.onerror = () => {
            const Dygraph = /** @type {{Dygraph?: GraphLibrary}} */ (window).Dygraph;
            // Its legend writes style attributes, which the content security policy forbids; the rest is unused.
            if (Dygraph) Dygraph.PLUGINS = [Dygraph.Plugins.Axes, Dygraph.Plugins.Grid];
            resolve(Dygraph);
        };
        document.head.append(script);
    }));
}

/**
 * The line has a gap where there were no runs, so that it shows only what was measured.
 * @param {Series["points"]} points @param {number} scale @param {boolean} spreads whether to keep the minima and maxima
 */
function rowsOf(points, scale, spreads) {
    const steps = points.slice(1).map(([at], index) => at - points[index][0]);
    const longest = Math.max(GAP_FACTOR * ([...steps].sort((a, b) => a - b)[steps.length >> 1] ?? 0), 3600);
    return points.flatMap(([at, ...values], index) => {
        const row = [new Date(at * 1000), spreads ? values.map((value) => value / scale) : values[1] / scale];
        return steps[index] > longest ? [row, [new Date(at * 1000 + 1), spreads ? [null, null, null] : null]] : [row];
    });
}

/**
 * A day's point goes in the middle of as much of that day as is shown. At midnight, a zoom into the day would lose it.
 * @param {Chart} chart @returns {Series["points"]}
 */
function placedPoints({ series, answer, period }) {
    if (answer.resolution !== 'day') return series.points;
    return series.points.map(([at, ...values]) => {
        const middle = (Math.max(at * 1000, period.from) + Math.min(at * 1000 + DAY_MS, period.to)) / 2;
        return [Math.floor(middle / 1000), ...values];
    });
}

/** With a baseline the axis is narrow, to show small changes. Otherwise it starts at zero. @param {Chart} chart */
function valueRange({ series, baseline }) {
    const highest = Math.max(...series.points.map((point) => point[3]));
    if (!baseline) return [0, highest * 1.15 || 1];
    const lowest = Math.min(...series.points.map((point) => point[1]));
    const margin = baseline.value - baseline.low;
    return [
        Math.max(Math.min(lowest, baseline.low) - margin, 0),
        Math.max(highest, baseline.value + margin) + margin / 2,
    ];
}

/** @param {SeriesAnswer} answer @returns {{at: number, words: string, isDriver: boolean}[]} */
function systemChanges({ drivers }) {
    return drivers.slice(1).map(({ at, driver, kernel }, index) => ({
        at: Date.parse(at),
        words: driver === drivers[index].driver ? `Linux ${kernel}` : driver,
        isDriver: driver !== drivers[index].driver,
    }));
}

/**
 * The baseline's band, and a line at each new driver or, fainter, kernel.
 * @param {Chart} chart @param {number} scale @param {(name: string) => string} colour @param {string} font
 * @returns {(canvas: CanvasRenderingContext2D, area: {x: number, y: number, w: number, h: number}, graph: Graph) => void}
 */
function underlay({ baseline, answer }, scale, colour, font) {
    return (canvas, area, graph) => {
        canvas.save();
        canvas.font = font;
        canvas.textBaseline = 'top';
        canvas.setLineDash([4, 3]);
        if (baseline) {
            const [low, usual] = [baseline.low, baseline.value].map((value) => graph.toDomYCoord(value / scale));
            canvas.fillStyle = colour('band');
            canvas.fillRect(area.x, 2 * usual - low, area.w, 2 * (low - usual));
            canvas.strokeStyle = colour('good-fill');
            canvas.stroke(new Path2D(`M${area.x} ${usual}h${area.w}`));
            canvas.fillStyle = colour('muted');
            canvas.fillText('slow below the band', area.x + 6, low + 4);
        }
        canvas.fillStyle = colour('muted');
        canvas.textAlign = 'right';
        let previous = area.x;
        for (const { at, words, isDriver } of systemChanges(answer)) {
            const x = Math.round(graph.toDomXCoord(at)) + 0.5;
            canvas.strokeStyle = colour(isDriver ? 'muted' : 'edge');
            canvas.stroke(new Path2D(`M${x} ${area.y}v${area.h}`));
            // The label goes left of its line, since the newest change is often at the right edge.
            const fitting = [`${words} →`, `${words.split(' ').at(-1)} →`].find(
                (text) => canvas.measureText(text).width + 8 < x - previous,
            );
            if (fitting) canvas.fillText(fitting, x - 4, area.y + 2);
            previous = x;
        }
        canvas.restore();
    };
}

/** @param {Chart} chart @param {Series["points"][number]} point */
function reading({ series: { unit }, answer }, [at, least, mean, most]) {
    const spread = least < most ? `, ${formatQuantity(least, unit)} to ${formatQuantity(most, unit)}` : '';
    const system = answer.drivers.filter((each) => Date.parse(each.at) <= at * 1000).at(-1);
    const when = formatTime(at * 1000, answer.resolution === 'day' ? 'day' : 'minute');
    return { value: formatQuantity(mean, unit), when: `${when}${spread}${system ? ` · ${system.driver}` : ''}` };
}

/** @param {Chart} chart @param {GraphLibrary} Dygraph @param {HTMLElement} figure */
function draw(chart, Dygraph, figure) {
    const { title, series, period, baseline } = chart;
    const { unit } = series;
    const points = placedPoints(chart);
    const range = valueRange(chart);
    const { scale, name: shownUnit } = suitableUnit(range[1], unit);
    const [value, when] = [element('strong'), element('small')];
    const read = (point = points[points.length - 1]) => {
        ({ value: value.textContent, when: when.textContent } = reading(chart, point));
    };
    read();
    const means = points.map((point) => point[2]);
    const spread = [Math.min(...means), Math.max(...means)].map((mean) => formatQuantity(mean, unit)).join(' to ');
    const usual = baseline ? `; usually ${formatQuantity(baseline.value, unit)}` : '';
    const plot = element('div.plot', { role: 'img', 'aria-label': `${title}: from ${spread}${usual}` });
    const heading = element('h3', {}, title, ' ', element('small', {}, shownUnit));
    figure.replaceChildren(element('figcaption', {}, heading, value, when), plot);

    const style = getComputedStyle(figure);
    const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
    const em = parseFloat(style.fontSize);
    const spreads = points.some(([, least, , most]) => least < most);
    return new Dygraph(plot, rowsOf(points, scale, spreads), {
        labels: ['Time', 'Value'],
        customBars: spreads,
        dateWindow: [period.from, period.to],
        valueRange: range.map((end) => end / scale),
        color: colour('series'),
        fillAlpha: 0.25,
        strokeWidth: em / 10,
        drawPoints: points.length <= MOST_DOTS,
        pointSize: em / 6,
        highlightCircleSize: em / 4,
        gridLineColor: colour('line'),
        gridLineWidth: 0.7,
        axisLineColor: colour('line'),
        axisLabelFontSize: 0.78 * em,
        axes: {
            x: { drawGrid: false, pixelsPerLabel: 4 * em, axisLabelWidth: 4 * em },
            y: {
                pixelsPerLabel: 1.5 * em,
                axisLabelWidth: 2.6 * em,
                axisLabelFormatter: (/** @type {number} */ y) => formatCount(Number(y.toPrecision(4))),
            },
        },
        // Dragging zooms; a finger must still scroll the page.
        interactionModel: { mousedown: Dygraph.defaultInteractionModel.mousedown, willDestroyContextMyself: true },
        underlayCallback: underlay(chart, scale, colour, `${0.75 * em}px ${style.fontFamily}`),
        /** @type {(event: Event, x: number) => void} */
        highlightCallback: (_event, x) => read(points.find(([at]) => at * 1000 >= x - 1)),
        unhighlightCallback: () => read(),
        zoomCallback: chart.zoom,
    });
}

/**
 * A chart that is out of sight waits until the rest of the page has been painted.
 * @param {Chart} chart @param {GraphLibrary} Dygraph @param {HTMLElement} figure
 */
function drawWhenDue(chart, Dygraph, figure) {
    const inSight = figure.getBoundingClientRect().top < innerHeight;
    let graph = inSight ? draw(chart, Dygraph, figure) : undefined;
    const timer = inSight ? 0 : setTimeout(() => (graph = draw(chart, Dygraph, figure)), OUT_OF_SIGHT_MS);
    return () => {
        clearTimeout(timer);
        graph?.destroy();
    };
}

/** @param {Chart} chart @param {GraphLibrary} Dygraph */
export function chartFigure(chart, Dygraph) {
    const { title, series, baseline } = chart;
    const inputs = [series, baseline?.value, baseline?.low, currentTheme(), innerWidth];
    return drawn('figure.panel.chart', { 'data-key': title }, inputs, (figure) => drawWhenDue(chart, Dygraph, figure));
}
