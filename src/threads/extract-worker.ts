import type { Batch, BatchResult } from './extract-in-threads.ts';
import { extractPage, type PageSettings, packExtraction } from './extract-page.ts';
import { packError } from './messages.ts';
import { type PortableRecipe, recompile } from './portable-recipe.ts';
import { serve } from './serve.ts';

export default serve(async (setup: { recipe: PortableRecipe; settings: PageSettings }) => {
  const recipe = await recompile(setup.recipe);
  return (batch: Batch): BatchResult => {
    const start = performance.now();
    const outcomes = batch.map((task) => {
      try {
        const outcome = extractPage(recipe, task, setup.settings);
        if ('error' in outcome) throw outcome.error;
        return 'isArchive' in outcome ? outcome : packExtraction(outcome);
      } catch (error) {
        return { name: task.name, thrown: packError(error) };
      }
    });
    return { outcomes, milliseconds: performance.now() - start };
  };
});
