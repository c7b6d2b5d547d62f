import { CONVERSATION_STORAGE_NOTICE } from '../../presentation/conversation-messages';
import { editor } from './editor-connection';

export function ConversationsOffer() {
  return (
    <div class="empty conversations-prompt">
      <p>Past conversations are not searched. If you turn that on: {CONVERSATION_STORAGE_NOTICE}</p>
      <button class="link" onClick={() => editor.sendMessage({ kind: 'turnOnConversations' })}>
        Keep and Search Conversations
      </button>
    </div>
  );
}
