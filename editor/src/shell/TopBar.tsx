import logo from "../logo.svg";
import { Search } from "../map/Search";
import { redo, undo } from "../state/conversation";
import { openDialog, openPanel, togglePanel } from "../state/layout";
import { inPlay, startPlay, stopPlay } from "../state/playing";
import { isViewer, mayEdit, world } from "../state/world";
import { Button, IconButton } from "../ui/buttons";
import { Icon } from "../ui/Icon";
import { Presence } from "./PeopleDialog";

export function TopBar() {
  const disabled = !mayEdit.value;
  return (
    <header class="top-bar">
      <div class="cluster card">
        <button type="button" class="world-button" aria-haspopup="dialog" onClick={() => (openDialog.value = "worlds")}>
          <img src={logo} alt="Worlds:" width="26" height="26" />
          <span>{world.value?.name}</span>
          <Icon name="down" />
        </button>
        {isViewer.value ? (
          <span class="badge">View only</span>
        ) : (
          <>
            <IconButton icon="undo" label="Undo" hint="Undo (Ctrl+Z)" disabled={disabled} onClick={undo} />
            <IconButton icon="redo" label="Redo" hint="Redo (Ctrl+Y)" disabled={disabled} onClick={redo} />
          </>
        )}
      </div>
      <Search />
      <div class="cluster card">
        <Presence />
        <IconButton icon="help" label="Help" hint="Help (?)" onClick={() => (openDialog.value = "help")} />
        <Button
          look="quiet"
          icon="download"
          aria-expanded={openPanel.value === "Export"}
          onClick={() => togglePanel("Export")}
        >
          Export
        </Button>
        {!isViewer.value && (
          <Button
            look="primary"
            icon={inPlay.value ? "stop" : "play"}
            disabled={disabled}
            onClick={inPlay.value ? stopPlay : startPlay}
          >
            {inPlay.value ? "Stop playing" : "Play"}
          </Button>
        )}
      </div>
    </header>
  );
}
