/** Returns the name of the directory in which Claude Code stores the logs and memory of the project at `root`. */
export const getProjectSlug = (root: string): string => root.replace(/[^A-Za-z0-9]/g, '-');
