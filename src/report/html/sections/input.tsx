// An account of every file and line.
import type { FileSummary } from '../../../audit/result.js';
import { moment, number } from '../../../base/words.js';
import { layoutOptions } from '../../invocation.js';
import { describeLines } from '../../words.js';
import { numeric, Table } from '../parts/table.js';
import { Code, Facts, lines } from '../parts/text.js';
import type { Section, View } from '../view.js';

const MOST_FILES = 50;

export function inputSection({ result: { input, period }, labels }: View): Section {
  const skipped = input.skippedReasons.map(({ count, description, first }) => [
    `${number(count)} ${description}, first at `,
    <Code text={labels.position(first)} />,
  ]);
  const facts = {
    Period: period && `${moment(period.from)} to ${moment(period.until)} UTC`,
    Lines: describeLines(input),
    Layout: lines(layoutOptions(input.files).map((option) => <code>{option}</code>)),
    Skipped: lines(skipped),
  };
  const cells = (file: FileSummary) => [
    { title: 'File', content: <Code text={labels.file(file.name)} /> },
    { title: 'Format', content: file.passedOver ? `Ignored: ${file.passedOver}` : (file.format ?? 'Nothing was read') },
    numeric('Lines', file.lines),
  ];
  return {
    id: 'input',
    tab: 'Input',
    title: 'What was read',
    content: (
      <div class="card" data-list>
        <Facts facts={facts} />
        {input.files.length > 0 && <Table label="Log files" rows={input.files} most={MOST_FILES} cells={cells} />}
      </div>
    ),
  };
}
