import { counted, type QueryResult } from '../../protocol.ts';
import { Button, Icon } from '../controls.tsx';
import { addTried } from '../state/editing.ts';
import * as state from '../state/store.ts';

function summary({ language, problem, value, nodes }: QueryResult): string {
  return problem || value !== undefined ? language : `${language} · ${counted(nodes.length, 'match', 'matches')}`;
}

export function QueryBox() {
  const found = state.found.value;
  const page = state.pageId.value;
  const view = state.view.value;
  const isJson = view && 'isTree' in view && view.isTree && !view.source.trimStart().startsWith('<');
  const use = () => page !== undefined && addTried(page, state.selector.value.trim());
  return (
    <search class="query">
      {found?.problem && (
        <p class="failure">
          {state.sentence(found.problem.message)}
          {found.problem.hint && `; ${found.problem.hint}`}
        </p>
      )}
      {found?.value !== undefined && <p class="value">= {found.value}</p>}
      {page !== undefined && found && found.samples.length > 0 && (
        <ol aria-label="Matches">
          {found.samples.map((sample, index) => (
            <li key={index}>
              <button
                type="button"
                onClick={() => {
                  state.spotlight.value = { ...sample, page };
                }}
              >
                <span>{index + 1}</span> {sample.text}
              </button>
            </li>
          ))}
        </ol>
      )}
      <div class="bar">
        <Icon name="search" />
        <input
          aria-label="Try a selector"
          aria-invalid={found?.problem !== undefined}
          placeholder={isJson ? 'Try JSONPath, such as $.items[*].name' : 'Try CSS or XPath, such as h2 a or //h1'}
          autocomplete="off"
          spellcheck={false}
          value={state.selector.value}
          onInput={({ currentTarget }) => {
            state.selector.value = currentTarget.value;
          }}
        />
        <span class="note" aria-live="polite">
          {found && summary(found)}
        </span>
        {found && !found.problem && <Button onClick={use}>Add as a field</Button>}
      </div>
    </search>
  );
}
