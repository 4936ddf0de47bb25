// What the command puts into the page. Times are nanoseconds since the process's start, and sizes are bytes.

declare const Chart: typeof import("chart.js").Chart;

/** A time, a value, and for a pause its cause. */
type Sample = [number, number, string?];

/** The odd items of a sentence are names from the program. */
type Sentence = string[];

interface Finding { kind: "incident" | "leak" | "healthy" | "advice" | "note"; sentences: Sentence[] }
interface Tally { name: string | null; count: number; total_ns: number; longest_ns: number }

/** The parts of "lucidgc summary --json" that the page shows. */
interface Summary {
    process: { program: string | null; pid: number | null; [key: string]: string | number | null };
    start_time: string;
    duration_ns: number;
    cycles: number;
    throughput: number | null;
    pauses: { count: number; p50_ns: number | null; p99_ns: number | null; max_ns: number | null };
    allocation: { bytes: number | null };
    heap: { peak_total_bytes: number | null };
    live: { last_bytes: number | null };
    causes: Tally[];
    /** Only with the HotSpot agent. */
    jvm?: { name: string | null; version: string | null; census_method: string | null; census_method_reason: string | null };
}

interface HeapHistory { before: Sample[]; after: Sample[]; total: Sample[]; pauses: Sample[]; is_thinned: boolean }
/** The first three are shares, in millionths. */
type Resources = Record<"process_cpu" | "machine_cpu" | "safepoints" | "resident" | "heap" | "metaspace" | "threads"
    | "java_threads" | "contention", Sample[]>;
interface TypeRow { name: string; objects: number; bytes: number; growth_bytes: number; loaders?: number }
interface Types {
    censuses: number;
    growth_explanation: string;
    /** Sentences about the last census. */
    circumstances: string[];
    are_references_estimated: boolean;
    rows: TypeRow[];
    times_ns: number[];
    /** The last layer, with no name, is all other types. */
    layers: { name: string | null; bytes: number[] }[];
}
/** The direct holder comes first. */
interface Holding { type: string; path: { holder: string | null; kind: string; share: number }[] }
interface Reference { from: string; to: string; count: number }
interface Frame { name: string; place: string | null }
/** `frames` index the sites' frames, innermost first. */
interface Site { frames: number[]; type: string; live_bytes: number; allocated_bytes: number }
interface Sites { is_live_scaled: boolean; frames: Frame[]; rows: Site[] }
interface Retainer {
    root: string;
    root_kind: string;
    title: string;
    steps: string[];
    holdings: { type: string; bytes: number }[];
    retained_bytes: number;
    is_guess: boolean;
    is_shared: boolean;
}
interface SizeRow { size_bytes: number; count: number; bytes: number }
interface Sizes {
    allocated: SizeRow[];
    free: SizeRow[];
    estimate: { free_bytes: number; unusable_bytes: number } | null;
}
interface Setting { name: string; value: string }

interface Report {
    findings: Finding[];
    summary: Summary;
    history: HeapHistory;
    resources: Resources;
    types: Types;
    holders: Holding[];
    references: Reference[];
    sites: Sites;
    retainers: Retainer[];
    sizes: Sizes;
    configuration: Setting[];
}

interface Column<Row> {
    title: string;
    /** What the column is sorted by. */
    value: (row: Row) => string | number;
    /** Only a column of numbers has this. */
    format?: (value: number) => string;
}

interface FlameNode { name: string; place: string | null; bytes: number; parent: FlameNode | null; children: Map<string, FlameNode> }
