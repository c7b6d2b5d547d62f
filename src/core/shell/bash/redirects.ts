import type * as Ast from 'unbash';
import type { Shell } from '../runtime/shell';
import type { Stream } from '../runtime/stream';
import { toStream } from '../runtime/values';
import { expandPart, expandText } from './word-expansion';

export function runWithRedirects(redirects: readonly Ast.Redirection[], shell: Shell, run: () => boolean): boolean {
  if (redirects.length === 0) return run();
  const { stdin, stdout, stderr } = shell;
  const outputFiles = new Map<string, Stream>();
  const result = redirects.every((redirect) => applyRedirect(redirect, shell, outputFiles)) && run();
  Object.assign(shell, { stdin, stdout, stderr });
  for (const [word, content] of outputFiles) shell.writeFile(word, content);
  return result;
}

function applyRedirect(redirect: Ast.Redirection, shell: Shell, outputFiles: Map<string, Stream>): boolean {
  if (redirect.type === 'HereDoc') {
    const { parts, text } = redirect.body;
    shell.stdin = toStream(parts?.flatMap((part) => expandPart(part, shell)).join('') ?? text, shell.replay);
    return true;
  }
  const { operator, descriptor } = redirect;
  const target = expandText(redirect.target, shell);
  const descriptorNumber = descriptor?.type === 'FileDescriptor' ? descriptor.value : undefined;
  if (operator.startsWith('<')) {
    const input = operator === '<<<' ? toStream(target, shell.replay) : operator === '<' ? shell.openFile(target) : [];
    if (input && !descriptorNumber) shell.stdin = input;
    return input !== undefined;
  }
  const duplicatesDescriptor = operator === '>&' && /^(\d+|-)$/.test(target);
  const sink = getDeviceStream(duplicatesDescriptor ? `/dev/fd/${target}` : target, shell) ?? [];
  if (!duplicatesDescriptor && !target.startsWith('/dev/')) {
    if (hasRedirectError(target, shell)) return false;
    outputFiles.set(target, sink);
  }
  const redirectsBothStreams = operator.startsWith('&') || (operator === '>&' && !duplicatesDescriptor);
  if (redirectsBothStreams || (descriptorNumber ?? 1) === 1) shell.stdout = sink;
  if (redirectsBothStreams || descriptorNumber === 2) shell.stderr = sink;
  return true;
}

/** Whether the shell itself, rather than a program, reported that it cannot open `target`. */
function hasRedirectError(target: string, shell: Shell): boolean {
  const message = shell.replay.context.output.findFileError(shell.resolvePath(target) ?? target, target);
  return message !== undefined && /^(\S*sh|\(eval\)):/.test(message);
}

function getDeviceStream(device: string, shell: Shell): Stream | undefined {
  if (device === '/dev/stdout' || device === '/dev/fd/1') return shell.stdout;
  return device === '/dev/stderr' || device === '/dev/fd/2' ? shell.stderr : undefined;
}
