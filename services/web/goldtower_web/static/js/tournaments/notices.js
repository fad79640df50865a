import { dismiss, onInboxChange, openNotices } from "../inbox.js";
import { onVisible } from "../visibility.js";
import { report } from "../widgets/notices.js";

/** Closes these kinds of notice about a tournament while a screen makes them needless. */
export function closeNotices(id, kinds, signal) {
  const isNeedless = ({ kind, tournament_id }) => tournament_id === id && kinds.includes(kind);
  const close = () => document.hidden || dismiss(openNotices().filter(isNeedless)).catch(report);
  onInboxChange(close, signal);
  onVisible(close, signal);
  close();
}
