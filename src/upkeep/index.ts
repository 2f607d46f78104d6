export {
  type FieldSuggestion,
  type GeneratedSelector,
  nextLinkSelector,
  recordAround,
  type SelectorOptions,
  selectorFor,
  suggestField,
} from './selectors/index.ts';
