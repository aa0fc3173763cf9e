import { useState } from 'react';
import type { ConversationSummary } from '../../electron/contract/chat.ts';
import { gatehouse } from '../bridge.ts';
import { type Loaded, useEvent, useLoad } from '../ui/hooks.ts';

/** A new object at each `show`, so that going to the same place again is noticed. */
export type Place = { id?: string; call?: string };

export type Conversations = {
  list: Loaded<ConversationSummary[]>;
  /** Absent for a new conversation, which is stored only once it has a message. */
  current?: string;
  place: Place;
  show(id?: string, call?: string): void;
  /** The current conversation's id. A new one is stored first. */
  ensure(): Promise<string>;
};

export function useConversations(onShow: () => void): Conversations {
  const [place, setPlace] = useState<Place>({});
  const list = useLoad(() => gatehouse.conversations.list());

  useEvent(gatehouse.conversations.onEvent, ({ type, conversation }) => {
    if (type === 'summary' || type === 'deleted') list.reload();
    if (type === 'deleted' && conversation === place.id) setPlace({});
  });

  function show(id?: string, call?: string) {
    setPlace({ id, call });
    onShow();
  }

  return {
    list,
    current: place.id,
    place,
    show,
    async ensure() {
      const id = place.id ?? (await gatehouse.conversations.create());
      show(id);
      return id;
    },
  };
}
