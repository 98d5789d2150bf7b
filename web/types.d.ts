// What src/output/report.c puts in the page: the document of --json, and the charts' data.

/** Numbers that are each followed by a comma, with nothing for a missing one. */
type Series = string;
type Cell = number | string | null;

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

interface Trace {
  column: string;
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
  points: { value: number | string; outcome: number }[];
}

interface Difference {
  column: string;
  unit: string;
  kind: "level" | "spread" | "relation";
  text: string;
  /** Before and after, bucket by bucket. */
  tracks: { name: string; means: Series; spreads: Series }[];
}

interface Comparison {
  name: string;
  summary: Record<"sides" | "headline" | "left_out", string>;
  differences: Difference[];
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
  text: string;
  column: string;
  /** `from` and `places` are in rows from the batch's start. */
  phases: { name: string; from: number }[];
  places: number[];
  values: (number | null)[];
  lows: (number | null)[];
  highs: (number | null)[];
}

interface BatchPlots extends Record<"one" | "many" | "basis" | "partial", string> {
  /** The most unusual first. */
  charts: BatchChart[];
}
