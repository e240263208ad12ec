import type { JSX } from "preact";
import { link, type Route } from "../shell/route.ts";
import { useCan } from "../shell/studio.ts";
import { AgentFilter, ChoiceFilter, ScopeFilter, TextFilter } from "../ui/filters.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Empty } from "../ui/states.tsx";
import { AnswerHistory } from "./answer-history.tsx";
import { WaitingList } from "./waiting-list.tsx";

const kinds = [
  { value: "", label: "All" },
  { value: "approval", label: "Approvals" },
  { value: "question", label: "Questions" },
  { value: "unknown-outcome", label: "Unknown outcomes" },
];

const answers = [
  { value: "", label: "All" },
  { value: "approve", label: "Approved" },
  { value: "deny", label: "Denied" },
  { value: "reply", label: "Replied" },
  { value: "happened", label: "Happened" },
  { value: "not-happened", label: "Did not happen" },
];

/** What waits for a person at `#/inbox`, and what has been answered at `#/inbox/answers`. */
export function InboxPage({ route }: { route: Route }): JSX.Element {
  const isHistory = route.id === "answers";
  const canRead = useCan("read");
  const { text, kind, tool, agent, session, user, scope, answer, by } = route.query;
  const common = { text, kind, tool, agent, session, user, scope };
  const query = isHistory ? { ...common, answer, by } : common;
  const noMatch = Object.values(query).some(Boolean) && (
    <Empty icon="inbox" title="Nothing matches these filters">
      <a href={link("inbox", route.id)}>Clear the filters</a>
    </Empty>
  );
  const tabs = (
    <div class="inbox-tabs">
      <a href={link("inbox", undefined, common)} aria-current={isHistory ? undefined : "page"}>
        Waiting
      </a>
      <a href={link("inbox", "answers", common)} aria-current={isHistory ? "page" : undefined}>
        History
      </a>
    </div>
  );
  const List = isHistory ? AnswerHistory : WaitingList;
  return (
    <div class="page narrow inbox">
      <PageHead title="Inbox">{tabs}</PageHead>
      <div class="inbox-filters">
        <TextFilter route={route} name="text" label="Search" />
        <ChoiceFilter route={route} name="kind" label="Kind" options={kinds} />
        <TextFilter route={route} name="tool" label="Tool" />
        {canRead && <AgentFilter route={route} />}
        <TextFilter route={route} name="session" label="Session" />
        <TextFilter route={route} name="user" label="User" />
        <ScopeFilter route={route} />
        {isHistory && <ChoiceFilter route={route} name="answer" label="Answer" options={answers} />}
        {isHistory && canRead && <TextFilter route={route} name="by" label="Reviewer" />}
      </div>
      <List key={link("inbox", route.id, query)} query={query} noMatch={noMatch} />
    </div>
  );
}
