// What src/output/report/report.c puts in the page: the document of --json, and the charts' data.

/** Numbers that are each followed by a comma, with nothing for a missing one. */
type Series = string;
type Cell = number | string | null;

/** What a report can ask for where the table itself is at hand. Rows count from 1. */
interface Host {
  /** NaN for a missing one; null if they cannot be had now. */
  readings(column: string, first: number, count: number): Promise<Float64Array | null>;
  learnFrom(first: number, last: number): void;
}

interface Levels {
  both: number;
  system: number;
  attribute: number;
  none: number;
}

interface Group {
  min: number;
  max: number;
  count: number;
  outlying: boolean;
}

interface Column {
  name: string;
  unit: string;
  role: string;
  missing: number;
  min: Cell;
  max: Cell;
  outliers: number;
  levels: Levels | null;
  cuts: number[];
  main_groups: number;
  status_text: { text: string; count: number }[];
}

interface Histogram {
  low: number;
  width: number;
  counts: Series;
  below: number;
  above: number;
  estimated: boolean;
  /** For each group: its least and greatest value, its size, and 1 if it is outlying. */
  groups: Series;
}

interface Alarm {
  row: number;
  time: string | number | null;
  change: "raise" | "clear";
  kind: string;
  column: string | null;
  text: string;
}

interface Health {
  column: string;
  kind: "stuck" | "interpolated" | "dead" | "dropout" | "code" | "time";
  rows: number;
  text: string;
}

/** All that `astray columns` finds. */
interface Table {
  version: string;
  name: string;
  rows: number;
  outliers: number;
  input: Record<string, Cell | boolean> & {
    rejected_rows: number;
    time_column: string | null;
    in_order: boolean;
  };
  has_clock: boolean;
  gaps: "tested" | "classic" | "baseline";
  columns: Column[];
  histograms: Histogram[];
  health: Health[];
  /** Only against a baseline, and then only the first. */
  alarms?: Alarm[];
  raised_alarms?: number;
  trends?: Trend[];
  words: Record<
    "title" | "table" | "order" | "status" | "command" | "explain" | "alarms",
    string
  > & {
    health: string[];
    warnings: string[];
    faults: { symptom: string; extent: string }[];
    /** The members of `input` that say how the file was read. */
    facts: string[];
  };
}

interface Fault {
  partner: string | null;
  columns: string[];
  rows: number;
  events: number;
  worst_row: number;
  rule_sought: boolean;
  scattered_columns: number;
  widespread: boolean;
  first_suspect: string | null;
  sequence_text: string;
  readings_text: string;
  place_text: string;
  early_signs_text: string;
}

interface Condition {
  column: string;
  op: ">" | "<=" | "==" | "!=";
  value: number | string;
  lag_rows?: number;
}

interface Rule {
  subject: "fault" | "outliers" | "target";
  fault_number: number | null;
  conditions: Condition[];
  text: string;
}

interface ConditionPlot {
  /** Of a bin that starts at `value`; 0 if each bar is one value. */
  width: number;
  bars: { value: number | string; rows: number; rate: number | null; inside: boolean }[];
}

/** One sensor's, row by row. */
interface Readings {
  column: string;
  first_row: number;
  readings: Series;
}

/** `resets` is 1 for a point that comes just after one. Only a drift has a `line`. */
type Course = Record<"rows" | "levels" | "line" | "resets", Series>;

interface Pattern {
  /** How many sensors' part is taken out. */
  partners?: number;
  course?: Course;
  usual?: Readings;
  inside?: Readings;
}

interface Trace {
  column: string;
  /** Otherwise it is a sensor of the fault's rule, and has no expected values. */
  is_suspect: boolean;
  /** The rows from one reading to the next. */
  cadence: number;
  readings: Series;
  expected: Series;
}

interface Departure {
  column: string;
  row: number;
  back_row: number | null;
  usual: number;
  extreme: number;
  setting: boolean;
}

interface ListedEvent {
  event: number;
  first_row: number;
  last_row: number;
  rows: number;
  peak: number;
  peak_row: number;
  peak_column: string | null;
  start_time: number | null;
  columns: string[];
  fault_number: number | null;
  sequence: Departure[];
  /** It is its fault's most serious event. */
  leads: boolean;
  moment: string;
  stretch: string;
  worst_text: string;
  /** It also holds rows that are no outliers by themselves. */
  is_stretch: boolean;
  /** `events` has the event of each row that is an outlier. */
  closeup: Record<"rows" | "times" | "events", Series> & { traces: Trace[] };
}

