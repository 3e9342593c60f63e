// The dialog's styles, on top of the figure's. In a module, since a strict policy lets no style sheet be fetched.

export const STYLES = `
dialog, dialog * { box-sizing: border-box; }
dialog {
  width: 580px;
  max-width: calc(100% - 16px);
  max-height: calc(100% - 16px);
  padding: 20px 24px 12px;
  border: 1px solid var(--line);
  border-radius: 18px;
  background: var(--page);
  color: var(--ink);
  box-shadow: 0 24px 64px -16px #0007;
  overscroll-behavior: contain;
}
dialog::backdrop { background: #14161c80; }
dialog .title { margin-right: 32px; }
dialog .close { top: 14px; right: 14px; }
dialog .close::before, dialog .close::after {
  content: "";
  grid-area: 1 / 1;
  width: 15px;
  border-top: 2px solid;
  border-radius: 1px;
  rotate: 45deg;
}
dialog .close::after { rotate: -45deg; }
dialog .caption { font-size: 14px; }

.here { display: flex; align-items: center; gap: 9px; width: fit-content; min-height: 28px; margin-top: 10px; cursor: pointer; }
.here input { flex: none; width: 18px; height: 18px; border-radius: 3px; appearance: auto; accent-color: var(--ink); }

.field { display: grid; grid-template-columns: minmax(0, 1fr) auto; align-items: start; gap: 4px 8px; margin-top: 12px; }
.field label { grid-column: 1 / -1; }
.field .chip { min-height: 38px; border-radius: 19px; }
.field.link .chip { border-color: var(--ink); background: var(--ink); color: var(--page); }
textarea {
  width: 100%;
  margin: 0;
  padding: 8px 12px;
  border: 1px solid var(--line);
  border-radius: 10px;
  background: var(--lane);
  color: inherit;
  font: 13px/20px ui-monospace, Menlo, Consolas, monospace;
  white-space: pre;
  overflow-wrap: normal;
  scrollbar-width: none;
  resize: none;
}

.pictures { display: flex; align-items: center; gap: 8px; margin-top: 18px; padding-top: 14px; border-top: 1px solid var(--line); }
.pictures b { flex: 1; }
.status { min-height: 22px; margin-top: 4px; color: var(--dim); font-size: 13px; }

@media (width < 440px) {
  dialog { padding: 16px 14px 8px; }
  dialog .close { top: 10px; right: 6px; }
}
`;
