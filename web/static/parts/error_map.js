// A picture of where in the launch, the buffer or the memory the wrong values lie.

import { element, shape } from '../dom.js';
import { formatCount, formatQuantity, plural } from '../format.js';
import { section } from './widgets.js';

/** @import { ErrorMap } from "../types.js" */

const TITLES = { launch: 'Where in the launch', buffer: 'Where in the buffer', memory: 'Where in memory' };
const UNITS = { launch: 'work-items', buffer: 'elements', memory: 'bytes' };
const SHADES = 4;
const MIB = 2 ** 20;

/** A cell with more errors is fuller, as well as darker. @param {ErrorMap} map */
function marks({ columns, counts }) {
    const most = Math.max(...counts);
    const paths = Array.from({ length: SHADES }, () => '');
    counts.forEach((count, index) => {
        if (!count) return;
        const shade = Math.ceil((SHADES * count) / most) - 1;
        const side = 0.52 + 0.12 * shade;
        const [x, y] = [index % columns, Math.floor(index / columns)].map((corner) => corner + (1 - side) / 2);
        paths[shade] += `M${x} ${y}h${side}v${side}h${-side}z`;
    });
    return paths.map((d, shade) => d && shape('path.wrong', { d, 'fill-opacity': 0.55 + 0.15 * shade }));
}

/** A single row has room for a bar in each cell. @param {ErrorMap} map */
function bars({ counts }) {
    const most = Math.max(...counts);
    const outlines = counts.map((count, x) => (count ? `M${x + 0.05} 1h0.9v${-0.1 - (0.9 * count) / most}h-0.9z` : ''));
    return [shape('path.wrong', { d: outlines.join('') })];
}

/** @param {ErrorMap} map */
function cells({ columns, rows }) {
    const across = Array.from({ length: columns - 1 }, (_, index) => `M${index + 1} 0v${rows}`);
    const down = Array.from({ length: rows - 1 }, (_, index) => `M0 ${index + 1}h${columns}`);
    return [shape('rect', { width: columns, height: rows }), shape('path.rules', { d: [...across, ...down].join('') })];
}

/** @param {ErrorMap | undefined} map */
export function errorMapSection(map) {
    if (!map || map.counts.length < 2) return null;
    const { space, extent, columns, rows, counts, caption } = map;
    const struck = `${formatCount(counts.filter(Boolean).length)} of ${plural(counts.length, 'cell')}`;
    const attributes = {
        viewBox: `0 0 ${columns} ${rows}`,
        preserveAspectRatio: 'none',
        role: 'img',
        'aria-label': `Wrong values lie in ${struck}`,
    };
    const size = extent
        .filter((length, index) => !index || length !== '1')
        .map((length) => formatCount(BigInt(length)));
    const inMib = space === 'memory' && Number(extent[0]) >= MIB;
    const end = inMib ? formatQuantity(Number(extent[0]) / MIB, 'MiB') : size[0];
    const scale = ['0', `${map.x_label} →`, end].map((words) => element('span', {}, words));
    return section(
        TITLES[space] ?? 'Where',
        `${size.join(' × ')} ${UNITS[space] ?? ''}`,
        element(
            'figure.panel.error-map',
            {},
            element(
                rows > 1 ? 'div.axes' : 'div.axes.bars',
                { style: `--columns: ${columns}; --rows: ${rows};` },
                element('small.across', {}, ...scale),
                map.y_label && element('small.down', {}, `${map.y_label} →`),
                shape('svg', attributes, ...cells(map), ...(rows > 1 ? marks(map) : bars(map))),
            ),
            element(
                'figcaption',
                {},
                element('p', {}, caption),
                element('p.muted', {}, `They lie in ${struck}; the fullest has ${formatCount(Math.max(...counts))}.`),
            ),
        ),
    );
}
