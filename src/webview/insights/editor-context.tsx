import { createContext, type ComponentChildren } from 'preact';
import { useContext } from 'preact/hooks';
import type { InsightsPageMessage } from './protocol';

/** The page's access to the hosting editor. An exported report has none. */
export interface EditorContextValue {
  sendMessage: (message: InsightsPageMessage) => void;
  canEdit: boolean;
  /** Determines which paths can be opened, because the usage history also contains paths of deleted docs. */
  existingDocPaths: Set<string>;
}

export const EditorContext = createContext<EditorContextValue | undefined>(undefined);
export const useEditor = () => useContext(EditorContext);

interface ActionButtonProps {
  message: InsightsPageMessage;
  /** Whether the action modifies the project, which requires a trusted workspace. */
  modifiesProject?: boolean;
  isLinkStyle?: boolean;
  title?: string;
  children: ComponentChildren;
}

/** A button that sends `message` to the editor. It is not rendered in an exported report. */
export function ActionButton({ message, modifiesProject, isLinkStyle, title, children }: ActionButtonProps) {
  const editor = useEditor();
  if (!editor || (modifiesProject && !editor.canEdit)) return null;
  return (
    <button class={isLinkStyle ? 'link' : 'button'} title={title} onClick={() => editor.sendMessage(message)}>
      {children}
    </button>
  );
}

/** A path with its directory dimmed. In the editor, a click opens the doc if it exists. */
export function DocLink({ path }: { path: string }) {
  const editor = useEditor();
  const nameOffset = path.lastIndexOf('/') + 1;
  const label = (
    <>
      <span class="path-directory">
        <bdi dir="ltr">{path.slice(0, nameOffset)}</bdi>
      </span>
      <span class="path-name">{path.slice(nameOffset)}</span>
    </>
  );
  return editor?.existingDocPaths.has(path) ? (
    <button class="path" title={path} aria-label={path} onClick={() => editor.sendMessage({ kind: 'open', path })}>
      {label}
    </button>
  ) : (
    <span class="path" title={path}>
      {label}
    </span>
  );
}
