import { TagsiftError } from '../../base/errors.ts';

export interface MissingValue {
  field: string;
  value: string;
  /** The values on the page that are most like it. */
  nearest: string[];
}

/** No recipe could be learned. The command exits with 1. */
export class LearnError extends TagsiftError {
  override name = 'LearnError';
  readonly missing: MissingValue[];

  constructor(message: string, missing: MissingValue[] = []) {
    super(message);
    this.missing = missing;
  }
}
