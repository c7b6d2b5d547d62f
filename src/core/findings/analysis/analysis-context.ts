import type { ProjectSettings } from '../../config/project-settings';
import type { DirectiveReport } from '../../directives/report';
import type { DocSet } from '../../docs/doc-set';
import type { Directive } from '../../model/directive';
import type { Project } from '../../model/project';
import type { ContentTimestampResolver } from '../../usage/content-timestamps';
import type { UsageSummary } from '../../usage/usage-summary';
import type { DocCoverage } from './doc-coverage';

/** The inputs from which findings and health are computed. A project snapshot implements this interface. */
export interface AnalysisContext {
  usageSummary: UsageSummary;
  getContentTimestamps: ContentTimestampResolver;
  /** Returns the coverage by doc path, computed lazily, for all docs or only for `includedPaths`. */
  getCoverage: (includedPaths?: ReadonlySet<string>) => Map<string, DocCoverage>;
  /** Returns the directives with their verdicts, computed lazily. Absent where no log is read. */
  getDirectiveReport?: () => DirectiveReport;
  project?: Project;
  /** The directives of `docSet`, which need no log. */
  directives?: Directive[];
  docSet: DocSet;
  settings: ProjectSettings;
  now: number;
}
