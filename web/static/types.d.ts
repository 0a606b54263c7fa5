// What the daemon's API gives, as far as the dashboard reads it. For the type checker only.

export type Outcome = 'pass' | 'fail' | 'crash' | 'timeout' | 'error' | 'skip' | 'busy';
export type Counts = Record<Outcome | 'known', number>;
export type Sensors = Partial<Record<string, number>>;

export interface Card {
    serial: string | null;
    index: number | null;
    slot: string | null;
    board: string | null;
    vbios: string | null;
}

export interface Replay {
    result: number;
    replayed: number;
    device: string;
    at: string;
    outcome: Outcome;
    known: boolean;
}

export interface Run {
    id: number;
    device: { id: string; name: string; driver: string; pci: string | null; card: Card };
    profile: string;
    seed: string;
    version: string;
    started: string;
    finished: string;
    wall_ns: number;
    outcome: Outcome;
    counts: Counts;
    cause?: string;
    incident?: number;
    step?: string;
    replayed?: number;
    kernel?: string;
    interrupted?: string;
    slice?: boolean;
    sensors?: Sensors;
}

export interface FullRun extends Run {
    results: Result[];
}

export interface Mismatch {
    where: string;
    expected: string;
    actual: string;
    /** Older results lack the rest. */
    type?: string;
    bits?: number;
    upper?: string;
    expected_text?: string;
    actual_text?: string;
}

export interface ErrorMap {
    space: 'launch' | 'buffer' | 'memory';
    buffer: string;
    extent: string[];
    columns: number;
    rows: number;
    counts: number[];
    caption: string;
    x_label: string;
    y_label: string | null;
}

export interface Evidence {
    mismatches?: Mismatch[];
    mismatch_count?: number;
    wrong_bits?: string;
    reached_units?: number[];
    unreached_units?: number[];
    slow_units?: number[];
    faults?: { variant: string | null; outcome: Outcome; signature: string | null; known: unknown }[];
    launch?: string;
    options?: string;
    build_log?: string;
    stderr?: string;
    case?: { source?: string; options?: string };
    map?: ErrorMap;
    reduced?: boolean;
    shrinking?: { state: string; summary: string; launch?: string };
}

export interface Result {
    id: number;
    check: string;
    variant: string | null;
    outcome: Outcome;
    phase: string | null;
    signature: string | null;
    known: { id: string; note: string | null } | null;
    message: string;
    units: number[] | null;
    values_checked: number;
    build_ns: number | null;
    kernel_ns: number | null;
    wall_ns: number | null;
    metrics: Record<string, { value: number; unit: string }>;
    evidence: Evidence;
}

export interface Cause {
    kind: string;
    reason: string;
    sure?: boolean;
}

export interface NextStep {
    action: string;
    advice: string | null;
    command: string | null;
}

export interface Symptom {
    check: string;
    variant: string | null;
    count: number;
    outcome: Outcome;
    message: string;
    devices: string[];
    units?: number[] | null;
    result: number | null;
}

export interface Accepted {
    id: string;
    note: string | null;
    incident: number | null;
    at: string | null;
    devices: string[];
    file: string;
}

export interface Sighting {
    result: number | null;
    at: string;
    driver: string;
}

export interface FullResult extends Result {
    run: Run;
    description: string | null;
    incident: number | null;
    cause: Cause | null;
    history: { first_bad: Sighting | null; last_good: Sighting | null; faults: number; runs: number } | null;
    reruns: { failed: number; total: number } | null;
    replay: string | null;
    replays: Replay[];
    reproducer: boolean;
    case_from: { result: number; seed: string } | null;
}

/** One that an earlier release closed lacks the optional members. */
export interface Incident extends Partial<NextStep> {
    severity?: string;
    devices?: string[];
    symptoms?: Symptom[];
    acceptable?: boolean;
    accept_obstacle?: string | null;
    id: number;
    device: string;
    open: boolean;
    check: string;
    variant: string | null;
    outcome: Outcome;
    signature: string | null;
    message: string;
    driver: string;
    opened: string;
    last_fault: string;
    count: number;
    cause: Cause | null;
    closed: { at: string; how: string; note: string | null; into?: number } | null;
    replays?: Replay[];
    faults?: { run?: number; result?: number; device?: string; check?: string; at: string; seed: string; message: string }[];
}

export interface Finding {
    id: string;
    check: string;
    outcome: Outcome;
    message: string;
    lines: number | null;
    driver: string;
    first_seen: string;
    last_seen: string;
    count: number;
    run: number | null;
    result: number | null;
    state: 'open' | 'fixed';
}

