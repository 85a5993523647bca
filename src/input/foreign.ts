// Files that hold log lines, or seem to, and must not be read as logs: some archives, panels' other logs, and our own reports.
import { UserError } from '../base/errors.js';
import { fileName } from '../base/names.js';
import { findArchiveKind } from './archives/member.js';

/** In a folder, such a file is passed over. */
export class ForeignFile extends UserError {}

/** The patterns see bytes read as Latin-1. */
const UNREAD_KINDS: readonly [RegExp, string][] = [
  [/^7z\xBC\xAF'\x1C/, 'it is a 7z archive. Unpack it, and give what it holds.'],
  [/^Rar!\x1A\x07/, 'it is a RAR archive. Unpack it, and give what it holds.'],
  [/^\x04"M\x18/, 'it is compressed with LZ4. Decompress it with lz4 -d.'],
  [/^(?:\xFF\xFE\0\0[^\0]\0\0\0|\0\0\xFE\xFF)/, 'it is UTF-32 text. Save it as UTF-8.'],
];
/** A report is known by the frame that its format gives it, whatever it says. */
const REPORT_FRAMES = [
  /^<!doctype html>\s*<html.*<meta name="generator" content="crawlwatch">/,
  /^\{\s*(?:"complete": ?(?:true|false),\s*"problems"|"evidenceFor"):/,
  /^(?:# crawlwatch (?:report\n|block list )|# HELP crawlwatch_|(?:# )?Record of requests by )/,
  /^(?:name,site,identity,verdict,|time,site,crawler,identity,|(?:url|parameter|status|day),crawler,site,identity,)/,
  /^\{"time":"[^"]+","site":(?:null|"[^"]*"),"crawler":".*","identity":"(?:verified|impostor|unchecked)"/,
  // Text opens with a line of prose. It has ruled headings as wide as the page, or ends as a digest does.
  /^[^\n"[{\t]{1,120}\n[^]*?\n(?:(?=.{80,120}\n)-- \S.* -+\n|No new lines\.\n|Read [\d,]+ new lines?\b)/,
];
/** What cPanel, Plesk and ServerPilot keep beside a site's access logs. Their lines have times, addresses and paths too. */
const PANEL_FILES: readonly [RegExp, string][] = [
  [/^xferlog|-ftp_log\b/, 'it is named as a log of FTP transfers'],
  [/-(?:bytes|imapbytes|popbytes|smtpbytes)_log\b/, "it is named as cPanel's count of bytes"],
  [/_php\d\.\d+\.(?:access|slow)\.log/, "it is named as ServerPilot's log of PHP, which records no user-agents"],
];
export const SIGNATURE_SIZE = 32 << 10;
/** How a partial result opens. */
export const PART_START = 'crawlwatch part ';

export function isPart(head: Buffer): boolean {
  return head.toString('latin1', 0, PART_START.length) === PART_START;
}

export function isReport(head: Buffer): boolean {
  const start = head.toString('utf8', 0, SIGNATURE_SIZE).trimStart();
  return REPORT_FRAMES.some((pattern) => pattern.test(start));
}

/** What the file is and what to do about it, or null if it may be a log. */
export function describeForeignFile(head: Buffer): string | null {
  if (isReport(head)) return 'it is a report of crawlwatch. Check the path.';
  if (isPart(head)) return 'it is a partial result of crawlwatch. Give it to "crawlwatch report".';
  const archive = findArchiveKind(head);
  if (archive) return `it is a ${archive} archive, which is read only as a file of logs. Name that file, or unpack it.`;
  const start = head.toString('latin1', 0, SIGNATURE_SIZE);
  return UNREAD_KINDS.find(([pattern]) => pattern.test(start))?.[1] ?? null;
}

/** Why a file with this name is passed over in a folder, if it is. */
export function describePanelFile(path: string): string | undefined {
  return PANEL_FILES.find(([pattern]) => pattern.test(fileName(path)))?.[1];
}
