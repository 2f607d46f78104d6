// A `revisit` record says that a URL gave the same body as an earlier record, and leaves the body out.
import { counted } from '../../base/counted.ts';
import { InputError } from '../../base/errors.ts';
import { addToGroup } from '../../base/groups.ts';
import { fieldReader } from '../header-fields.ts';
import { addressOf, type Capture } from './record.ts';

const recordId = fieldReader('warc-record-id');
const digest = fieldReader('warc-payload-digest');
const refersTo = fieldReader('warc-refers-to');
const refersToUri = fieldReader('warc-refers-to-target-uri');
const refersToDate = fieldReader('warc-refers-to-date');
const date = fieldReader('warc-date');

export type Revisit = Pick<Capture, 'header' | 'contentType'>;

/** The revisits of one archive that wait for the record with their body. */
export class Revisits {
  readonly waiting = new Set<Revisit>();
  /** Archivers name the original by its id, its digest, or its URL and date. */
  private readonly byOriginal = new Map<string, Revisit[]>();

  add({ header, contentType }: Capture): void {
    const revisit = { header, contentType };
    const uri = refersToUri(header)?.replace(/^<(.*)>$/, '$1') ?? addressOf(header);
    const when = refersToDate(header);
    const keys = [refersTo(header), digest(header), when && `${uri} ${when}`].filter((key) => key !== undefined);
    this.waiting.add(revisit);
    for (const key of keys.length > 0 ? keys : [String(uri)]) addToGroup(this.byOriginal, key, revisit);
  }

  /** The revisits that name this record. */
  of(header: string): Revisit[] {
    const uri = addressOf(header);
    return [recordId(header), digest(header), `${uri} ${date(header)}`, uri]
      .flatMap((key) => this.byOriginal.get(key ?? '') ?? [])
      .filter((revisit) => this.waiting.has(revisit));
  }

  /** Throws if any are left. */
  checkNoneLeft(reason: string): void {
    const [first] = this.waiting;
    if (!first) return;
    const count = counted(this.waiting.size, 'revisit record');
    throw new InputError(`${count} could not be read, starting with ${addressOf(first.header)}: ${reason}`);
  }
}
