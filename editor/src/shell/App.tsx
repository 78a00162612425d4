import { useErrorBoundary } from "preact/hooks";
import { messageOf } from "../api/http";
import { CommandBar } from "../command/CommandBar";
import { Inspector } from "../inspector/Inspector";
import { openDialog } from "../state/layout";
import { obstacle } from "../state/opening";
import { inPlay } from "../state/playing";
import { mustSignIn } from "../state/session";
import { toolName } from "../state/tools";
import { worldId } from "../state/world";
import { BrushOptions } from "../tools/BrushOptions";
import { Palette } from "../tools/Palette";
import { ToolRail } from "../tools/ToolRail";
import { Button } from "../ui/buttons";
import { WorldsDialog } from "../worlds/WorldsDialog";
import { Banners } from "./Banners";
import { CameraBar, Readout } from "./corners";
import { Curtain, NoWorld, Opening, SignIn } from "./curtains";
import { HelpDialog } from "./HelpDialog";
import { PeopleDialog } from "./PeopleDialog";
import { OpenPanel, PanelRail } from "./panels";
import { TopBar } from "./TopBar";

const DIALOGS = { worlds: WorldsDialog, people: PeopleDialog, help: HelpDialog };

export function App() {
  const [crash] = useErrorBoundary(reportError);
  if (crash) {
    return (
      <Curtain heading="The editor ran into a fault">
        <p>{messageOf(crash)}</p>
        <p>Everything that was applied is saved.</p>
        <Button look="primary" onClick={() => location.reload()}>
          Reload
        </Button>
      </Curtain>
    );
  }
  if (mustSignIn.value) return <SignIn />;
  const Dialog = openDialog.value && DIALOGS[openDialog.value];
  return (
    <>
      {obstacle.value ? (
        <NoWorld {...obstacle.value} />
      ) : worldId.value ? (
        <Workspace key={worldId.value} />
      ) : (
        <Opening />
      )}
      {Dialog && <Dialog onClose={() => (openDialog.value = null)} />}
    </>
  );
}

function Workspace() {
  const tool = toolName.value;
  return (
    <div class="workspace">
      <TopBar />
      <div class="left side">
        {!inPlay.value && <ToolRail />}
        {tool === "place" ? <Palette /> : tool === "brush" ? <BrushOptions /> : <Inspector />}
      </div>
      <Banners />
      <CommandBar />
      <div class="right side">
        <PanelRail />
        <OpenPanel />
      </div>
      <CameraBar />
      <Readout />
    </div>
  );
}
