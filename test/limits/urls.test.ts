import { expect, test } from 'vitest';
import { logLine } from '../support/log-lines.js';
import { capped, MIB } from './capped.js';

const COUNT = 200_000;
const URL_LENGTH = 500;

/** URLs are kept outside the JavaScript heap, so a small heap would prove nothing. This measures the whole process. */
const PRINT_PEAK = "process.on('exit', () => console.error(process.resourceUsage().maxRSS * 1024));";

test('a summary needs no more memory for a crawler whose URLs all differ than for one that repeats a single URL', () => {
  const { run, path } = capped({ 'peak.cjs': PRINT_PEAK, map: 'https://shop.example/\n' });
  const env = { NODE_OPTIONS: `--require "${path('peak.cjs')}"` };
  const template = logLine('GPTBot', `/private/%0${URL_LENGTH}d`).trimEnd();
  function peakOf(number, ...options) {
    const feeder = `awk 'BEGIN { for (n = 0; n < ${COUNT}; n++) printf ARGV[1] "\\n", ${number} }' '${template}'`;
    const { stdout, stderr } = run(
      ['analyze', '-', '--robots', 'robots.txt', '--format', 'csv', ...options],
      feeder,
      env,
    );
    expect(stdout).toContain(`violator,${COUNT},${COUNT},`);
    return Number(stderr);
  }
  const allUrls = COUNT * URL_LENGTH;
  const repeated = peakOf('0');
  expect(repeated).toBeGreaterThan(10 * MIB);
  expect(peakOf('n') - repeated).toBeLessThan(allUrls / 3);
  // A sitemap needs every URL, which shows that the measure would notice them.
  expect(peakOf('n', '--sitemap', 'map') - repeated).toBeGreaterThan(allUrls / 2);
});
