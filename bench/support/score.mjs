// The checks of `belay eval`, for an attempt that another framework made.
import { evaluators } from "../../dist/index.js";

export function problemsOf(task, attempt) {
  const { status = "done", called, notCalled, arguments: wanted, maxSteps, contains, excludes, matches } = task;
  const checks = [
    (called || notCalled || wanted) && evaluators.calls({ called, notCalled, arguments: wanted }),
    maxSteps && evaluators.steps({ max: maxSteps }),
    (contains || excludes || matches) && evaluators.rules({ contains, excludes, matches }),
  ];
  return [
    ...(attempt.status === status ? [] : [`The run is ${attempt.status}, and should be ${status}.`]),
    ...checks.filter(Boolean).flatMap((check) => check(attempt).problems),
  ];
}
