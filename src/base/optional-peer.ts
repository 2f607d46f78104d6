import { UsageError } from './errors.ts';
import { errorCode } from './system-error.ts';

/**
 * Imports an optional peer. If it is not installed, the error says how to get `packages`.
 * The name is a variable, as a bundler would stop at a package that is absent.
 */
export async function optionalPeer<Module>(name: string, feature: string, packages = name): Promise<Module> {
  try {
    return await import(name);
  } catch (cause) {
    if (errorCode(cause) !== 'ERR_MODULE_NOT_FOUND') throw cause;
    const command = `npm install ${packages}`;
    throw new UsageError(
      `${feature} needs more than tagsift installs; run: ${command} (with -g if tagsift is global)`,
      {
        cause,
      },
    );
  }
}
