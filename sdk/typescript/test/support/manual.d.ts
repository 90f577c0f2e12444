// What the examples in the manual take for granted.
declare const payments: {
  refund(args: { order_id: string; amount_minor: number }, options?: { idempotencyKey: string }): Promise<{ id: string }>;
};
declare const store: { get(key: string): Promise<string | undefined>; set(key: string, value: string): Promise<void> };
declare const usedReceipts: { use(jti: string, expires: Date): Promise<boolean> };
declare const checkpointer: import('@langchain/langgraph').MemorySaver;
declare const chatModel: import('@langchain/core/language_models/chat_models').BaseChatModel;
declare const agentModel: import('@openai/agents').Model;
declare const languageModel: import('ai').LanguageModel;
