import { Dispatcher } from 'undici';

/** Well above the hosts that a crawl is busy with at once. */
const KEPT_ORIGINS = 128;
/** Of one WebSocket message, as in undici's own dispatchers. */
const MOST_FRAGMENTS = 131_072;

/** A pool for each origin used lately. undici's `Agent` keeps all until they time out: thousands, in a wide crawl. */
export class Pools extends Dispatcher {
  /** The one used longest ago comes first. */
  private readonly pools = new Map<string, Dispatcher>();
  private readonly open: (origin: string) => Dispatcher;

  constructor(open: (origin: string) => Dispatcher) {
    super();
    this.open = open;
  }

  override dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): boolean {
    const origin = String(options.origin);
    const pool = this.pools.get(origin) ?? this.open(origin);
    this.pools.delete(origin);
    if (this.pools.set(origin, pool).size > KEPT_ORIGINS) {
      const [[name, oldest]] = this.pools;
      this.pools.delete(name);
      // Its requests under way are finished first.
      oldest.close(() => {});
    }
    return pool.dispatch(options, handler);
  }

  /** undici takes a WebSocket's limits from its dispatcher, and has none for one that is not its own. */
  forWebSocket(maxMessageBytes: number, signal: AbortSignal): Dispatcher {
    const cutting = this.compose((dispatch) => (options, handler) => dispatch(options, cutAtAbort(handler, signal)));
    return Object.assign(new Dispatcher(), {
      dispatch: cutting.dispatch.bind(cutting),
      webSocketOptions: { maxPayloadSize: maxMessageBytes, maxFragments: MOST_FRAGMENTS },
    });
  }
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
