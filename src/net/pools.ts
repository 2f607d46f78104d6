import { Dispatcher } from 'undici';
import type { ProxyServer } from './proxies.ts';

/** Well above the hosts that a crawl is busy with at once. */
const KEPT_ORIGINS = 128;
/** Of one WebSocket message, as in undici's own dispatchers. */
const MOST_FRAGMENTS = 131_072;

/** A pool for each route used lately. undici's `Agent` keeps all until they time out: thousands, in a wide crawl. */
export class Pools {
  /** The one used longest ago comes first. */
  private readonly pools = new Map<string, Dispatcher>();
  private readonly open: (origin: string, proxy?: ProxyServer) => Dispatcher;

  constructor(open: Pools['open']) {
    this.open = open;
  }

  to(origin: string, proxy?: ProxyServer): Dispatcher {
    const route = proxy ? `${origin} ${proxy.url} ${proxy.login?.user}:${proxy.login?.password}` : origin;
    const pool = this.pools.get(route) ?? this.open(origin, proxy);
    this.pools.delete(route);
    if (this.pools.set(route, pool).size > KEPT_ORIGINS) {
      const [[name, oldest]] = this.pools;
      this.pools.delete(name);
      // Its requests under way are finished first.
      oldest.close(() => {});
    }
    return pool;
  }
}

/** undici takes a WebSocket's limits from its dispatcher, and has none for one that is not its own. */
export function forWebSocket(pool: Dispatcher, maxMessageBytes: number, signal: AbortSignal): Dispatcher {
  const cutting = pool.compose((dispatch) => (options, handler) => dispatch(options, cutAtAbort(handler, signal)));
  return Object.assign(new Dispatcher(), {
    dispatch: cutting.dispatch.bind(cutting),
    webSocketOptions: { maxPayloadSize: maxMessageBytes, maxFragments: MOST_FRAGMENTS },
  });
}

/** undici waits for ever for a server to answer a WebSocket's close, which would hold the connection and the process. */
function cutAtAbort(handler: Dispatcher.DispatchHandler, signal: AbortSignal): Dispatcher.DispatchHandler {
  return {
    onRequestStart: (...given) => handler.onRequestStart?.(...given),
    onResponseStart: (...given) => handler.onResponseStart?.(...given),
    onResponseData: (...given) => handler.onResponseData?.(...given),
    onResponseEnd: (...given) => handler.onResponseEnd?.(...given),
    onResponseError: (...given) => handler.onResponseError?.(...given),
    onRequestUpgrade(controller, status, headers, socket) {
      signal.addEventListener('abort', () => socket.destroy());
      handler.onRequestUpgrade?.(controller, status, headers, socket);
    },
  };
}