interface Timeline {
  first_row: number;
  last_row: number;
  bucket_rows: number;
  fault_lanes: number;
  mode_lanes: number;
  /** By bucket: the highest scores, and a bit for each lane. */
  ordinary: Series;
  outlier: Series;
  outlier_rows: Series;
  faults: Series;
  modes: Series;
  /** For each bucket with an outlier: its event, suspect column (or -1), reading and expected value. */
  causes: Series;
  /** Some rows, and their times. */
  rows: Series;
  times: Series;
}

/** By bucket of `trend_rows` rows, and in grains: the lowest reading's distance from `typical`,
 * and the highest one's from that, which is left out if it is 0. */
interface Trend {
  column: string;
  typical: number;
  grain: number;
  lows: Series;
  heights: Series;
}

interface Mode {
  name: string;
  rows: number;
  columns: { column: string; typical: number; elsewhere: number }[];
}

interface Scan extends Table {
  summary: Record<
    | "headline"
    | "shifts"
    | "target"
    | "levels_meaning"
    | "modes"
    | "model"
    | "advice"
    | "baseline"
    | "join"
    | "no_drivers",
    string
  >;
  levels: Levels;
  faults: Fault[];
  faults_total: number;
  rules: Rule[];
  rule_plots: ConditionPlot[][];
  causes: { column: string; rows: number }[];
  unusual: { row: number; text: string }[];
  model: {
    method: "robust" | "classic";
    fitted_rows: number;
    /** What the rows were judged against, if not one another. */
    baseline?: string;
    limit_score: number;
    limit_rule: string;
    relations: { text: string }[];
  };
  modes: Mode[];
  events: ListedEvent[];
  events_total: number;
  timeline: Timeline;
  trends: Trend[];
  trend_rows: number;
  windows?: Readings[];
  /** By fault, for the first few. */
  patterns: Pattern[];
  target?: { condition: string; is_number: boolean };
  drivers: Driver[];
  batches?: Batches;
  batch_plots?: BatchPlots;
}

interface Driver {
  column: string;
  shape: "slope" | "threshold" | "range" | "category";
  low: number | string | null;
  high: number | string | null;
  text: string;
  lag_rows: number;
  /** Of the other drivers and of slow drift. */
  is_net: boolean;
  points: { value: number | string; net: number; spread: number | null; cases: number }[];
  delays: { lag_rows: number; lag_seconds?: number | null; fit: number }[];
}

interface Difference {
  column: string;
  unit: string;
  kind?: "level" | "spread" | "relation";
  text: string;
  /** Before and after, bucket by bucket. */
  tracks: { name: string; side: number; means: Series; spreads: Series }[];
}

interface Side {
  name: string;
  rows: number;
  first_row: number;
  last_row: number;
  start: Cell;
  end: Cell;
}

interface Comparison {
  name: string;
  summary: Record<"sides" | "headline" | "left_out", string>;
  compared: Side[];
  differences: Difference[];
  misses: Difference[];
  command: string;
  warnings: string[];
}

interface Batches {
  headline: string;
  limit: number;
  faults: { text: string; rule?: { text: string } }[];
}

interface BatchChart {
  batch: string;
  first_row: number;
  score: number;
  outlier: boolean;
  phase?: string;
  kind: string | null;
  cause: string | null;
  text: string;
  /** Among all the batches, from 1. */
  place: number;
  /** The rows from one point to the next. */
  spacing: number;
  /** With no steps: where the blamed part starts and ends, as shares of the batch. */
  part?: number[];
  /** `from` is a point. */
  phases: { name: string; from: number }[];
  /** By point: 0 where its step had ended, though the others' had not. */
  is_own: Series;
  /** The furthest off first. */
  sensors: BatchSensor[];
  neighbours: Record<"places" | "values" | "expected", Series>;
}

interface BatchSensor extends Record<"values" | "usual" | "lows" | "highs", Series> {
  column: string;
}

interface BatchPlots extends Record<"one" | "many" | "basis" | "partial", string> {
  /** The most unusual first. */
  charts: BatchChart[];
  /** Of very many, the unusual ones and an even sample. */
  all: Record<"places" | "rows" | "scores" | "outliers", Series> & {
    total: number;
    names: string[];
  };
}
