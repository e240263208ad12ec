import { render } from "preact";
import { App } from "./shell/app.tsx";
import { applyTheme, savedTheme } from "./shell/theme.ts";

applyTheme(savedTheme());
render(<App />, document.body);
