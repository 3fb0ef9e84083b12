// The one piece of code that reads and drives a page's DOM. `pageProbe()` of `js/probe/index.js` gives it.

import type { Aim, Miss, Observation, Watch } from '../generated/flow.js';
import type { Dialog, Gesture, InputTraits, Start, Target } from '../generated/model.js';

export interface ProbeSubscription {
  /** Sets what is read for this listener: a `Watch` while a step is open, and `null` between steps. */
  watch(watch: Watch | null): void;
  stop(): void;
}

/** Each method covers the frames of the same origin and the open shadow roots, and never our own elements. */
export interface Probe {
  /** The listener is told at once how the document arrived and, if it is ready, where it landed. */
  observe(listener: (observation: Observation) => void, watch: Watch | null): ProbeSubscription;
  /** Keeps what is seen from now on for the next listener, whose wasm has yet to load. */
  hold(watch: Watch): void;
  /** Tells the listeners so far, such as the CLI, that the page's own recorder starts only now. */
  announceRecorder(): void;
  /** Reports the changes of text, address and title that are still held back. */
  flush(): void;
  /** The page's address, viewport, locale and time zone. */
  start(): Start;

  /** While a replay drives the page, no input counts as a person's. */
  setDriven(driven: boolean): void;
  /** Why the target cannot be used now, or `null`. */
  find(target: Target): Miss | null;
  /** Does a gesture with synthetic events. An address must be on the page's origin. */
  perform(gesture: Gesture): Miss | null;
  /** Prepares a gesture for real input events: scrolls to its target, and gives it the focus if it needs that. */
  aim(gesture: Gesture): Aim;
  /** Answers the next dialogs as these were, and dismisses any other. With `null`, dialogs are shown again. */
  answerDialogs(dialogs: Dialog[] | null): void;

  /** Every run of text that is visible, in the form in which steps record text. */
  visibleText(): string[];
  /** For each field, whether the page has it and it is not empty. */
  areFilled(fields: Target[]): boolean[];

  /** The traits of each text field. */
  inputs(): InputTraits[];
  /** Makes the fields with these traits invisible, for a screenshot, and shows all others again. */
  hideInputs(inputs: InputTraits[]): void;
}
