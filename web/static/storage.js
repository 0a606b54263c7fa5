// What the browser keeps for this page. Where storage is forbidden, it lasts until the page is left.

/** @typedef {"localStorage" | "sessionStorage"} Store */

/** @type {Map<string, string | null>} */
const fallback = new Map();

/** Rigs behind one proxy share an origin, but not a token. @param {string} name */
function keyOf(name) {
    return `gpuvet ${location.pathname} ${name}`;
}

/** @param {Store} store @param {string} name */
export function loadItem(store, name) {
    try {
        return fallback.get(name) ?? window[store].getItem(keyOf(name));
    } catch {
        return null;
    }
}

/** @param {Store} store @param {string} name @param {string | null} value null forgets it */
export function saveItem(store, name, value) {
    try {
        if (value === null) window[store].removeItem(keyOf(name));
        else window[store].setItem(keyOf(name), value);
        fallback.delete(name);
    } catch {
        fallback.set(name, value);
    }
}
