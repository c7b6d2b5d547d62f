import type { ProjectRow } from '../core/project-graph/node';

export const formatProjectStatus = ({ status, exists }: Pick<ProjectRow, 'status' | 'exists'>): string =>
  `${status}${exists ? '' : ', folder gone'}`;
