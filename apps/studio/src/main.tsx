import { render } from "preact";
import { App } from "./shell/app.tsx";
import { applyTheme, savedTheme } from "./shell/theme.ts";
import { guardPresses } from "./ui/press-guard.ts";

applyTheme(savedTheme());
guardPresses();
render(<App />, document.body);
