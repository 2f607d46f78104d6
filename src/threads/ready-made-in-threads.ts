import { checkRenderable, type InputFailure, type Source } from '../input/index.ts';
import type { InputOptions } from '../input/options.ts';
import { runSettings } from '../run/run-recipe.ts';
import { Autoscaler } from './autoscaler.ts';
import { type Extraction, type PageSettings, type PageWork, workOnPage } from './extract-page.ts';
import type { ThreadOptions } from './options.ts';
import type { ReadyMade } from './ready-made.ts';
import { shareWork } from './share-work.ts';

/** As `extractSources`. `work` does the job on this thread. */
export async function* readyMadeInThreads(
  job: ReadyMade,
  work: PageWork,
  sources: readonly Source[],
  options: InputOptions & PageSettings & ThreadOptions,
): AsyncGenerator<Extraction | InputFailure> {
  checkRenderable(sources, options);
  const settings = { ...runSettings(options), url: options.url };
  yield* shareWork(sources, options, new Autoscaler(job, settings, options), (task) =>
    workOnPage(work, task, settings),
  );
}
