import type { RequestError } from "stepline/client";
import { defineTexts } from "../language.ts";

const useTexts = defineTexts(
  {
    network_error: "The server could not be reached. Check your connection.",
    stream_dropped: "The connection was lost before the answer came.",
    400: "The server could not use that request. The question may be too long, or a file unreadable.",
    401: "The server did not accept the key.",
    403: "You are not allowed to do that here.",
    413: "That is too large for the server.",
    429: "The server is busy, or your allowance is used up. Try again in a little while.",
    503: "The server is not available just now. Try again in a moment.",
    other: "Something went wrong on the way to the server. Please try again.",
  },
  {
    network_error: "サーバーに接続できませんでした。通信状況を確認してください。",
    stream_dropped: "回答が届く前に接続が切れました。",
    400: "この内容は受け付けられませんでした。質問が長すぎるか、ファイルを読み込めない可能性があります。",
    401: "キーが受け付けられませんでした。",
    403: "この操作は許可されていません。",
    413: "サーバーが受け付けられる大きさを超えています。",
    429: "混み合っているか、利用上限に達しました。しばらくしてからお試しください。",
    503: "サーバーを一時的に利用できません。少ししてからお試しください。",
    other: "サーバーとの通信で問題が起きました。もう一度お試しください。",
  },
);

/** Says in the reader's language why a request gave no Result. The error's own message is for the developer. */
export function useRefusalText(): (error: Partial<Pick<RequestError, "code" | "status">>) => string {
  const { other, ...texts } = useTexts();
  const known = new Map(Object.entries(texts));
  return ({ code = "", status }) => known.get(code) ?? known.get(String(status)) ?? other;
}
