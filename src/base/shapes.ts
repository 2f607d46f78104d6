const specimens: object[] = [];

/**
 * Keeps an idle instance of a class whose real ones last for one page only. When a full garbage
 * collection finds no instance alive, V8 forgets their shape and drops all the code that it had
 * optimised for it, and the next hundred pages run at a quarter of the speed.
 */
export function keepShape(...instances: object[]): void {
  specimens.push(...instances);
}
