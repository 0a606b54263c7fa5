// The download of a card's report, which goes to the vendor with a return.

import { apiUrl } from '../api.js';
import { download } from './widgets.js';

/** @param {string} device its id */
export function cardReportLink(device) {
    return download(apiUrl(`devices/${encodeURIComponent(device)}/report.md`), "Card's report");
}
