/** Thrown by a value type. The value becomes `null`, with a warning that goes on: `is not a number`, say. */
export class Unreadable {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}
