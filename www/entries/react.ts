// `askback/react`: hooks with no markup.
import { useState } from "react";
import { jsonSchemaOf } from "../ask/schema.js";
import {
  type ChatControls,
  type ChatState,
  useLatest,
  useTracked,
  withLatestFunctions,
} from "../react/chat.js";
import {
  type AskbackError,
  type AskOptions,
  type AskRequest,
  type AskResult,
  type AskToolInput,
  ask,
  type ContentOf,
  type Elicitation,
  type PlainContent,
  type Schema,
  type SchemaRequest,
} from "./ask.js";
import { type ConversationOptions, createConversation } from "./index.js";

export type { ChatControls, ChatState };

/** Starts another chat when it changes, even if all else is the same. */
interface Keyed {
  key?: string | number;
}

export interface UseAskOptions<Content> extends AskOptions<Content>, Keyed {
  /** Called once, as the chat ends. It is not called if the component unmounts or asks something else first. */
  onResult?(result: AskResult<Content>): void;
  /** Called once if the request cannot be asked. Its message tells a model what to change. */
  onInvalid?(error: AskbackError): void;
}

export interface AskState<Content> extends ChatState, ChatControls {
  /** How the user answered, once they have. */
  result: AskResult<Content> | undefined;
}

type Absent = null | undefined | false;

/** Runs a conversation. Another flow, language or `inputs` starts a new one; with no options there is none. */
export function useConversation(options: (ConversationOptions & Keyed) | Absent): ChatState & ChatControls {
  const latest = useLatest(options || {});
  const { key, endpoint, flowId, token, flow, inputs, locale } = options || {};
  const identity = options ? JSON.stringify([key, endpoint, flowId, token, flow, inputs, locale]) : undefined;
  return useTracked(identity, () => createConversation(withLatestFunctions(latest)));
}

/** Runs `ask`. A request with another message or schema starts a new chat; with no request there is none. */
export function useAsk<const Given extends Schema>(
  request: (SchemaRequest<Given> & AskOptions<ContentOf<Given>>) | Absent,
  options?: UseAskOptions<ContentOf<Given>>,
): AskState<ContentOf<Given>>;
export function useAsk(
  request: ((AskToolInput | Elicitation) & AskOptions<PlainContent>) | Absent,
  options?: UseAskOptions<PlainContent>,
): AskState<PlainContent>;
export function useAsk(request: AskRequest | Absent, options: UseAskOptions<never> = {}): AskState<unknown> {
  const identity = request ? identityOf(request, options) : undefined;
  const [latestRequest, latestOptions] = [useLatest(request || ({} as AskRequest)), useLatest(options)];
  const [ended, end] = useState<{ identity?: string; result: AskResult<unknown> }>();
  const state = useTracked(identity, async (isCurrent) => {
    end(undefined);
    try {
      const chat = await ask(withLatestFunctions(latestRequest), withLatestFunctions(latestOptions));
      void chat.result.then((result) => {
        if (!isCurrent()) return;
        end({ identity, result });
        latestOptions.current.onResult?.(result as AskResult<never>);
      });
      return chat;
    } catch (error) {
      const isInvalid = ["invalid_schema", "invalid_input"].includes(Object(error).code);
      if (isInvalid && isCurrent()) latestOptions.current.onInvalid?.(error as AskbackError);
      throw error;
    }
  });
  return {
    ...state,
    result: identity !== undefined && ended?.identity === identity ? ended.result : undefined,
  };
}

/** A request's content as text, so that one that is written anew at each render is still the same request. */
function identityOf(request: AskRequest, options: UseAskOptions<never>): string {
  const { key, message, schema, fields, requestedSchema, params, locale, confirm } = Object({
    ...request,
    ...options,
  });
  try {
    const parts = [
      key,
      message,
      schema && jsonSchemaOf(schema),
      fields,
      requestedSchema,
      params,
      locale,
      confirm,
    ];
    // A default may be worked out anew each time, as the present time is.
    return JSON.stringify(parts, (name, value) => (name === "default" ? undefined : value));
  } catch (error) {
    // `ask` refuses such a schema, and that reaches the component as `error`.
    return JSON.stringify([key, `${error}`]);
  }
}
