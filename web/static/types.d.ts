// What the daemon's API gives, as far as the dashboard reads it. For the type checker only.

export type Outcome = 'pass' | 'fail' | 'crash' | 'timeout' | 'error' | 'skip' | 'busy';

export interface Run {
    id: number;
    device: { id: string; name: string; driver: string };
    profile: string;
    seed: string;
    version: string;
    started: string;
    finished: string;
    wall_ns: number;
    outcome: Outcome;
    counts: Record<Outcome | 'known', number>;
    cause?: string;
}

export interface FullRun extends Run {
    results: Result[];
}

export interface Evidence {
    mismatches?: { where: string; expected: string; actual: string }[];
    mismatch_count?: number;
    faults?: { variant: string | null; outcome: Outcome; signature: string | null; known: unknown }[];
    launch?: string;
    options?: string;
    build_log?: string;
    stderr?: string;
}

export interface Result {
    check: string;
    variant: string | null;
    outcome: Outcome;
    phase: string | null;
    signature: string | null;
    known: { id: string; note: string | null } | null;
    message: string;
    values_checked: number;
    build_ns: number | null;
    kernel_ns: number | null;
    wall_ns: number | null;
    metrics: Record<string, { value: number; unit: string }>;
    evidence: Evidence;
}

export interface Incident {
    id: number;
    check: string;
    variant: string | null;
    outcome: Outcome;
    message: string;
    last_fault: string;
    count: number;
    cause: { kind: string; reason: string } | null;
}

export interface Hold {
    name: string;
    devices: string | null;
    since: string;
    until: string | null;
    reason: string | null;
}

export interface Device {
    id: string;
    name: string;
    driver: string | null;
    type: string;
    pci: string | null;
    uuid: string | null;
    state: string;
    reason: string;
    activity: string;
    activity_reason: string | null;
    incident_count: number;
    incidents: Incident[];
    notices: string[];
    progress: { done: number; total: number; check: string; phase: string } | null;
    next_run: string | null;
    last_run: Run | null;
}

export interface Status {
    state: string;
    reason: string;
    host: string;
    version: string;
    now: string;
    problems: string[];
    holds: Hold[];
    drivers: { library: string; state: string; problem: string | null }[];
    devices: Device[];
}

export interface Check {
    name: string;
    family: string;
    description: string;
}

/** A view's content, and the part of the page's title that names it. */
export interface View {
    title: string;
    content: import('./dom.js').Child[];
}

/** The part of dygraphs that chart.js uses. */
export interface Graph {
    updateOptions(options: object): void;
    destroy(): void;
}

export interface GraphLibrary {
    new (container: HTMLElement, data: unknown[], options: object): Graph;
    PLUGINS: unknown[];
    Plugins: { Legend: unknown };
}
