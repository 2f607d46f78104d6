import type { RepairReview } from '../../protocol.ts';
import { edit } from '../state/editing.ts';
import * as state from '../state/store.ts';
import { Modal } from './modal.tsx';

const percent = (share: number) => `${Math.round(share * 100)}%`;

export function Repair({ text, proposals, unsure }: RepairReview) {
  const apply = () =>
    edit(async () => ({
      text,
      message: 'The repair is in the editor, with the old selectors as fallbacks. Save to keep it.',
    }));
  const title = proposals.length > 0 ? 'Proposed repair' : unsure.length > 0 ? 'No sure repair' : 'Nothing to repair';
  return (
    <Modal title={title} action={proposals.length > 0 ? 'Apply' : undefined} onSubmit={apply}>
      {proposals.length + unsure.length === 0 && (
        <p>
          The recipe works on these pages as it did in the snapshot. Those with an address were fetched again just now.
        </p>
      )}
      {proposals.map(({ field, problem, selector, regex, score, lead, before, after }) => (
        <section key={field} class="proposal">
          <h3>
            {field} <code>{selector}</code>
          </h3>
          <p>
            {state.sentence(problem)}. Likeness {percent(score)}, {Math.round(lead * 100)} points ahead of the next
            best.
          </p>
          <dl>
            {regex !== null && (
              <>
                <dt>Regex</dt>
                <dd>
                  <code>{regex}</code>
                </dd>
              </>
            )}
            <dt>Before</dt>
            <dd>{before.join(' · ')}</dd>
            <dt>After</dt>
            <dd>{after.join(' · ')}</dd>
          </dl>
        </section>
      ))}
      {unsure.map(({ field, reason }) => (
        <section key={field} class="proposal">
          <h3>{field}</h3>
          <p>No proposal: {reason}. Remove it, and click it on the page anew.</p>
        </section>
      ))}
    </Modal>
  );
}
