// The first format kept a whole crawl in Redis. This moves one into the journal, once.
import { hash } from 'node:crypto';
import { withIdentity } from '../journal/format.ts';
import type { Journal } from '../journal/journal.ts';
import type { Counts } from '../request.ts';
import { lastRun } from '../run.ts';
import type { Connection } from './connection.ts';

/**
 * - `seen`: a key's digest → its least depth; `links`: a digest → "depth" and a line "digest bare depth host JSON" for each link
 * - `queue`: a sorted set of lines "host due id digest failures deaths JSON"; `held`: a task → a digit and such a line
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
const PAGE = 200;

/** `namings` are what the crawl may have been known by. A journal that has a run of its own to resume keeps it. */
export async function importFirstFormat(connection: Connection, namings: unknown[], journal: Journal): Promise<void> {
  const { redis } = connection;
  for (const naming of namings) {
    const prefix = `tagsift:{${hash('sha256', JSON.stringify([1, naming])).slice(0, 16)}}`;
    if ((await connection.reply(redis.exists(`${prefix}:notes`, `${prefix}:notes:moving`))) === 0) continue;
    if ((lastRun(journal)?.stage ?? 'finished') === 'finished') {
      await connection.reply(redis.eval(SET_ASIDE, KEYS.length, ...KEYS.map((key) => `${prefix}:${key}`)));
      await connection.reply(copy(connection, (key) => `${prefix}:${key}:moving`, journal));
    }
    await connection.reply(redis.unlink(KEYS.map((key) => `${prefix}:${key}:moving`)));
    await connection.reply(
      new connection.bullmq.Queue('shifts', { connection: redis, prefix }).obliterate({ force: true }),
    );
  }
}

async function copy({ redis }: Connection, keyOf: (name: string) => string, journal: Journal): Promise<void> {
  /** A scan may give a member twice. */
  async function eachPair(
    name: string,
    write: (field: string, value: string, parts: Parameters<Parameters<Journal['change']>[0]>) => void,
  ) {
    const pages =
      name === 'queue'
        ? redis.zscanStream(keyOf(name), { count: PAGE })
        : redis.hscanStream(keyOf(name), { count: PAGE });
    for await (const pairs of pages) {
      journal.change((...parts) => {
        for (let index = 0; index < pairs.length; index += 2) write(pairs[index], pairs[index + 1], parts);
      });
    }
  }
  const requestOf = (line: string, database: Parameters<Parameters<Journal['change']>[0]>[0]) => {
    const [, digest, json] = LINE.exec(line) as RegExpExecArray;
    const { id, depth } = database.get('SELECT id, depth FROM seen WHERE key = ?', [digest]) as {
      id: number;
      depth: number;
    };
    return { id, request: { ...JSON.parse(json), depth } };
  };
  const enqueue = (line: string, [database, , frontier, hosts]: Parameters<Parameters<Journal['change']>[0]>) => {
    const { id, request } = requestOf(line, database);
    if (!database.get('SELECT 1 FROM queue WHERE id = ?', [id])) hosts.schedule(frontier.enqueue(id, request));
  };

  journal.clear();
  await eachPair('seen', (digest, depth, [database, totals]) =>
    database.run('INSERT OR IGNORE INTO seen VALUES (?, ?, ?)', [digest, ++totals.lastId, Number(depth)]),
  );
  await eachPair('queue', (line, _, parts) => enqueue(line, parts));
  await eachPair('held', (_, line, parts) => enqueue(line.slice(1), parts));
  await eachPair('links', (digest, text, [database]) => {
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
  for (let rows = await redis.xrange(keyOf('results'), '-', '+', 'COUNT', PAGE); rows.length > 0; ) {
    for (const [id, [outcome, json]] of rows) {
      journal.change((database) =>
        database.run('INSERT INTO results VALUES (?, ?, ?, NULL, NULL)', [Number(id.slice(2)), outcome, json]),
      );
    }
    rows = await redis.xrange(
      keyOf('results'),
      `0-${Number(rows[rows.length - 1][0].slice(2)) + 1}`,
      '+',
      'COUNT',
      PAGE,
    );
  }
  for (let index = await redis.llen(keyOf('failed')); index-- > 0; ) {
    const [position, line] = (await redis.eval(FAILED_LINE, 1, keyOf('failed'), index)) as [number, string];
    journal.change((database) => {
      const { id, request } = requestOf(line, database);
      database.run('UPDATE results SET id = ?, entry = ? WHERE position = ?', [id, JSON.stringify(request), position]);
    });
  }
  const counts = await redis.hgetall(keyOf('counts'));
  journal.change((_, totals) => {
    for (const name of Object.keys(journal.counts()) as (keyof Counts)[]) totals[name] = Number(counts[name] ?? 0);
    totals.hasDigests = true;
  });
  // The run's own note comes last: until it is there, an import that was cut off is begun again.
  await eachPair('notes', (key, value) => key !== 'run' && journal.setNote(withIdentity(key), JSON.parse(value)));
  journal.setNote('run', JSON.parse((await redis.hget(keyOf('notes'), 'run')) ?? 'null'));
  journal.flush();
}
