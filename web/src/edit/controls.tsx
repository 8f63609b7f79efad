import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useId, useRef } from "react";
import { IconButton } from "../icon.tsx";
import { defineTexts } from "../language.ts";

const useTexts = defineTexts({ close: "Close", cancel: "Cancel" }, { close: "閉じる", cancel: "キャンセル" });

/** Safari ends a composition before the Enter that confirmed it arrives, and marks that Enter only by its code. */
export const isEnter = (event: KeyboardEvent): boolean =>
  event.key === "Enter" && !event.nativeEvent.isComposing && event.keyCode !== 229;

export function Dialog(props: { title: string; onClose(): void; children: ReactNode }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[data-first]")?.focus();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={props.onClose}>
      <div className="row">
        <h2 id={id} className="grow">
          {props.title}
        </h2>
        <IconButton icon="close" label={useTexts().close} onClick={() => dialog.current?.close()} />
      </div>
      {props.children}
    </dialog>
  );
}

export function Labelled({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the children are the control.
    <label className="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

/** The server's wording, whose `backticks` mark code. */
export function Prose({ text = "" }: { text: string | undefined }): ReactNode {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export function Failure({ message }: { message: string | undefined }): ReactNode {
  return message ? (
    <p className="notice bad" role="alert">
      {message}
    </p>
  ) : null;
}

/** Ignores the second click of a double click, which may land on a button that the first one put there. */
export const onSingleClick =
  (act: () => void) =>
  (event: MouseEvent): void =>
    event.detail > 1 ? undefined : act();

interface ConfirmProps {
  /** By label. */
  readonly actions: Readonly<Record<string, () => void>>;
  onCancel(): void;
  readonly children: ReactNode;
}

/** Asks first. The focus stays where it was, so pressing the same key again confirms nothing. */
export function Confirm({ actions, onCancel, children }: ConfirmProps): ReactNode {
  return (
    <div className="notice warn confirm" role="alert">
      {children}
      <div className="row wrap end">
        <button type="button" onClick={onSingleClick(onCancel)}>
          {useTexts().cancel}
        </button>
        {Object.entries(actions).map(([label, act]) => (
          <button key={label} type="button" onClick={onSingleClick(act)}>
            {label}
          </button>
        ))}
      </div>
    </div>
  );
}
