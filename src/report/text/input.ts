// The end of the report: the period, and an account of every file and line.
import type { AuditResult, FileSummary } from '../../audit/result.js';
import { allOf, counted, moment, number } from '../../base/words.js';
import { layoutOptions } from '../invocation.js';
import { describeLines, moreInJson } from '../words.js';
import type { Labels } from './labels.js';
import type { TextPage } from './page.js';

/** Of files, and of their problems. */
const MOST_LISTED = 5;
const LABEL_WIDTH = 9;

export function addInput(
  page: TextPage,
  result: Pick<AuditResult, 'input' | 'period' | 'problems'>,
  labels: Labels,
): void {
  const { input, period, problems } = result;
  const some = (texts: readonly string[]) =>
    texts.length > MOST_LISTED ? [...texts.slice(0, MOST_LISTED), moreInJson(texts.length - MOST_LISTED)] : texts;
  const read = input.files.filter((file) => file.format !== null);
  page.heading('Input');
  page.fields({ Problem: some(problems), Logs: read.length > 0 && describeFiles(read, labels.folder) }, LABEL_WIDTH);
  for (const option of layoutOptions(read).slice(0, MOST_LISTED)) page.verbatim('Layout'.padEnd(LABEL_WIDTH) + option);
  const fields = {
    Ignored: some(input.files.flatMap(({ name, passedOver }) => (passedOver ? `${name}: ${passedOver}` : []))),
    Period: period && `${moment(period.from)} to ${moment(period.until)} (all times are UTC)`,
    Lines: describeLines(input),
    Skipped: input.skippedReasons.map(
      ({ count, description, first }) => `${number(count)} ${description}, first at ${labels.position(first)}`,
    ),
  };
  page.fields(fields, LABEL_WIDTH);
}

function describeFiles(files: readonly FileSummary[], folder: string): string {
  const formats = allOf([...new Set(files.map(({ format }) => format ?? ''))]);
  if (files.length === 1) return `${files[0].name} (${formats})`;
  return `${counted(files.length, 'file')}${folder && ` in ${folder}`} (${formats})`;
}
