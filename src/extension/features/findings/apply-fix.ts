import type { RuleId } from '../../../core/model/rule-ids';
import { UserError } from '../../../core/util/errors';
import { previewEdits } from '../../services/edit-preview';
import { showStatusConfirmation, type ExtensionServices } from '../../services/extension-services';
import { escapeIcons } from '../../shared/formatters';

/** Previews the edits that fix finding `findingId`. Once they are applied, adds a note to the timeline. */
export async function applyFix(services: ExtensionServices, root: string, findingId: string): Promise<void> {
  const { engine } = services;
  const fix = await previewEdits(services, root, findingId, async (unsavedTextByPath) => {
    const plannedFix = await engine.planFix(root, findingId, unsavedTextByPath);
    if (!plannedFix) throw new UserError(`Finding "${findingId}" no longer exists.`);
    return plannedFix;
  });
  if (!fix) return;
  await engine.addNote(root, fix.note);
  showStatusConfirmation(escapeIcons(fix.title));
}

/** Previews the edit to `.dogear.json` that turns `rule` off or, if `path` is given, makes it ignore that path. */
export async function suppressRule(services: ExtensionServices, root: string, rule: RuleId, path?: string) {
  await previewEdits(services, root, `${rule} ${path}`, (unsavedTextByPath) =>
    services.engine.planRuleSuppression(root, rule, path, unsavedTextByPath),
  );
}
