/** The panels on the right, of which one is open at a time. */
import type { ComponentType } from "preact";
import { ExportPanel } from "../files/ExportPanel";
import { ImportPanel } from "../files/ImportPanel";
import { ChecksPanel } from "../history/ChecksPanel";
import { ComparePanel } from "../history/ComparePanel";
import { HistoryPanel } from "../history/HistoryPanel";
import { MapPanel } from "../map/MapPanel";
import { openPanel, togglePanel } from "../state/layout";
import { isViewer } from "../state/world";
import { Panel } from "../ui/frames";
import { Icon, type IconName } from "../ui/Icon";
import { ViewsPanel } from "../views/ViewsPanel";

interface PanelEntry {
  title: string;
  /** Without one, it has no button on the rail. */
  icon?: IconName;
  Body: ComponentType;
  forEditors?: boolean;
}

const PANELS: PanelEntry[] = [
  { title: "Map", icon: "map", Body: MapPanel },
  { title: "History", icon: "history", Body: HistoryPanel },
  { title: "Compare", icon: "fork", Body: ComparePanel },
  { title: "Checks", icon: "checks", Body: ChecksPanel },
  { title: "Views", icon: "eye", Body: ViewsPanel },
  { title: "Import", icon: "upload", Body: ImportPanel, forEditors: true },
  { title: "Export", Body: ExportPanel },
];

function allowed(): PanelEntry[] {
  return PANELS.filter(({ forEditors }) => !(forEditors && isViewer.value));
}

export function PanelRail() {
  return (
    <nav class="rail card" aria-label="Panels">
      {allowed().map(
        ({ title, icon }) =>
          icon && (
            <button
              key={title}
              type="button"
              aria-expanded={openPanel.value === title}
              onClick={() => togglePanel(title)}
            >
              <Icon name={icon} />
              <span>{title}</span>
            </button>
          ),
      )}
    </nav>
  );
}

export function OpenPanel() {
  const entry = allowed().find(({ title }) => title === openPanel.value);
  if (!entry) return null;
  return (
    <Panel key={entry.title} title={entry.title} takesFocus onClose={() => (openPanel.value = null)}>
      <entry.Body />
    </Panel>
  );
}
