import { existsSync } from 'node:fs';
import type { Suspicion } from '../run/verdict.ts';
import { ExitStatus, raiseStatus, warn } from './report.ts';

/** Says why a run looks incomplete. `files` pairs each name that the user gave with where its partial content is. */
export function reportVerdict(
  suspicions: readonly Suspicion[],
  { force }: { force?: boolean },
  files: [named: string | undefined, partial: string | null | undefined][],
): void {
  for (const { kind, message } of suspicions) {
    warn(message);
    if (!force) raiseStatus(kind === 'too-many-failures' ? ExitStatus.io : ExitStatus.problem);
  }
  if (suspicions.length === 0 || force) return;
  const fates = files.flatMap(([named, partial]) =>
    named && partial
      ? `${named} ${existsSync(named) ? 'is left as it was' : 'is not written'} and the partial output is in ${partial}`
      : [],
  );
  warn(
    `the run looks incomplete${fates.length > 0 ? `, so ${fates.join(', and ')}` : ''}; if it is right, add --force`,
  );
}
