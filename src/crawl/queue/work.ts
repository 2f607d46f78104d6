import { randomUUID } from 'node:crypto';
import { EventEmitter, once, setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkArgument } from '../../base/arguments.ts';
import { TagsiftError } from '../../base/errors.ts';
import { addToGroup } from '../../base/groups.ts';
import { checkOptions } from '../../base/option-groups.ts';
import { checkedOptions } from '../../base/options.ts';
import { THREAD_OPTIONS } from '../../threads/options.ts';
import { Connection } from './connection.ts';
import { WORKER_OPTIONS, type WorkerOptions } from './index.ts';
import { type Call, type CoordinatorLine, keyPrefix, sessionChannel, sessionOf } from './protocol.ts';
import { WorkerSession } from './worker-session.ts';

const LOOK_MS = 100;
const ANSWER_MS = 5000;
/** Before another try at a crawl that failed here. */
const REST_MS = 30_000;
/** Between sweeps, beside those at the start and after each crawl. */
const SWEEP_MS = 600_000;

/** Looks for coordinators' channels, and serves each for as long as it is there. */
export async function runWorker(options: WorkerOptions): Promise<never> {
  checkArgument('queue', checkedOptions(options)?.queue, 'a string');
  checkOptions(options, { ...WORKER_OPTIONS, ...THREAD_OPTIONS });
  const { signal, onTrouble = (message) => process.emitWarning(message, 'CrawlWarning') } = options;
  const connection = await Connection.open(options.queue, onTrouble);
  const stop = new AbortController();
  const ended = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
  connection.closeSoonAfter(ended);
  const sessions = new Map<string, { session: WorkerSession; work: Promise<unknown> }>();
  const leaveAll = () => sessions.forEach(({ session }) => void session.leave());
  let nextSweep = 0;
  // Redis may come back without knowing who had which job.
  connection.onOutage(leaveAll);
  ended.addEventListener('abort', leaveAll);

  async function serve(channel: string, session: WorkerSession): Promise<void> {
    try {
      await session.serve();
    } catch (error) {
      if (ended.aborted || error === session.hasLeft.reason) return;
      if (!(error instanceof TagsiftError)) return stop.abort(error);
      onTrouble(`cannot work on crawl ${sessionOf(channel).name}: ${error.message}`);
      session.line.tell('warn', `the worker on ${hostname()} cannot work on this crawl: ${error.message}`);
      await sleep(REST_MS, undefined, { signal: ended }).catch(() => {});
    }
  }

  try {
    const lineTo = await listenForAnswers(connection);
    const anyCrawl = sessionChannel(connection.channelPrefix, { name: '*', id: '*' });
    for (;;) {
      ended.throwIfAborted();
      const channels = (await connection.reply(connection.redis.pubsub('CHANNELS', anyCrawl))) as string[];
      for (const [channel, { session }] of sessions) channels.includes(channel) ? session.confirm() : session.leave();
      for (const channel of channels.filter((one) => !sessions.has(one) && !ended.aborted)) {
        const session = new WorkerSession(connection, channel, lineTo, options);
        const work = serve(channel, session).then(() => {
          sessions.delete(channel);
          nextSweep = 0;
        });
        sessions.set(channel, { session, work });
      }
      if (performance.now() >= nextSweep) {
        nextSweep = performance.now() + SWEEP_MS;
        // What this one misses is left to the next.
        sweep(connection).catch(() => {});
      }
      await sleep(LOOK_MS);
    }
  } finally {
    stop.abort();
    await Promise.all(Array.from(sessions.values(), ({ work }) => work));
    connection.close();
  }
}

/** Subscribes to a channel of this worker's own, and gives the function that makes a line to a coordinator. */
async function listenForAnswers(connection: Connection) {
  const replyTo = `${connection.channelPrefix}worker:${randomUUID()}`;
  const answers = new EventEmitter();
  let lastId = 0;
  const subscriber = connection.subscriber().on('message', (_, text) => {
    const { id, value } = JSON.parse(text);
    answers.emit(`answer ${id}`, value);
  });
  await connection.reply(subscriber.subscribe(replyTo));
  return (channel: string, signal: AbortSignal): CoordinatorLine => {
    // Each question that waits for its answer listens to both.
    setMaxListeners(0, answers, signal);
    // With no coordinator listening the message is lost, as nobody would read it.
    const send = (call: Call) => void connection.redis.publish(channel, JSON.stringify(call)).catch(() => {});
    return {
      tell: (name, ...values) => send({ name, values }),
      ask(name, ...values) {
        const call = { name, values, replyTo, id: ++lastId };
        const repeating = setInterval(send, ANSWER_MS, call);
        send(call);
        return once(answers, `answer ${call.id}`, { signal })
          .then(
            ([value]) => value,
            () => Promise.reject(signal.reason),
          )
          .finally(() => clearInterval(repeating));
      },
    };
  };
}

/** In one step, as the crawl may be resumed at any moment. */
const REMOVE_UNLESS_COORDINATED = `if #redis.call('PUBSUB', 'CHANNELS', ARGV[1]) > 0 then return end
  for _, key in ipairs(KEYS) do redis.call('UNLINK', key) end`;

/** Removes what killed coordinators, and workers that outlived theirs, have left in Redis. */
async function sweep({ redis, channelPrefix }: Connection): Promise<void> {
  const keysOfCrawls = new Map<string, string[]>();
  for await (const keys of redis.scanStream({ match: `${keyPrefix('*')}:*`, count: 1000 })) {
    for (const key of keys as string[])
      addToGroup(keysOfCrawls, key.slice(key.indexOf('{') + 1, key.indexOf('}')), key);
  }
  for (const [name, keys] of keysOfCrawls) {
    // A lock tells the crawl's next coordinator that requests may still be under way. It runs out by itself.
    if (keys.some((key) => key.endsWith(':lock'))) continue;
    await redis.eval(REMOVE_UNLESS_COORDINATED, keys.length, ...keys, sessionChannel(channelPrefix, { name, id: '*' }));
  }
}
