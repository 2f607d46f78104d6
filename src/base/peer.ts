import { UsageError } from './errors.ts';
import { errorCode } from './system-error.ts';

/** Awaits the import of optional peers. If one is not installed, the error says how to get `packages`. */
export async function optionalPeer<Module>(
  loading: Promise<Module>,
  feature: string,
  packages: string,
): Promise<Module> {
  try {
    return await loading;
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
