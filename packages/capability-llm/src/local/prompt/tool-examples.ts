import type { ToolSpec } from "@agent/contracts";
import type { Turn, TurnCall } from "./turns.ts";

function tool(name: string, required: string[], description: string): ToolSpec {
  const properties = Object.fromEntries(required.map((key) => [key, {}]));
  return { name, description, inputSchema: { properties, required } };
}

function chat(question: string, answer: string): Turn[] {
  return [
    { role: "user", content: question },
    { role: "assistant", content: answer },
  ];
}

/**
 * An example of a tool's use. The answer repeats the result word for word, because a tiny model that is shown
 * paraphrases changes the facts.
 */
function use(question: string, name: string, input: object, result: string): Turn[] {
  const call: TurnCall = { id: "", type: "function", function: { name, arguments: input } };
  return [
    { role: "user", content: question },
    { role: "assistant", content: "", tool_calls: [call] },
    { role: "tool", content: result },
    { role: "assistant", content: result },
  ];
}

/**
 * Example conversations for models that have no tool training. Half the questions need a call and half do not, so that
 * the model copies neither habit. The tools differ between conversations, so that it learns to read the list.
 */
export const toolExamples: readonly { tools: ToolSpec[]; turns: Turn[] }[] = [
  {
    tools: [
      tool("get_weather", ["city"], "Get the weather in a city."),
      tool("set_timer", ["minutes"], "Start a timer."),
    ],
    turns: [
      ...chat("Hi there!", "Hello! How can I help you?"),
      ...use("Set a timer for 15 minutes.", "set_timer", { minutes: 15 }, "The timer is set and rings at 10:45."),
      ...use("Is it raining in Oslo?", "get_weather", { city: "Oslo" }, "Oslo has light rain and 9 degrees."),
      ...chat("OK, see you.", "Goodbye!"),
    ],
  },
  {
    tools: [
      tool("room_status", ["room"], "Check whether a room is free."),
      tool("book_room", ["room", "hours"], "Book a room."),
    ],
    turns: [
      ...chat("What can you do?", "I can check rooms and book them."),
      ...use(
        "Is room 204 free?",
        "room_status",
        { room: 204 },
        "Room 204 (second floor) is taken until noon on 3 May.",
      ),
      ...use(
        "Book room 31 for 2 hours.",
        "book_room",
        { room: 31, hours: 2 },
        "Room 31 is booked from 14:00 to 16:00.",
      ),
      ...chat("Great, thank you.", "You're welcome!"),
    ],
  },
];
