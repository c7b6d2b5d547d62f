/**
 * One Dogear installation. `cli` is the path of its CLI script, and `node` is the path of a Node executable that can
 * run it, which may be the editor's executable.
 */
export interface DogearRuntime {
  node: string;
  cli: string;
}

/** The running Dogear installation, which only the front end can identify. */
export interface HostRuntime extends DogearRuntime {
  platform: NodeJS.Platform;
}

export function getHostRuntime(cliPath: string): HostRuntime {
  return { node: process.execPath, cli: cliPath, platform: process.platform };
}
