import { agent, builtins, supervisor } from "belay-agent";

const searchUrl = process.env.SEARXNG_URL;

const searcher = agent({
  name: "searcher",
  description: "Finds facts and figures, and puts them on the board.",
  model: "auto",
  instructions:
    'Search for the facts that your task asks for. Write them to the board under the key "facts", each with its source. Then say that they are there.',
  tools: [
    builtins.files({ root: "notes", readOnly: true }),
    searchUrl ? builtins.webSearch({ backend: "searxng", url: searchUrl }) : [],
    builtins.board(),
  ],
});

const analyst = agent({
  name: "analyst",
  description: "Does sums with the facts on the board.",
  model: "auto",
  instructions: 'Read "facts" from the board. Use the calculator for every sum, and give the result with its unit.',
  tools: [builtins.board(), builtins.calculator()],
});

const writer = agent({
  name: "writer",
  description: "Writes a short brief from the facts on the board and the results in its task.",
  model: "auto",
  instructions: 'Read "facts" from the board, then write a brief of at most three sentences. Name your sources.',
  tools: [builtins.board()],
});

const reviewer = agent({
  name: "reviewer",
  description: "Checks the draft in its task against the facts on the board.",
  model: "auto",
  instructions: 'Read "facts" from the board. Say "Approved" if they bear out the draft, and otherwise what is wrong.',
  tools: [builtins.board()],
});

export const research = supervisor({
  name: "research",
  model: "auto",
  instructions: `You lead a research team. Have the searcher find the facts, the analyst do the sums, the writer draft a brief and the reviewer check it.
If the reviewer objects, have the writer revise the draft. Answer with the final brief.`,
  workers: [searcher, analyst, writer, reviewer],
  limits: { modelCalls: 40 },
});
