// --requests FILE: every offending request, beside the report.
import { extname } from 'node:path';
import type { ChargedRequest } from '../audit/offence-list.js';
import type { AuditResult } from '../audit/result.js';
import { eitherOf } from '../base/words.js';
import { isReport } from '../input/foreign.js';
import type { RequestsFormat } from '../report/requests.js';
import { UsageError } from './arguments.js';
import { Destination } from './destination.js';

const FORMATS: Partial<Record<string, RequestsFormat>> = { '.csv': 'csv', '.jsonl': 'jsonl', '.ndjson': 'jsonl' };

export class RequestsFile {
  readonly destination: Destination;
  private readonly format: RequestsFormat;

  constructor(file: string, inputs: readonly string[]) {
    const format = FORMATS[extname(file).toLowerCase()];
    if (!format)
      throw new UsageError(`--requests ${file}: give a file that ends in ${eitherOf(Object.keys(FORMATS))}.`);
    this.format = format;
    this.destination = new Destination(file, inputs, isReport, 'requests');
  }

  async write({ result, offences = [] }: { result: AuditResult; offences?: Iterable<ChargedRequest> }): Promise<void> {
    const { renderRequests } = await import('../report/requests.js');
    await this.destination.write(renderRequests(offences, result.robots, this.format));
  }
}
