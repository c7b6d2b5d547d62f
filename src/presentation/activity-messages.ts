// Messages shared by Live Activity and `dogear watch`.
import type { TaskOverview } from '../core/engine/activity';
import type { ActivitySort } from '../core/insights/activity/live-activity';
import { formatCount } from '../core/text/format';

export const SORT_TITLES: Record<ActivitySort, string> = {
  recent: 'recent first',
  hottest: 'hottest first',
  coldest: 'coldest first',
  name: 'by name',
};

export const formatTaskTitle = ({ taskNumber, sessionTaskCount, nextReplayStep }: TaskOverview): string =>
  `${nextReplayStep ? 'replaying ' : ''}task ${taskNumber} of ${sessionTaskCount}`;

export const formatCollapsedDocCount = (docCount: number): string => `${formatCount(docCount)} read earlier`;
