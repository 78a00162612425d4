import { render } from "preact";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/command.css";
import "./styles/panels.css";
import { App } from "./shell/App";
import { listenForKeys } from "./shell/keys";
import { keepAddress } from "./state/address";
import { start } from "./state/opening";

render(<App />, document.getElementById("app") as HTMLElement);
listenForKeys();
keepAddress();
start();
