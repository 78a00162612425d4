import { render } from "preact";

render(<h1>Worldwright</h1>, document.getElementById("app") as HTMLElement);
