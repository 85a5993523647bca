// Where on a site the troubled requests went.
import { withoutQuery } from '../../rules/robots/url-parts.js';
import { busiest } from '../../tally/busiest.js';
import { withRoom } from '../../tally/columns.js';
import { TextTable } from '../../tally/texts.js';
import type { HealthItem, HealthProblem } from './result.js';

const MOST_LISTED = 10;
/** A problem lies in a folder that holds this share of its requests. */
const FOLDER_SHARE = 0.8;
const DEEPEST_FOLDER = 8;

/** Requests by text. There may be millions of URLs, so they are not kept as strings. */
export class TextCounts {
  readonly texts = new TextTable();
  requests = new Float64Array(0);

  /** `number` is the text's in `texts`. */
  add(number: number, requests: number): void {
    this.requests = withRoom(this.requests, number + 1);
    this.requests[number] += requests;
  }

  /** The busiest. `unknown` requests may belong to any text, so the list ends at the first rank that they could change. */
  top(unknown = 0): HealthItem[] {
    const items = busiest(this.texts, (number) => this.requests[number], MOST_LISTED + 1).map((number) => {
      return { text: this.texts.at(number), requests: this.requests[number] };
    });
    const open = items.findIndex(({ requests }, at) => requests - (items.at(at + 1)?.requests ?? 0) < unknown);
    return items.slice(0, open < 0 ? MOST_LISTED : Math.min(open, MOST_LISTED));
  }
}

export function findPlaces(
  urls: TextCounts,
  requests: number,
  withoutUrl: number,
): Pick<HealthProblem, 'folder' | 'folders' | 'urls'> {
  let folder: HealthItem | null = null;
  let folders = foldersInside('/', urls).top(withoutUrl);
  for (let depth = 0; depth < DEEPEST_FOLDER && folders[0]?.requests >= requests * FOLDER_SHARE; depth++) {
    folder = folders[0];
    folders = foldersInside(folder.text, urls).top(withoutUrl);
  }
  return { folder, folders, urls: urls.top(withoutUrl) };
}

function foldersInside(parent: string, { texts, requests }: TextCounts): TextCounts {
  const folders = new TextCounts();
  for (let number = 0; number < texts.length; number++) {
    const url = texts.at(number);
    const slash = url.startsWith(parent) ? withoutQuery(url).indexOf('/', parent.length) : -1;
    if (slash >= 0) folders.add(folders.texts.numberOf(url.slice(0, slash + 1)), requests[number]);
  }
  return folders;
}
