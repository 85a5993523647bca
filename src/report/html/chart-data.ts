// What the page hands to the browser's script for each chart. Times are seconds since 1970.
export interface Timeframe {
  /** The beginning of the first slot, and the length of each. */
  start: number;
  seconds: number;
  /** Whole days without logs. */
  gaps: { from: number; until: number }[];
  /** Of robots.txt. */
  edits: { time: number; label: string }[];
}

export interface ChartData extends Timeframe {
  /** If not, each series is drawn over those before it. */
  stacked: boolean;
  series: ChartSeries[];
}

export interface ChartSeries {
  label: string;
  tone: Tone;
  /** A bar by default. A mark stands above the bars, wherever the value is not 0. */
  shape?: 'thin' | 'mark';
  values: number[];
  /** Those of the series who are among the busiest of the whole chart in some slot. */
  names?: string[];
  /** For each slot, most requests first. */
  busiest?: [nameIndex: number, requests: number][][];
}

/** Each is a colour in styles/theme.css. */
export type Tone = 'blue' | 'amber' | 'green' | 'sky' | 'pink' | 'grey' | 'red';

/** Whether nothing is known of a slot. */
export function isGap({ start, seconds, gaps }: Timeframe, slot: number): boolean {
  return gaps.some(({ from, until }) => from <= start + slot * seconds && start + (slot + 1) * seconds <= until);
}
