/** A page's message channel to the editor. Each page's `protocol.ts` defines a tagged union for each direction. */
export interface EditorConnection<OutgoingMessage, IncomingMessage, State> {
  sendMessage: (message: OutgoingMessage) => void;
  /** Returns a function that removes the listener. */
  addListener: (listener: (message: IncomingMessage) => void) => () => void;
  /** Returns the state that the page saved before it was hidden. */
  restoreState: () => State | undefined;
  saveState: (state: State) => void;
}

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): unknown;
  setState(state: unknown): void;
};

export function connectToEditor<OutgoingMessage, IncomingMessage, State>(): EditorConnection<
  OutgoingMessage,
  IncomingMessage,
  State
> {
  const vscodeApi = acquireVsCodeApi();
  return {
    sendMessage: (message) => vscodeApi.postMessage(message),
    addListener(listener) {
      const onMessage = (event: MessageEvent<IncomingMessage>) => listener(event.data);
      window.addEventListener('message', onMessage);
      return () => window.removeEventListener('message', onMessage);
    },
    restoreState: () => vscodeApi.getState() as State | undefined,
    saveState: (state) => vscodeApi.setState(state),
  };
}
