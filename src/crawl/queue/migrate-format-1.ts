// The first format kept a whole crawl in Redis. This moves one into the journal, once.
import { hash } from 'node:crypto';
import type { JobParts } from '../job.ts';
import { withIdentity } from '../journal/format.ts';
import type { Journal, JournalParts } from '../journal/journal.ts';
import type { Counts } from '../request.ts';
import { lastRun } from '../run.ts';
import type { Connection } from './connection.ts';

/**
 * - `seen`: a key's digest → its least depth; `links`: a digest → "depth" and a line "digest bare depth host JSON" for each link
 * - `queue`: a sorted set of lines "host due id digest failures deaths JSON"; `held`: a task → a digit and such a line
 * - `hosts`: a name → MessagePack, in which `reserved` is at most a delay after its last request, by Redis's clock
 * - `results`: a stream of outcome → JSON; `failed`: a list of [position, records, incomplete, line] in MessagePack
 */
const KEYS = [
  'seen',
  'links',
  'queue',
  'held',
  'results',
  'failed',
  'counts',
  'sites',
  'notes',
  'hosts',
  'due',
  'shifts',
  'session',
];
const LINE = /^\S+ \d+ \d+ (\S+) \d+ \d+ (.*)$/s;
/** In one step, so that workers that are still running change nothing more. */
const SET_ASIDE = `for _, key in ipairs(KEYS) do
  if redis.call('EXISTS', key) == 1 then redis.call('RENAME', key, key .. ':moving') end end`;
const FAILED_LINE = `local failure = cmsgpack.unpack(redis.call('LINDEX', KEYS[1], ARGV[1])) return { failure[1], failure[4] }`;
const LAST_REQUEST = `local last = 0
  for _, host in ipairs(ARGV) do last = math.max(last, cmsgpack.unpack(host).reserved) end return last`;
const PAGE = 200;

type Parts = Pick<JobParts<unknown>, 'journal' | 'rules' | 'seeds' | 'warn'>;

/**
 * `namings` are what the crawl may have been known by. Unless the journal `isOnDisk`, Redis keeps the crawl until it
 * is finished, and the function that this gives is to be called at the end.
 */
export async function importFirstFormat(connection: Connection, namings: unknown[], parts: Parts, isOnDisk: boolean) {
  const { redis } = connection;
  const { journal, warn } = parts;
  for (const naming of namings) {
    const prefix = `tagsift:{${hash('sha256', JSON.stringify([1, naming])).slice(0, 16)}}`;
    const keyOf = (name: string) => `${prefix}:${name}:moving`;
    if ((await connection.reply(redis.exists(`${prefix}:notes`, keyOf('notes')))) === 0) continue;
    const remove = async () => {
      const shifts = new connection.bullmq.Queue('shifts', { connection: redis, prefix });
      await connection.reply(shifts.obliterate({ force: true }));
      await connection.reply(redis.unlink(KEYS.map(keyOf)));
    };
    await connection.reply(redis.eval(SET_ASIDE, KEYS.length, ...KEYS.map((key) => `${prefix}:${key}`)));
    const idleTime = await connection.reply(idleTimeOf(connection, keyOf('hosts')));
    if (isSuperseded(parts, idleTime)) {
      warn('the run in the state folder takes the place of one that version 0.1.0 left in Redis, which is removed');
    } else await connection.reply(copy(connection, keyOf, journal, idleTime));
    if (!isOnDisk)
      return async () => (lastRun(journal)?.stage === 'finished' && connection.isUp ? remove() : undefined);
    await remove();
  }
  return undefined;
}

/** By a later run of the same crawl, or by an unfinished one that would not give way to this crawl either. */
function isSuperseded({ journal, rules, seeds }: Parts, idleTime: number): boolean {
  const own = lastRun(journal);
  if (!own) return false;
  const isSame = own.rules === rules && (own.seeds === seeds.digest || seeds.count === 0);
  return own.stage === 'finished' ? isSame && journal.idleTime < idleTime : isSame || own.rules !== rules;
}

