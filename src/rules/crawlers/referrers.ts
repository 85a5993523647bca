// The services from which operators send visitors, as data/referrers.json declares them.
import { platform } from '../../base/platform.js';

interface Sender {
  /** As the catalogue spells it. */
  operator: string;
  /** Each also stands for its `www.` and `m.` forms. A first `*` is one label, and a last `*` is `com` or a country's domain. */
  hosts: string[];
  /** Android apps, which send `android-app://` and their name. */
  apps?: string[];
  /** The values of `utm_source` that the operator adds to links. Those that sites add to their own adverts are left out. */
  tags?: string[];
}

/** Browsers always send the scheme. */
const ORIGIN = /^(?:https?:\/\/(?:www\.|m\.)?([\w.-]+)(?::\d+)?|android-app:\/\/([\w.]+))(?:[/?]|$)/;
const COM_OR_COUNTRY = /\.(?:com|(?:com?\.)?[a-z]{2})$/;

let all: Sender[] | undefined;

/** A sender's number is its place in this list plus one, and 0 stands for none. */
export function senders(): readonly Sender[] {
  return (all ??= JSON.parse(platform.packageText('data/referrers.json')) as Sender[]);
}

export function senderOfReferrer(referrer: string): number {
  const [, host = '', app = ''] = ORIGIN.exec(referrer.toLowerCase()) ?? [];
  const forms = [host, host.replace(/^[^.]+/, '*'), host.replace(COM_OR_COUNTRY, '.*')];
  return (
    senders().findIndex(({ hosts, apps }) => apps?.includes(app) || forms.some((form) => hosts.includes(form))) + 1
  );
}

export function senderOfTag(tag: string): number {
  return senders().findIndex(({ tags }) => tags?.includes(tag.toLowerCase())) + 1;
}
