import { DEEPEST, DEVICES, PAGE_CHOICES, type UrlQuery } from '../../answers/urls/query.js';
import { GROUPINGS } from '../../answers/urls/result.js';
import { eitherOf } from '../../base/words.js';
import { URL_FORMATS } from '../../report/formats.js';
import type { Arguments } from '../arguments.js';
import { exitStatus, type Command } from '../command.js';
import { LOG_OPTIONS, OPTIONAL_RULES, readLogOptions, shared } from '../options.js';
import { Output, outputOptions } from '../output.js';
import { withProgress } from '../progress.js';
import { complain } from '../terminal.js';

export const urlsCommand: Command = {
  name: 'urls',
  synopsis: 'LOG... [options]',
  summary: 'List every URL that crawlers requested',
  description:
    'Gives one exact row for each URL and crawler: requests, statuses, bytes, response time, first and last crawl, ' +
    'and whether robots.txt allows it. Text shows the first rows, and CSV and JSON have all. ' +
    'Repeat a filter for more values.',
  options: {
    crawler: 'Only this crawler, such as Googlebot',
    kind: 'Only crawlers of this kind, such as search, ai or seo',
    status: 'Only this status, such as 404, or this class, such as 5xx',
    path: 'Only URLs whose path begins with this',
    device: 'smartphone or desktop: only the requests whose user-agent names a phone, or only the others',
    by: `What a row stands for: ${eitherOf(GROUPINGS)}. By default url`,
    depth: 'With --by folder: how many folders deep. By default 1',
    sitemap: 'A list of pages: a sitemap, a feed or a CSV export, as a file or URL. Repeat it for more',
    pages: `With --sitemap: only the pages that are ${eitherOf(PAGE_CHOICES)}`,
    ...shared('compare'),
    ...outputOptions(URL_FORMATS),
    ...OPTIONAL_RULES,
    ...shared('ip-ranges', 'verify-dns', 'dns-server'),
    ...LOG_OPTIONS,
  },
  examples: {
    'Everything, for a spreadsheet': 'crawlwatch urls access.log --robots robots.txt --output urls.csv',
    'What failed for search engines?': 'crawlwatch urls access.log --kind search --status 5xx',
    'Where did Googlebot go?': 'crawlwatch urls access.log --crawler Googlebot --by folder --depth 2',
  },
  exitStatuses: '0 if the table was made, 2 if it could not be, or only in part.',

  async run(args) {
    const options = { ...readLogOptions(args), ...readQuery(args) };
    const output = new Output(args, URL_FORMATS);

    const { iterateUrls } = await import('../../jobs/urls.js');
    const report = await withProgress(options, iterateUrls);
    await output.write(report, { problems: report.problems });
    // CSV has no place for what would make its figures mislead.
    if (output.isOnly(URL_FORMATS.csv)) report.warnings.forEach(complain);
    return exitStatus(report);
  },
};

function readQuery(args: Arguments): UrlQuery {
  const values = (name: string): string[] =>
    args.list(name).flatMap((list) => list.split(',').map((each) => each.trim()));
  return {
    names: values('crawler'),
    kinds: values('kind').map((kind) => kind.toLowerCase()) as UrlQuery['kinds'],
    statuses: values('status'),
    paths: args.list('path'),
    device: args.choice('device', DEVICES),
    pages: args.choice('pages', PAGE_CHOICES),
    by: args.choice('by', GROUPINGS),
    depth: args.integer('depth', 1, DEEPEST),
  };
}
