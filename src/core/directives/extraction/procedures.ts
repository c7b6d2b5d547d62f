import { compileClausePattern, decodeTerms, TERM } from './terms';

const FILE_STEP_PATTERN = compileClausePattern(
  `(?:edit|update|modify|change)(?: the (?:\\w+ ){1,2}in)? (${TERM})(?: (?:file|with|to) .*| \\(.*\\))?`,
);
/** Files from which code or a lock file is derived, so that any edit of one needs the later steps. */
const SOURCE_OF_TRUTH_PATTERN = /(?:^|\/)(?:go\.mod|Gemfile|(?:schema|openapi)\.\w+)$|\.(?:prisma|proto|graphql)$/;
const CODE_STEP_PATTERN = compileClausePattern(
  '(?:make|implement|write) (?:your |the )?(?:code )?(?:changes?|edits|code|feature)',
);
/** A heading of a procedure that holds for every change. */
const WORKFLOW_PATTERN = compileClausePattern(
  '(?:(?:standard|typical|recommended|development|dev|agent|contribution) )*(?:workflow|process|loop)(?: summary| steps| overview| checklist)?|(?:when )?making changes|contributing',
);
const RUN_STEP_PATTERN = /^(?:then )?(?:re-?)?(?:run|generate|regenerate)\b/i;

/**
 * Returns the lead-in that the `earlierSteps` of a numbered list imply for the next one, such as "after editing
 * `go.mod`". `heading` is the list's innermost heading or lead-in.
 */
export function getStepLeadIn(earlierSteps: string[], heading: string): string | undefined {
  const editStep = earlierSteps.findLast((step) => !RUN_STEP_PATTERN.test(step)) ?? '';
  const file = FILE_STEP_PATTERN.exec(editStep)?.[1];
  if (file && SOURCE_OF_TRUTH_PATTERN.test(decodeTerms(file)[0]!)) return `after editing ${file}`;
  return CODE_STEP_PATTERN.test(editStep) && WORKFLOW_PATTERN.test(heading) ? 'after making changes' : undefined;
}
