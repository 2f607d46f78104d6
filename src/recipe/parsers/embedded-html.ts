// The key `html`, for the markup that APIs and feeds hold as text.
import { parseFragment } from '../../dom/document.ts';
import type { FieldParser } from '../extension.ts';
import { TAKES } from '../take.ts';

const FORMS = ['text', 'lines', 'markdown'] as const;

export const html: FieldParser = {
  name: 'html',
  compile(argument, context) {
    const form = FORMS.find((one) => one === argument) ?? context.fail(`html must be one of ${FORMS.join(', ')}`);
    if (!context.follows) {
      context.fail('html reads the markup in what another rule finds', {
        hint: 'write path or css before it; for the markup of an element, write take: html',
      });
    }
    return {
      find(scope, page) {
        const found = typeof scope === 'number' ? { value: page.text(scope), node: scope } : scope;
        if (typeof found.value !== 'string') return [found];
        const fragment = parseFragment(found.value, { url: page.url });
        return [{ ...found, value: TAKES[form](fragment.tree, fragment.index, fragment) }];
      },
    };
  },
};
