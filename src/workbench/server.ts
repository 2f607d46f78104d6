import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { UsageError } from '../base/errors.ts';
import { checkOptions } from '../base/option-groups.ts';
import { describeError, errorCode } from '../base/system-error.ts';
import { CLIENT_OPTIONS } from '../net/options.ts';
import { createApp } from './app.ts';
import { createKeys } from './guard.ts';
import type { Workbench, WorkbenchOptions } from './index.ts';
import { WORKBENCH_OPTIONS } from './index.ts';
import { Session } from './session/session.ts';

const HOST = '127.0.0.1';

export async function listen(given: WorkbenchOptions): Promise<Workbench> {
  checkOptions(given, { ...CLIENT_OPTIONS, ...WORKBENCH_OPTIONS });
  const { reword = (message) => message, ...options } = given;
  const wanted = options.port ?? 0;
  const session = await Session.start(options);
  const server = createServer();
  try {
    await once(server.listen(wanted, HOST), 'listening');
  } catch (cause) {
    await session.close();
    const reason = errorCode(cause) === 'EADDRINUSE' ? 'it is in use; choose another' : describeError(cause);
    throw new UsageError(`cannot listen on port ${wanted}: ${reason}`, { cause });
  }
  const { port } = server.address() as AddressInfo;
  const keys = createKeys();
  server.on(
    'request',
    getRequestListener(createApp(session, keys, port, reword).fetch, { overrideGlobalObjects: false }),
  );
  return {
    url: `http://${HOST}:${port}/?token=${keys.token}`,
    async close() {
      server.close();
      server.closeAllConnections();
      await session.close();
    },
  };
}
