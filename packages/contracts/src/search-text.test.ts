import { expect, it } from "vitest";
import { searchable, searchTerms } from "./search-text.ts";

const finds = (query, text) => searchTerms(query).every((term) => searchable(text).includes(term));

it.each([
  ["cafe", "Au CAFÉ"],
  ["CAFÉ", "cafe\u0301"],
  ["strasse", "Hauptstraße"],
  ["istanbul", "İSTANBUL"],
  ["οδος", "ΟΔΌΣΤΡΩΜΑ"],
  ["елка", "Ёлка"],
  ["da nang", "Đà Nẵng"],
  ["مرحبا", "مَرْحَبـــًا"],
  ["退款", "我要退款。"],
  ["ｶﾞｲﾄﾞ", "旅行ガイド"],
  ["คืนเงิน", "ขอคืน\u200bเงินครับ"],
  ["ord-12", "ＯＲＤ－１２"],
  ["don't", "Don’t"],
  ["❤", "I ❤️ it"],
  ["two one", "one\0two"],
])("finds %s in %s", (query, text) => expect(finds(query, text)).toBe(true));

it.each([
  ["100%", "1000"],
  ["a_c", "abc"],
  ["a OR b", "a b"],
  ['"refund"', "refund"],
  ["カイト", "ガイド"],
  ["하", "한"],
  ["कम", "काम"],
])("does not find %s in %s", (query, text) => expect(finds(query, text)).toBe(false));

it("gives text that a database can store", () => expect(searchable("a\0b\ud800")).toBe("a b\ufffd"));
