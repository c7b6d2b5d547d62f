import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { serializeRedacted, type TextRedactor } from '../findings/export-redaction';
import type { Finding } from '../findings/rules/finding';
import { isOppositeDirectiveFinding } from '../findings/rules/opposite-directives';
import { readText, tryStat, writeFileAtomically } from '../fs/files';
import { formatLocation } from '../text/format';
import { UserError } from '../util/errors';
import { anonymizeDirectives } from './directive-summary';
import type { Insights } from './insights';

const DATA_ELEMENT_START = '<script id="insights" type="application/json">';

/**
 * Renders a self-contained page with inline script, styles and data. `assetDirectory` contains the built webview
 * bundle.
 */
export function renderHtmlReport(insights: Insights, assetDirectory: string, redactText: TextRedactor): string {
  const [script, styles] = ['insights.js', 'insights.css'].map((name) => {
    const text = readText(join(assetDirectory, name));
    if (text === undefined)
      throw new UserError(`Dogear's installation is incomplete: missing ${join(assetDirectory, name)}.`);
    return text;
  }) as [string, string];
  const json = serializeRedacted(omitCommands(insights), redactText);
  const contentSecurityPolicy = `default-src 'none'; script-src ${computeCspHash(script)}; style-src ${computeCspHash(styles)}; img-src data:`;
  return `<!doctype html>
<html lang="en" class="report">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${contentSecurityPolicy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Dogear insights</title>
<style>${styles}</style>
</head>
<body>
<noscript><p class="notice">This report draws itself with JavaScript. It makes no network request.</p></noscript>
${DATA_ELEMENT_START}${json.replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}

/** Starts the message that replaces one which quotes a command. */
const SUBJECTS_BY_RULE: Partial<Record<Finding['rule'], string>> = {
  'violated-directive': 'Agents violate',
  'stale-command': 'No manifest defines the command in',
};

/** Retains the counts of directives, and removes commands from their table and from the findings. */
function omitCommands(insights: Insights): Insights {
  const anonymizeFinding = (finding: Finding): Finding => {
    const { rule, path, line } = finding;
    const subject = isOppositeDirectiveFinding(finding) ? 'Another file contradicts' : SUBJECTS_BY_RULE[rule];
    // The page does not show `occurrences`, which can be in a personal file.
    if (!subject) return { ...finding, occurrences: undefined };
    const index = insights.findings.findIndex(({ id }) => id === finding.id);
    const message = `${subject} the instruction at ${formatLocation({ file: path, line })}.`;
    return { id: `${rule}:${index}`, rule, path, line, message };
  };
  return {
    ...insights,
    directives: anonymizeDirectives(insights.directives),
    findings: insights.findings.map(anonymizeFinding),
    suggestions: insights.suggestions.map(anonymizeFinding),
  };
}

/** Removes the rows and the findings of the docs at `paths`. Totals still include them. */
export function omitDocs(paths: ReadonlySet<string>, insights: Insights): Insights {
  const isRetained = ({ path }: { path: string }) => !paths.has(path);
  return {
    ...insights,
    docs: insights.docs.filter(isRetained),
    clients: insights.clients.map((client) => ({ ...client, missedDocs: client.missedDocs.filter(isRetained) })),
    directives: insights.directives.filter(({ source }) => !source || !paths.has(source.file)),
    hottest: insights.hottest.filter(isRetained),
    context: insights.context.map((client) => ({
      ...client,
      files: client.files.map((file) => (isRetained(file) ? file : { ...file, sections: [] })),
      savings: client.savings.filter(isRetained),
    })),
    findings: insights.findings.filter(isRetained),
    suggestions: insights.suggestions.filter(isRetained),
  };
}

/** Writes `html` to `file`. Throws if `file` contains anything other than an earlier report. */
export function writeHtmlReport(file: string, html: string): void {
  const existingText = tryStat(file)?.isFile() ? readText(file) : undefined;
  if (existingText && !(/^<!doctype html>/i.test(existingText) && existingText.includes(DATA_ELEMENT_START)))
    throw new UserError(`${file} exists and is not a Dogear report. Choose another path, or delete the file.`);
  writeFileAtomically(file, html);
}

const computeCspHash = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
