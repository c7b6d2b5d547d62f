// The functions that the editor can call. Each takes the engine as its first parameter; other parameters and results
// are plain data.
export * from './activity';
export * from './conversations';
export * from './demo';
export * from './doc-detail';
export * from './doctor';
export * from './findings';
export * from './forget';
export * from './insights';
export * from './observations';
export * from './projects';
export * from './recall';
export * from './search';
export * from './setup';
export * from './sync';
export * from './timeline';
export * from './vocabulary';
