import { ProjectGraph } from '../../project-graph/graph';
import { memoizeWeak } from '../../util/collections';
import type { EngineContext } from './engine-context';

export const getProjectGraph = memoizeWeak((engine: EngineContext) => new ProjectGraph(engine));
