// The right answers for a workload. None of them comes from crawlwatch.
import { createReadStream, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { node, projectFile, run, shell } from '../commands.mjs';

const RECORDED = JSON.parse(readFileSync(projectFile('bench/workload/expected.json'), 'utf8'));
const computed = new Map();

/** Rows of `{ name, requests, disallowed, tooFast }`. For one that is not recorded, the plain way is the reference. */
export async function expectedCounts({ lines, agents, seed, log, robots, original, parts }) {
  if (original) return expectedCounts(original);
  if (parts) return addUp((await Promise.all(parts.map(expectedCounts))).flat());
  if (lines in RECORDED && !agents && !seed)
    return Object.entries(RECORDED[lines]).map(([name, counts]) => ({ name, ...counts }));
  if (!computed.has(log)) {
    // People's lines are left out, as the plain way would remember each of their user-agents.
    const script = 'log=$1; shift; LC_ALL=C grep -E "[Bb]ot|spider|agent" "$log" | "$@"';
    const { stdout } = run(shell(script, [log, ...node('bench/programs/plain-way.mjs', '/dev/stdin', robots)]));
    computed.set(log, JSON.parse(stdout).crawlers);
  }
  return computed.get(log);
}

function addUp(rows) {
  const sum = (name, key) => rows.reduce((total, row) => total + (row.name === name ? row[key] : 0), 0);
  const names = [...new Set(rows.map(({ name }) => name))];
  return names.map((name) => ({ name, requests: sum(name, 'requests'), disallowed: sum(name, 'disallowed') }));
}

/** How many of `pages` no crawler asked for in a combined log. */
export async function countUncrawled({ log }, pages) {
  const left = new Set(pages);
  for await (const line of createInterface({ input: createReadStream(log) })) {
    if (/bot|spider|externalagent/i.test(line.slice(line.lastIndexOf(' "')))) left.delete(line.split(' ', 7)[6]);
  }
  return left.size;
}

/** The number of distinct user-agents in a combined log. */
export async function countAgents({ log }) {
  const agents = new Set();
  for await (const line of createInterface({ input: createReadStream(log) })) {
    const agent = line.split('"')[5];
    // A copy, because a slice would keep its whole chunk of the file in memory.
    if (!agents.has(agent)) agents.add(structuredClone(agent));
  }
  return agents.size;
}
