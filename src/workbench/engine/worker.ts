import { loadPlugin } from '../../plugins/index.ts';
import { serve } from '../../threads/serve.ts';
import { advise } from './advice.ts';
import { addTried } from './clicks/add-tried-selector.ts';
import { changeField } from './clicks/change-field.ts';
import { click } from './clicks/click.ts';
import { nextDetail } from './clicks/details.ts';
import { findOrigin, origin } from './origin.ts';
import { preview, records } from './preview.ts';
import { query } from './query.ts';
import { mendPrice, tallyPrices } from './sale-prices.ts';
import { setStart, unreached } from './start.ts';
import type { CallName, Task, WorkerCalls } from './tasks.ts';
import { repair, snapshot } from './upkeep.ts';
import { view } from './view.ts';
import { Workspace } from './workspace.ts';

type Handlers = {
  [Name in CallName]: (
    request: Parameters<WorkerCalls[Name]>[0],
    workspace: Workspace,
  ) => ReturnType<WorkerCalls[Name]> | Promise<ReturnType<WorkerCalls[Name]>>;
};

const HANDLERS: Handlers = {
  view,
  preview,
  advise,
  origin,
  findOrigin,
  records,
  query,
  click,
  changeField,
  addTried,
  nextDetail,
  unreached,
  setStart,
  snapshot,
  repair,
  tallyPrices,
  mendPrice,
};

export default serve(async (pluginFiles: string[]) => {
  const workspace = new Workspace(await Promise.all(pluginFiles.map(loadPlugin)));
  return ({ call, pages }: Task): unknown => {
    workspace.update(pages);
    return HANDLERS[call.name](call.request as never, workspace);
  };
});