async function idleTimeOf({ redis }: Connection, hosts: string): Promise<number> {
  let last = 0;
  for await (const pairs of redis.hscanBufferStream(hosts, { count: PAGE })) {
    const values = (pairs as Buffer[]).filter((_, index) => index % 2 === 1);
    last = Math.max(last, (await redis.eval(LAST_REQUEST, 0, ...values)) as number);
  }
  const [seconds] = await redis.time();
  return last > 0 ? Math.max(seconds * 1000 - last, 0) : 0;
}

async function copy({ redis }: Connection, keyOf: (name: string) => string, journal: Journal, idleTime: number) {
  /** A scan may give a member twice. */
  async function eachPair(name: string, write: (field: string, value: string, parts: JournalParts) => void) {
    const pages =
      name === 'queue'
        ? redis.zscanStream(keyOf(name), { count: PAGE })
        : redis.hscanStream(keyOf(name), { count: PAGE });
    for await (const pairs of pages) {
      journal.change((parts) => {
        for (let index = 0; index < pairs.length; index += 2) write(pairs[index], pairs[index + 1], parts);
      });
    }
  }
  const requestOf = (line: string, database: JournalParts['database']) => {
    const [, digest, json] = LINE.exec(line) as RegExpExecArray;
    const { id, depth } = database.get('SELECT id, depth FROM seen WHERE key = ?', [digest]) as {
      id: number;
      depth: number;
    };
    return { id, request: { ...JSON.parse(json), depth } };
  };
  const enqueue = (line: string, { database, frontier, hosts }: JournalParts) => {
    const { id, request } = requestOf(line, database);
    if (!database.get('SELECT 1 FROM queue WHERE id = ?', [id])) hosts.schedule(frontier.enqueue(id, request));
  };

  journal.clear();
  await eachPair('seen', (digest, depth, { database, totals }) =>
    database.run('INSERT OR IGNORE INTO seen VALUES (?, ?, ?)', [digest, ++totals.lastId, Number(depth)]),
  );
  await eachPair('queue', (line, _, parts) => enqueue(line, parts));
  await eachPair('held', (_, line, parts) => enqueue(line.slice(1), parts));
  await eachPair('links', (digest, text, { database }) => {
    const links = Array.from(text.matchAll(/\S+ \S+ (\d+) \S+ (\{.*)/g), ([, depth, json]) => ({
      ...JSON.parse(json),
      depth: Number(depth),
    }));
    database.run('INSERT OR IGNORE INTO links SELECT id, ?, ? FROM seen WHERE key = ?', [
      Number.parseInt(text, 10),
      JSON.stringify(links),
      digest,
    ]);
  });
  for await (const sites of redis.sscanStream(keyOf('sites'), { count: PAGE })) journal.addSites(sites);
  for (let next = 0; ; ) {
    const rows = await redis.xrange(keyOf('results'), `0-${next}`, '+', 'COUNT', PAGE);
    if (rows.length === 0) break;
    for (const [id, [outcome, json]] of rows) {
      const position = Number(id.slice(2));
      journal.change(({ database }) =>
        database.run('INSERT INTO results VALUES (?, ?, ?, NULL, NULL)', [position, outcome, json]),
      );
      next = position + 1;
    }
  }
  for (let index = await redis.llen(keyOf('failed')); index-- > 0; ) {
    const [position, line] = (await redis.eval(FAILED_LINE, 1, keyOf('failed'), index)) as [number, string];
    journal.change(({ database }) => {
      const { id, request } = requestOf(line, database);
      database.run('UPDATE results SET id = ?, entry = ? WHERE position = ?', [id, JSON.stringify(request), position]);
    });
  }
  const counts = await redis.hgetall(keyOf('counts'));
  journal.change(({ totals }) => {
    for (const name of Object.keys(journal.counts()) as (keyof Counts)[]) totals[name] = Number(counts[name] ?? 0);
    totals.hasDigests = true;
    totals.lastActive = Date.now() - idleTime;
  });
  // The run's own note comes last: until it is there, an import that was cut off is begun again.
  await eachPair('notes', (key, value) => key !== 'run' && journal.setNote(withIdentity(key), JSON.parse(value)));
  journal.setNote('run', JSON.parse((await redis.hget(keyOf('notes'), 'run')) ?? 'null'));
  journal.flush();
}
