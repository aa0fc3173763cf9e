import type { LanguageModelV4, SharedV4ProviderOptions } from '@ai-sdk/provider';
import type { Recipient } from '../contract/models.ts';

/** A model that is ready to be asked. The loop knows no more of any provider than this. */
export type Connection = {
  recipient: Recipient;
  contextTokens: number;
  providerOptions?: SharedV4ProviderOptions;
  /** The model calls `sending` with each request's exact body before it leaves, and sends nothing if that throws. */
  model(sending: (body: string) => void): LanguageModelV4;
  /** Takes the key out of a text that the server wrote. */
  redact(text: string): string;
};
