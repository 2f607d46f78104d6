import type { Batch, BatchResult } from './extract-in-threads.ts';
import {
  extractPage,
  type Outcome,
  type PageSettings,
  type PageTask,
  packExtraction,
  workOnPage,
} from './extract-page.ts';
import { packError } from './messages.ts';
import { type PortableRecipe, recompile } from './portable-recipe.ts';
import { type ReadyMade, readyMadeWork } from './ready-made.ts';
import { serve } from './serve.ts';

interface Setup {
  job: PortableRecipe | ReadyMade;
  settings: PageSettings;
}

async function extractorFor({ job, settings }: Setup): Promise<(task: PageTask) => Outcome> {
  if ('extractor' in job) {
    const work = await readyMadeWork(job, settings);
    return (task) => workOnPage(work, task, settings);
  }
  const recipe = await recompile(job);
  return (task) => extractPage(recipe, task, settings);
}

export default serve(async (setup: Setup) => {
  const extract = await extractorFor(setup);
  return (batch: Batch): BatchResult => {
    const start = performance.now();
    const outcomes = batch.map((task) => {
      try {
        const outcome = extract(task);
        if ('error' in outcome) throw outcome.error;
        return 'isArchive' in outcome ? outcome : packExtraction(outcome);
      } catch (error) {
        return { name: task.name, thrown: packError(error) };
      }
    });
    return { outcomes, milliseconds: performance.now() - start };
  };
});
