import { Unreadable, type ValueType } from '../extension.ts';
import { url } from './url.ts';

/** The URL of a file. A crawl downloads it, and puts its path in the URL's place. */
export const file: ValueType = {
  ...url,
  name: 'file',
  read(raw, context) {
    const address = url.read(raw, context) as string;
    if (/^(?!https?:)[a-z][a-z\d+.-]*:/i.test(address)) throw new Unreadable('is not an http or https URL');
    return address;
  },
};
