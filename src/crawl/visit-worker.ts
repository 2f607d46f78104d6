import { type PortableRecipe, recompile } from '../threads/portable-recipe.ts';
import { serve } from '../threads/serve.ts';
import { RecipeVisitor, type RecipeVisitorOptions } from './recipe-visitor.ts';
import type { VisitTask } from './threaded-visitor.ts';

export default serve(async ({ recipe, settings }: { recipe: PortableRecipe; settings: RecipeVisitorOptions }) => {
  const visitor = new RecipeVisitor(await recompile(recipe), settings);
  return (task: VisitTask) => JSON.stringify(visitor.visit(task, task.entry));
});
