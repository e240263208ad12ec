// What runs in a browser. It imports nothing from the rest of Belay, nor from Node.
export { type FollowChatOptions, followChat } from "./client/follow-chat.ts";
