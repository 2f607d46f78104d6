// What a login or a challenge in the place of a page means for a crawl.
import { type Barrier, isLoginUrl } from '../../extractors/barrier.ts';
import { hasCredentials } from '../../net/request-headers.ts';
import { BARRIERS } from '../../run/barriers.ts';
import type { RunSettings } from '../../run/options.ts';
import type { CrawlRequest } from '../request.ts';
import type { NoPage, Visit } from '../visitor.ts';
import { withStateKey } from './paging.ts';
import { isExpected } from './reader.ts';

export type BarrierOptions = Pick<RunSettings, 'allowBarriers'> & Parameters<typeof hasCredentials>[0];

export class Barriers {
  private readonly areAllowed: boolean;
  private readonly hasCredentials: boolean;
  private hasWarned = false;

  constructor(options: BarrierOptions) {
    this.areAllowed = options.allowBarriers === true;
    this.hasCredentials = hasCredentials(options);
  }

  missAt(request: CrawlRequest, barrier: Barrier['kind'] | undefined): NoPage | undefined {
    if (!barrier || this.areAllowed) return undefined;
    const reason = BARRIERS[barrier];
    if (barrier === 'challenge' || this.isWanted(request)) return { outcome: 'failed', reason, retryable: true };
    return { outcome: 'skipped', reason };
  }

  /** For a page that `missAt` has skipped. */
  skipped({ outcome, reason }: NoPage): Visit | undefined {
    if (outcome !== 'skipped' || reason !== BARRIERS.login || this.hasWarned) return undefined;
    this.hasWarned = true;
    return { warnings: ['this page needs a login; such pages are skipped'] };
  }

  /** As duplicates of one login page, all but the first of the pages behind it would be lost in silence. */
  redirectTarget(target: CrawlRequest): CrawlRequest {
    if (target.variant !== undefined || !this.isWanted(target) || !isLoginUrl(target.url)) return withStateKey(target);
    return { ...target, variant: `for ${target.redirect?.start} ${target.paging?.posted ?? ''}`.trimEnd() };
  }

  /** Any site links to pages for its members, which a visitor who follows every link cannot expect to see. */
  private isWanted(request: CrawlRequest): boolean {
    const isLoginLink = isLoginUrl(request.redirect?.start ?? request.url);
    return isExpected(request) || ((request.isPicked === true || this.hasCredentials) && !isLoginLink);
  }
}
