import { useEffect } from "preact/hooks";
import type { Finding } from "../scene/api";
import { view } from "../state/view";

/** Marks places in the view for as long as the panel is open. */
export function useMarks(marks: readonly Finding[]): void {
  useEffect(() => {
    view.setFindings(marks);
    return () => view.setFindings([]);
  }, [JSON.stringify(marks)]);
}
