// The text formats whose fields never move. To add one, add its templates here.
import { Field } from '../matcher/protocol.js';
import { sampleLines, type Candidate } from './sample.js';
import { compileOnce } from './template.js';

interface TextFormat {
  name: string;
  /** Tried in turn on each line, so the longest comes first. */
  templates: string[];
  /** What the first field of a line must look like, where the templates alone would fit too much. */
  start: RegExp;
}

const ELB =
  '$word $remote_addr $word $word $request_time $word $status $word $word $bytes_sent "$request" "$http_user_agent"';
const S3 = '$word $word [$start_time] $remote_addr $word $platform_request_id $word $word';
const S3_REQUEST = `${S3} "$request" $status $word $bytes_sent $word $duration_ms $word "$http_referer" "$http_user_agent"`;
const ENVOY = '[$start_time] "$request" $status $word';
const ENVOY_REST = '$word $bytes_sent $duration_ms $word';
const ENVOY_HEADERS = '"$http_user_agent" "$id" "$host"';
const PROXY_MANAGER =
  '- $request_method $word $host "$request_uri" [Client $remote_addr] [Length $body_bytes_sent] [Gzip $word]';

export const TEXT_FORMATS: readonly TextFormat[] = [
  {
    name: 'alb',
    start: /^(?:https?|h2|grpcs|wss?) \d{4}-/,
    templates: [
      `$word $word ${ELB} $word $word $word "$trace" "$domain" "$certificate" $word $start_time "`,
      `$word $end_time ${ELB}`,
    ],
  },
  { name: 'elb', start: /^\d{4}-\S+Z /, templates: [`$start_time ${ELB}`] },
  {
    name: 's3',
    start: /^\w+ [a-z\d][\w.-]+ \[/,
    templates: [`${S3_REQUEST} $word $word $word $word $word $host`, S3_REQUEST, `${S3} - $status `],
  },
  {
    name: 'envoy',
    start: /^\[\d{4}-/,
    templates: [
      // Istio's, which has the peer. Envoy's own has only the header, which by default is as the client sent it.
      `${ENVOY} $word $word "$failure" ${ENVOY_REST} "$http_x_forwarded_for" ${ENVOY_HEADERS} "$upstream" $word $word $word $remote_addr`,
      `${ENVOY} ${ENVOY_REST} "$http_x_forwarded_for" ${ENVOY_HEADERS}`,
    ],
  },
  {
    name: 'nginx-proxy-manager',
    start: /^\[\d\d\//,
    templates: [
      `[$time_local] $word $upstream_status $status ${PROXY_MANAGER} [Sent-to $server] "$http_user_agent"`,
      `[$time_local] $status ${PROXY_MANAGER} "$http_user_agent"`,
      // With a second upstream tried, its status is a list.
      `[$time_local] $statuses ${PROXY_MANAGER} [Sent-to $server] "$http_user_agent"`,
    ].flatMap((template) => [`${template} "$http_referer"`, template]),
  },
];

export function findTextFormats(lines: readonly string[]): Candidate[] {
  return TEXT_FORMATS.flatMap((format) => {
    const likely = lines.filter((line) => format.start.test(line));
    const layouts = likely.length === 0 ? [] : format.templates.map(compileOnce);
    const samples = sampleLines(layouts, likely);
    const hasRequests = samples.some((sample) => sample[Field.Agent] !== undefined);
    return hasRequests ? [{ name: format.name, layouts, samples }] : [];
  });
}
