interface ImportMeta {
  /** Statically imports the modules that match `pattern`, keyed by their relative paths. */
  glob<Module>(pattern: string, options: { eager: true }): Record<string, Module>;
}
