// Builds and updates elements. Strings only ever become text nodes, so what a driver says is never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {(event: any) => void} Handler */
/** @typedef {Record<string, string | number | boolean | Handler>} Attributes */
/** @typedef {{inputs: unknown[], draw: (node: HTMLElement) => void | (() => void)}} Drawing */

/** The names of each element's handlers. @type {WeakMap<Node, string[]>} */
const handlers = new WeakMap();
/** What each element of `drawn` should show. @type {WeakMap<Node, Drawing>} */
const drawings = new WeakMap();
/**
 * What each of them that is on the page shows now.
 * @type {Map<Element, {inputs: unknown[], release: void | (() => void)}>}
 */
const finished = new Map();

/** @param {Child[]} children @returns {Node[]} */
function toNodes(children) {
    return children.flatMap((child) => (!child ? [] : typeof child === 'string' ? new Text(child) : child));
}

/** @param {Element} node @param {string} name @param {string} value */
function setAttribute(node, name, value) {
    // The content security policy forbids the attribute, but not the object model.
    if (name === 'style') /** @type {HTMLElement} */ (node).style.cssText = value;
    else node.setAttribute(name, value);
}

/**
 * @template {Element} T
 * @param {T} node @param {string[]} classes @param {Attributes} attributes @param {Child[]} children
 */
function fill(node, classes, attributes, children) {
    if (classes.length) node.setAttribute('class', classes.join(' '));
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === 'function') {
            Reflect.set(node, name, value);
            handlers.set(node, [...(handlers.get(node) ?? []), name]);
        } else if (value !== false) {
            setAttribute(node, name, value === true ? '' : String(value));
        }
    }
    for (const child of children) if (child) node.append(child);
    return node;
}

/**
 * `data-key` gives an element an identity among its siblings, for `update`.
 * @param {string} selector a tag with any classes: "p.hint.wide"
 * @param {Attributes} attributes false leaves one out, and a function is a handler such as `onclick`
 * @param {Child[]} children
 */
export function element(selector, attributes = {}, ...children) {
    const [tag, ...classes] = selector.split('.');
    return fill(document.createElement(tag), classes, attributes, children);
}

/** As `element`, for SVG. @param {string} selector @param {Attributes} attributes @param {Child[]} children */
export function shape(selector, attributes = {}, ...children) {
    const [tag, ...classes] = selector.split('.');
    return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), classes, attributes, children);
}

/**
 * An element that `draw` fills once it is on the page, and again whenever one of `inputs` changes.
 * @param {string} selector @param {Attributes} attributes with a `data-key`
 * @param {Drawing["inputs"]} inputs @param {Drawing["draw"]} draw may give a function that releases what it made
 */
export function drawn(selector, attributes, inputs, draw) {
    const node = element(selector, { ...attributes, 'data-drawn': true });
    drawings.set(node, { inputs, draw });
    return node;
}

function finishDrawings() {
    for (const [node, { inputs, release }] of finished) {
        if (node.isConnected && drawings.get(node)?.inputs.every((input, i) => input === inputs[i])) continue;
        release?.();
        finished.delete(node);
    }
    for (const node of document.querySelectorAll('[data-drawn]')) {
        const drawing = drawings.get(node);
        if (drawing && node instanceof HTMLElement && !finished.has(node))
            finished.set(node, { inputs: drawing.inputs, release: drawing.draw(node) });
    }
}

/** @param {Node} node */
function identity(node) {
    return node instanceof Element ? `${node.nodeName} ${node.getAttribute('data-key') ?? ''}` : node.nodeName;
}

/** @param {Element} shown @param {Element} wanted */
function patchAttributes(shown, wanted) {
    const names = new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()]);
    names.delete('open'); // once a <details> is shown, the reader decides
    for (const name of names) {
        const value = wanted.getAttribute(name);
        if (value === null) shown.removeAttribute(name);
        else if (value !== shown.getAttribute(name)) setAttribute(shown, name, value);
    }
    const events = handlers.get(wanted) ?? [];
    for (const name of [...(handlers.get(shown) ?? []), ...events]) Reflect.set(shown, name, Reflect.get(wanted, name));
    if (events.length) handlers.set(shown, events);
}

/** @param {Node} shown @param {Node} wanted */
function patch(shown, wanted) {
    if (!(shown instanceof Element && wanted instanceof Element)) {
        if (shown.nodeValue !== wanted.nodeValue) shown.nodeValue = wanted.nodeValue;
        return;
    }
    const choice = wanted.getAttribute('data-choice');
    const choiceChanged = choice !== shown.getAttribute('data-choice');
    patchAttributes(shown, wanted);
    const drawing = drawings.get(wanted);
    if (drawing) drawings.set(shown, drawing);
    else reconcile(shown, [...wanted.childNodes]);
    // A list that the reader has used no longer follows its options' attributes.
    if (choiceChanged && shown instanceof HTMLSelectElement) shown.value = choice ?? '';
}

/** @param {Element} parent @param {Node[]} wanted */
function reconcile(parent, wanted) {
    /** @type {Map<string, ChildNode[]>} */
    const spare = new Map();
    for (const node of parent.childNodes) {
        const name = identity(node);
        if (!spare.get(name)?.push(node)) spare.set(name, [node]);
    }
    const nodes = wanted.map((node) => {
        const shown = spare.get(identity(node))?.shift();
        if (shown) patch(shown, node);
        return shown ?? node;
    });
    for (const node of [...spare.values()].flat()) node.remove();
    nodes.forEach((node, index) => {
        if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
    });
}

/**
 * Makes `parent` show `children` by changing only what differs: focus, selection and open details survive.
 * @param {Element} parent @param {Child[]} children
 */
export function update(parent, children) {
    const focused = document.activeElement;
    reconcile(parent, toNodes(children));
    // An element that moved among its siblings has lost the focus.
    if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
    finishDrawings();
}

/** A part of index.html. @param {string} id */
export function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}
