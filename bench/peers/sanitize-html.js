import sanitizeHtml from 'sanitize-html';

const { allowedTags, allowedAttributes } = sanitizeHtml.defaults;
/** Close to what `clean` keeps. */
const OPTIONS = {
  allowedTags: [...allowedTags, 'img'],
  allowedAttributes: { ...allowedAttributes, '*': ['class', 'colspan', 'id', 'rel', 'rowspan', 'title'] },
};

export function clean(html) {
  return sanitizeHtml(html, OPTIONS);
}
