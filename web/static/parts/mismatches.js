// Expected and actual values, one above the other, with the bits that differ marked.

import { element } from '../dom.js';
import { formatCount } from '../format.js';
import { section } from './widgets.js';

/** @import { Evidence, Mismatch } from "../types.js" */

const SHOWN_AT_FIRST = 3;
const NUMBER = /^0x[0-9a-f]{1,16}$/;

/** @param {Mismatch} mismatch */
function isNumeric({ type, expected, actual }) {
    return type !== 'text' && NUMBER.test(expected) && NUMBER.test(actual);
}

/** For results that name no type: the narrowest that holds them all. @param {Mismatch[]} mismatches */
function bitWidth(mismatches) {
    const digits = mismatches
        .filter(isNumeric)
        .flatMap(({ expected, actual }) => [expected.length - 2, actual.length - 2]);
    return [8, 16, 32].find((width) => width >= 4 * Math.max(...digits)) ?? 64;
}

/** `text`, with the stretches marked in which `other` differs. @param {string} text @param {string} other */
function markDifferences(text, other) {
    const pattern = Array.from(text, (character, index) => (character === other[index] ? '=' : '!')).join('');
    return [...pattern.matchAll(/=+|!+/g)].map(({ 0: stretch, index = 0 }) => {
        const part = text.slice(index, index + stretch.length);
        return stretch[0] === '!' ? element('mark', {}, part) : part;
    });
}

/**
 * Printed text may be longer or shorter, so everything between the common start and the common end is marked.
 * @param {string} text @param {string} other
 */
function markMiddle(text, other) {
    const shorter = Math.min(text.length, other.length);
    let [start, end] = [0, 0];
    while (start < shorter && text[start] === other[start]) start++;
    while (start + end < shorter && text.at(-1 - end) === other.at(-1 - end)) end++;
    const middle = text.slice(start, text.length - end);
    return [text.slice(0, start), middle && element('mark', {}, middle), text.slice(text.length - end)];
}

/** "bit 3", or "bits 63–32, 7" @param {bigint} mask */
function bitNames(mask) {
    const digits = mask.toString(2);
    const ranges = [...digits.matchAll(/1+/g)].map(({ 0: ones, index = 0 }) => {
        const high = digits.length - 1 - index;
        return ones.length > 1 ? `${high}–${high - ones.length + 1}` : `${high}`;
    });
    const count = digits.replaceAll('0', '').length;
    return ranges.length > 4 ? `${count} bits` : `bit${count > 1 ? 's' : ''} ${ranges.join(', ')}`;
}

/**
 * Bytes are columns, so that the two rows stay aligned when they wrap.
 * @param {bigint[]} values @param {number} width
 */
function bits(values, width) {
    const [expected, actual] = values.map((value) => value.toString(2).padStart(width, '0'));
    const bytes = Array.from({ length: width / 8 }, (_, index) => {
        const [above, below] = [expected, actual].map((digits) => digits.slice(8 * index, 8 * index + 8));
        return element(
            'span',
            {},
            element('span', {}, ...markDifferences(above, below)),
            element('span', {}, ...markDifferences(below, above)),
            element('small', {}, `${width - 8 * index - 1}`),
        );
    });
    return element('div.bits', { 'aria-hidden': 'true' }, ...bytes);
}

/** "1.5" of "1.5 (0x3fc00000)", and "-1" of "0xffffffff (-1)". @param {string} [text] */
function withoutHex(text = '') {
    return text.replace(/ \(0x\w+\)/g, '').replace(/0x\w+ \(([^)]*)\)/g, '$1');
}

/** @param {Mismatch} mismatch @param {number} guessedWidth */
function mismatchRow(mismatch, guessedWidth) {
    const { where, type, upper, bits: width = guessedWidth } = mismatch;
    const values = isNumeric(mismatch) ? [BigInt(mismatch.expected), BigInt(mismatch.actual)] : null;
    const [expected, actual] = values?.map((value) => `0x${value.toString(16).padStart(width / 4, '0')}`) ?? [
        mismatch.expected,
        mismatch.actual,
    ];
    const mark = values ? markDifferences : markMiddle;
    /** @param {string} name @param {string} text @param {string} other @param {string | undefined} words */
    const line = (name, text, other, words) => [
        element('dt', {}, name),
        element(`dd.${name}`, {}, text ? element('code', {}, ...mark(text, other)) : 'nothing'),
        element('dd.words', {}, withoutHex(words)),
    ];
    const notes = [
        values && type,
        values && values[0] !== values[1] && `differs in ${bitNames(values[0] ^ values[1])}`,
        upper && upper !== mismatch.expected && `anything up to ${upper} is allowed`,
    ];
    return element(
        'div.mismatch',
        {},
        element('p', {}, element('code', {}, where), ' ', element('span.muted', {}, notes.filter(Boolean).join('; '))),
        element(
            'dl',
            {},
            ...line('expected', expected, actual, mismatch.expected_text),
            ...line('actual', actual, expected, mismatch.actual_text),
        ),
        values && bits(values, width),
    );
}

/** @param {Evidence} evidence */
export function mismatchSection({ mismatches, mismatch_count: total, wrong_bits: mask }) {
    if (!mismatches?.length) return null;
    const width = bitWidth(mismatches);
    const rows = mismatches.map((mismatch) => mismatchRow(mismatch, width));
    const rest = rows.slice(SHOWN_AT_FIRST);
    const anyBits = mask && NUMBER.test(mask) && BigInt(mask) ? `, in ${bitNames(BigInt(mask))}` : '';
    return section(
        'Wrong values',
        `${formatCount(total ?? rows.length)} in all${anyBits}`,
        element(
            'div.panel.mismatches',
            {},
            ...rows.slice(0, SHOWN_AT_FIRST),
            rest.length > 0 && element('details', {}, element('summary', {}, `${rest.length} more`), ...rest),
        ),
    );
}
