import truncateHtml from 'truncate-html';
import { TEASER_CHARS } from './common.js';

export function truncate(html) {
  return truncateHtml(html, TEASER_CHARS, { reserveLastWord: -1 });
}
