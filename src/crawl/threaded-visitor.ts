import type { HttpResponse } from '../net/messages.ts';
import { type RenderOptions, wantsRendering } from '../net/render/options.ts';
import type { Recipe } from '../recipe/recipe.ts';
import { movable } from '../threads/messages.ts';
import { asManyAsFed, type ThreadOptions, Workforce } from '../threads/workforce.ts';
import { RecipeVisitor, type RecipeVisitorOptions } from './recipe-visitor.ts';
import type { Entry } from './store.ts';
import { dueBreak } from './stretch.ts';
import type { Miss, Visit, Visitor } from './visitor.ts';

export interface VisitTask extends Pick<HttpResponse, 'contentType'> {
  body: Uint8Array;
  entry: Pick<Entry, 'url' | 'depth' | 'data' | 'redirect'>;
}

export interface ThreadedVisitorOptions extends RecipeVisitorOptions, RenderOptions, ThreadOptions {
  /** Whether others may read a body after its visit. Otherwise it is moved to the worker, and left empty here. */
  isBodyShared?: boolean;
}

/** A `RecipeVisitor` that moves to worker threads once extraction is what holds the crawl back. */
export class ThreadedVisitor implements Visitor {
  readonly columns: readonly string[] | undefined;
  private readonly own: RecipeVisitor;
  /** A worker gives its `Visit` as JSON. */
  private readonly workforce: Workforce<VisitTask, string>;
  private readonly isBodyShared: boolean;
  private lastVisit: Promise<unknown> = Promise.resolve();

  constructor(recipe: Recipe<unknown>, options: ThreadedVisitorOptions) {
    const { follow, encoding, maxPageBytes, maxNodes, timeLimit, decodeEntities } = options;
    const isRendered = wantsRendering(options);
    // The renderer has applied the user's encoding, and gives UTF-8.
    const settings = {
      follow,
      isRendered,
      encoding: isRendered ? undefined : encoding,
      maxPageBytes,
      maxNodes,
      timeLimit,
      decodeEntities,
    };
    this.own = new RecipeVisitor(recipe, settings);
    this.columns = this.own.columns;
    this.workforce = new Workforce('#visit-worker', recipe, settings, options, asManyAsFed);
    this.isBodyShared = options.isBodyShared ?? false;
  }

  visit(response: HttpResponse, entry: Entry): Visit | Promise<Visit> {
    if (!this.workforce.isThreaded) {
      const pause = dueBreak();
      if (pause) return pause.then(() => this.visit(response, entry));
      return this.workforce.here(() => this.own.visit(response, entry));
    }
    const visit = this.visitInWorker(response, entry);
    // Visits end in the order that they began in, as on one thread.
    const inTurn = Promise.allSettled([this.lastVisit, visit]).then(() => visit);
    this.lastVisit = inTurn;
    return inTurn;
  }

  missed(entry: Entry, miss: Miss): Visit | undefined {
    return this.own.missed(entry, miss);
  }

  closingWarnings(wasFound: (finding: string) => Promise<boolean>): Promise<string[]> {
    return this.own.closingWarnings(wasFound);
  }

  close(): Promise<void> {
    return this.workforce.close();
  }

  private async visitInWorker({ body, contentType }: HttpResponse, { url, depth, data, redirect }: Entry) {
    const { arrays, memory } = movable([this.isBodyShared ? new Uint8Array(body) : body]);
    const pool = await this.workforce.pool();
    const task = { body: arrays[0], contentType, entry: { url, depth, data, redirect } };
    return JSON.parse(await pool.run(task, memory)) as Visit;
  }
}
