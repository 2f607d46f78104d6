import { loadPlugin } from '../plugins/index.ts';
import { prepare } from '../recipe/load.ts';
import type { WorkerSetup } from './autoscaler.ts';
import type { Batch, BatchResult } from './extract-in-threads.ts';
import { packExtraction, recipeWork, workOnPage } from './extract-page.ts';
import { packError } from './messages.ts';
import { readyMadeWork } from './ready-made.ts';
import { serve } from './serve.ts';

export default serve(async ({ job, pluginFiles, settings }: WorkerSetup) => {
  const plugins = await Promise.all(pluginFiles.map(loadPlugin));
  const work =
    'extractor' in job
      ? await readyMadeWork(job)
      : recipeWork(await prepare(job.source, { syntax: job.syntax, plugins }));
  return (batch: Batch): BatchResult => {
    const start = performance.now();
    const outcomes = batch.map((task) => {
      try {
        const outcome = workOnPage(work, task, settings);
        if ('error' in outcome) throw outcome.error;
        return 'isArchive' in outcome ? outcome : packExtraction(outcome);
      } catch (error) {
        return { name: task.name, thrown: packError(error) };
      }
    });
    return { outcomes, milliseconds: performance.now() - start };
  };
});