export interface Hold {
    name: string;
    devices: string | null;
    since: string;
    until: string | null;
    reason: string | null;
}

export interface Figure {
    check: string;
    metric: string;
    unit: string;
    value: number;
}

export interface Baseline extends Figure {
    low: number;
}

export interface Sign {
    at: string;
    kind: string;
    check: string;
    variant: string;
    message: string;
    process: string | null;
    pid: number | null;
    count: number;
}

export interface Device extends NextStep {
    severity: string;
    id: string;
    name: string;
    driver: string | null;
    type: string;
    pci: string | null;
    card: Card;
    uuid: string | null;
    state: string;
    reason: string;
    activity: string;
    activity_reason: string | null;
    queued: number;
    incident_count: number;
    incidents: Incident[];
    notices: string[];
    progress: { done: number; total: number; check: string; phase: string } | null;
    next_run: string | null;
    next_deep: string | null;
    last_run: Run | null;
    last_read: string | null;
    sensors: Sensors;
    signs: Sign[];
    verified_operations: number;
    baselines: Baseline[];
    figures?: Figure[];
    families?: Record<string, Counts>;
    families_run?: number | null;
    findings?: Finding[];
}

/** A summary lacks the optional members. */
export interface QualifiedCard extends NextStep {
    device: Run['device'];
    passed: boolean | null;
    reason: string | null;
    failures?: string[];
    remarks?: string[];
    covered?: Record<'passed' | 'skipped' | 'known' | 'memory_mib' | 'memory_percent' | 'units', number> & {
        units_reached: number | null;
    };
    speeds?: { name: string; unit: string; value: number }[];
    runs?: { step: string; id: number | null }[];
    timeline?: Record<string, number>[];
}

export interface Qualification {
    id: number;
    state: 'running' | 'passed' | 'failed' | 'incomplete';
    reason: string;
    started: string;
    wall_ns: number;
    duration_ns: number;
    note: string | null;
    checks: string[];
    against: { host: string } | null;
    steps: { name: string }[];
    gaps: string[];
    closed_incidents: number[];
    open_incidents: number[];
    cards: QualifiedCard[];
}

export interface Status extends NextStep {
    qualification: Qualification | null;
    health: { severity: string };
    accepted: Accepted[];
    lost_records: { at: string; reason: string } | null;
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

export interface MovedFigure {
    check: string;
    metric: string;
    unit: string;
    before: number;
    after: number;
}

export interface Comparison {
    id: number;
    device: string;
    at: string;
    run?: number;
    before: { driver: string; kernel: string };
    after: { driver: string; kernel: string };
    newly_failing: string[];
    fixed: string[];
    newly_skipped: string[];
    slower: MovedFigure[];
    faster: MovedFigure[];
}

export interface Grid {
    resolution: 'run' | 'day';
    columns: { at: string; run: number | null; driver: string | null; count: number }[];
    rows: { check: string; cells: string }[];
}

export interface Series {
    name: string;
    unit: string;
    /** Unix seconds, minimum, mean and maximum. */
    points: [number, number, number, number][];
}

export interface SeriesAnswer {
    resolution: 'run' | 'day';
    profile: string | null;
    series: Series[];
    drivers: { at: string; driver: string; kernel: string | null }[];
}

/** In milliseconds. `range` names one that ends now. */
export interface Period {
    from: number;
    to: number;
    range: string | null;
}

export interface Route {
    view:
        | 'overview'
        | 'device'
        | 'runs'
        | 'run'
        | 'result'
        | 'incidents'
        | 'incident'
        | 'accepted'
        | 'qualifications'
        | 'qualification'
        | 'siblings'
        | 'comparisons'
        | 'unknown';
    path: string;
    id: string;
    query: Partial<Record<string, string>>;
}

/** A view's content, and the part of the page's title that names it. */
export interface View {
    title: string;
    content: import('./dom.js').Child[];
}

/** What is on the screen. */
export interface Shown {
    status: Status;
    route: Route;
    title: string;
}

/** The part of dygraphs that chart.js uses. */
export interface Graph {
    toDomXCoord(x: number): number;
    toDomYCoord(y: number): number;
    destroy(): void;
}

export interface GraphLibrary {
    new (container: HTMLElement, data: unknown[], options: object): Graph;
    PLUGINS: unknown[];
    Plugins: { Axes: unknown; Grid: unknown };
    defaultInteractionModel: Record<string, unknown>;
}
