// Builds and updates elements. Strings only ever become text nodes, so what a driver says is never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** Elements whose content a library owns. @type {WeakSet<Node>} */
const foreign = new WeakSet();

/** @param {Child[]} children @returns {Node[]} */
function toNodes(children) {
    return children.flatMap((child) => (!child ? [] : typeof child === 'string' ? new Text(child) : child));
}

/**
 * `data-key` gives an element an identity among its siblings, for `update`.
 * @param {string} selector a tag with any classes: "p.hint.wide"
 * @param {Record<string, string | number | boolean>} attributes false leaves one out
 * @param {Child[]} children
 */
export function element(selector, attributes = {}, ...children) {
    const [tag, ...classes] = selector.split('.');
    const node = document.createElement(tag);
    if (classes.length) node.className = classes.join(' ');
    for (const [name, value] of Object.entries(attributes))
        if (value !== false) node.setAttribute(name, value === true ? '' : String(value));
    node.append(...toNodes(children));
    return node;
}

/** Keeps `update` out of an element. @param {HTMLElement} node */
export function leaveAlone(node) {
    foreign.add(node);
}

/** @param {Node} node */
function identity(node) {
    return node instanceof HTMLElement ? `${node.nodeName} ${node.dataset.key ?? ''}` : node.nodeName;
}

/** @param {Node} shown @param {Node} wanted */
function patch(shown, wanted) {
    if (foreign.has(shown)) return;
    if (!(shown instanceof Element && wanted instanceof Element)) {
        if (shown.nodeValue !== wanted.nodeValue) shown.nodeValue = wanted.nodeValue;
        return;
    }
    const names = new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()]);
    names.delete('open'); // once a <details> is shown, the reader decides
    for (const name of names) {
        const value = wanted.getAttribute(name);
        if (value === null) shown.removeAttribute(name);
        else if (value !== shown.getAttribute(name)) shown.setAttribute(name, value);
    }
    reconcile(shown, [...wanted.childNodes]);
}

/** @param {Element} parent @param {Node[]} wanted */
function reconcile(parent, wanted) {
    const spare = [...parent.childNodes];
    const nodes = wanted.map((node) => {
        const index = spare.findIndex((shown) => identity(shown) === identity(node));
        if (index < 0) return node;
        const [shown] = spare.splice(index, 1);
        patch(shown, node);
        return shown;
    });
    for (const node of spare) node.remove();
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
}
