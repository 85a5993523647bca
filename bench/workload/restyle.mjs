#!/usr/bin/env node
// Writes the requests of a combined log to standard output, as another setup would have logged them.
//
//   restyle.mjs proxied|syslog|docker|inferred LOG
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';

const COMBINED = /^(\S+) - - (\[(\d+)\/Nov\/2026:(\S+) \+0000\]) (".*?") (\d+) (\d+) (".*?") (".*")$/;
const nanoseconds = (n) => String((n * 7919 * 104729) % 1e9).padStart(9, '0');

const STYLES = {
  // nginx's stock `main` format, behind four load balancers.
  proxied: ([line, address], n) => `10.0.0.${1 + (n % 4)}${line.slice(address.length)} "${address}"`,
  syslog: ([line, , , day, clock]) => `Nov ${String(Number(day)).padStart(2)} ${clock} web1 nginx: ${line}`,
  // Go's JSON encoder escapes `&`.
  docker: ([line, , , day, clock], n) =>
    JSON.stringify({
      log: `${line}\n`,
      stream: 'stdout',
      time: `2026-11-${day}T${clock}.${nanoseconds(n)}Z`,
    }).replaceAll('&', '\\u0026'),
  // The same fields in an order that no named format has.
  inferred: ([, address, time, , , request, status, bytes, referrer, agent]) =>
    `${time} ${address} ${status} ${request} ${bytes} ${agent} ${referrer}`,
};

const [style, log] = process.argv.slice(2);
const write = (text) => process.stdout.write(text) || once(process.stdout, 'drain');
let batch = '';
let count = 0;
for await (const line of createInterface({ input: createReadStream(log) })) {
  batch += `${STYLES[style](COMBINED.exec(line), count++)}\n`;
  if (batch.length < 1 << 16) continue;
  await write(batch);
  batch = '';
}
await write(batch);
