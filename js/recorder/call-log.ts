// The class behind `callLog`. Each member only forwards to the recorder's wasm.

import { Recorder } from '#wasm/recorder';
import type * as Log from '../contracts/call-log.js';
import type { ToolResult } from '../contracts/hub.js';
import type { ReplayReport } from '../contracts/replayer.js';
import { hub } from '../polyfill/hub.js';
import { loadPart } from '../runtime/parts.js';
import { wasmState } from '../runtime/wasm.js';
import { CALL_EVENT, ChangeEvent, detailOnDemand } from './events.js';
import { replayServices } from './replay.js';
import { startOnFirstUse, startRecorder } from './start.js';

/** The page's own log is the first one made, and captures from the start. */
let made = 0;

/** The page's tool calls, masked, and kept in IndexedDB. */
export class CallLog extends EventTarget implements Log.CallLogApi {
  #opened?: Recorder;
  #heard = false;

  constructor(options?: Log.CallLogOptions) {
    super();
    const change = (reason: Log.ChangeReason, startedAt: number, turn?: number) => {
      const detail = detailOnDemand(this.#running, reason, startedAt, turn);
      if (this.#heard) this.dispatchEvent(new ChangeEvent('change', detail));
      window.dispatchEvent(new ChangeEvent(CALL_EVENT, detail));
    };
    const { limit, persist = true } = options ?? {};
    const isShared = made++ === 0;
    const open = () => {
      this.#opened = new Recorder({ change }, hub, limit, Boolean(persist), isShared);
      if (isShared) this.#opened.capture();
    };
    if (isShared) startOnFirstUse(open);
    else if (startRecorder()) open();
  }

  /** Absent on a server, and where the page blocks WebAssembly. The log is then empty. */
  get #recorder(): Recorder | undefined {
    startRecorder();
    return this.#opened;
  }

  get #running(): Recorder {
    if (this.#recorder) return this.#recorder;
    throw new Error(wasmState().failure ?? 'The call log works only in a page.');
  }

  /** The recorder, once it has what the page did up to this moment. */
  get #current(): Recorder | undefined {
    this.#recorder?.flushFlow();
    return this.#recorder;
  }

  override addEventListener(
    type: 'change',
    listener: (event: CustomEvent<Log.ChangeDetail>) => void,
    options?: AddEventListenerOptions | boolean,
  ): void;
  override addEventListener(...args: Parameters<EventTarget['addEventListener']>): void;
  override addEventListener(...args: unknown[]): void {
    this.#heard = true;
    super.addEventListener(...(args as Parameters<EventTarget['addEventListener']>));
  }

  /** Logs the page's calls here from now on. @internal */
  capture(): boolean {
    this.#recorder?.capture();
    return Boolean(this.#recorder);
  }

  get ready(): Promise<void> {
    return this.#recorder?.ready() ?? Promise.resolve();
  }
  get persistent(): boolean {
    return this.storage === 'saving';
  }
  get storage(): Log.StorageState {
    return this.#recorder?.storage() ?? 'memory';
  }
  get storageWasCleared(): boolean {
    return this.#recorder?.storageWasCleared() ?? false;
  }
  get size(): number {
    return this.#recorder?.size() ?? 0;
  }
  get entries(): Log.Entry[] {
    return (this.#current?.entries() ?? []) as Log.Entry[];
  }
  get limit(): number {
    return this.#recorder?.limit() ?? 0;
  }
  set limit(limit: number) {
    this.#recorder?.setLimit(limit);
  }
  get evicted(): number {
    return this.#recorder?.evicted() ?? 0;
  }
  get visit(): string {
    return this.#recorder?.visit() ?? '';
  }
  get registrations(): Log.RegistrationEvent[] {
    return this.#recorder?.registrations() ?? [];
  }
  get masking(): Required<Log.MaskingOptions> {
    return this.#recorder?.masking() ?? { names: [], exempt: [] };
  }
  get flows(): Log.FlowSummary[] {
    return this.#current?.flows() ?? [];
  }
  get currentFlow(): string | undefined {
    return this.#recorder?.currentFlow();
  }
  get imports(): Log.ImportedReport[] {
    return this.#recorder?.imports() ?? [];
  }

  getFlow(id: string): Log.Flow | undefined {
    return this.#current?.getFlow(String(id));
  }
  startFlow(name?: string): string | undefined {
    return this.#recorder?.startFlow(String(name ?? ''));
  }
  configureRecording(options: Partial<Log.RecordingOptions>): void {
    this.#recorder?.configureRecording(options);
  }
  renameFlow(id: string, name: string): boolean {
    return this.#recorder?.renameFlow(String(id), String(name)) ?? false;
  }
  /** @internal */
  idOfCall(call: number): string {
    return this.#running.idOfCall(call);
  }
  get(id: string): Log.Entry | undefined {
    const json = this.getJson(id);
    return json === undefined ? undefined : JSON.parse(json);
  }
  getJson(id: string): string | undefined {
    return this.#current?.getJson(String(id));
  }
  descriptor(key: string): string | undefined {
    return this.#recorder?.descriptor(String(key));
  }
  query(filter?: Log.CallFilter): Log.CallView {
    return this.#running.query(filter);
  }
  async newest(): Promise<Log.CallView> {
    return this.#running.newest();
  }
  subscribe(listener: () => void): () => void {
    this.#recorder?.subscribe(listener);
    return () => this.#recorder?.unsubscribe(listener);
  }

  add(entry: Partial<Log.Entry> & { tool: string }): Log.Entry {
    return this.#running.add(entry);
  }
  update(id: string, patch: Partial<Log.Entry>): Log.Entry | null {
    return this.#recorder?.update(String(id), patch) ?? null;
  }
  remove(id: string | readonly string[]): boolean {
    return this.#recorder?.remove([id].flat().map(String)) ?? false;
  }
  clear(): void {
    this.#recorder?.leaveFlow();
    this.#recorder?.clear();
  }
  undo(): number {
    return this.#recorder?.undo() ?? 0;
  }
  async flush(): Promise<boolean> {
    return this.#current?.flush() ?? false;
  }

  toJSON(options?: number | Omit<Log.ExportOptions, 'onProgress'>): string {
    // `JSON.stringify(callLog)` passes a property's name.
    const space = typeof options === 'string' ? 0 : options;
    return (this.#current ?? this.#running).exportNow(typeof options === 'object' ? { ...options } : { space });
  }
  async exportAsync(options?: Log.ExportOptions): Promise<string> {
    return (this.#current ?? this.#running).exportAsync({ ...options });
  }
  import(source: Log.ImportSource): number {
    return this.#running.importNow(source);
  }
  async importAsync(source: Log.ImportSource | Blob, options?: Log.ImportOptions): Promise<number> {
    return this.#running.importAsync(source, { ...options });
  }

  async replay(id: string, params?: unknown): Promise<ToolResult> {
    return this.#running.replay(String(id), params);
  }
  async replayAll(options: Log.ReplayAllOptions = {}): Promise<ReplayReport> {
    const [replayer] = await Promise.all([loadPart('replayer'), this.ready]);
    const chosen = () =>
      this.exportAsync({ ids: options.ids ?? this.#running.originalIds(), space: 0, personal: 'keep' });
    return replayer.replayAll(options.resume ? undefined : await chosen(), replayServices(this), options);
  }

  pushToDataLayer(id: string): boolean {
    return this.#recorder?.pushToDataLayer(String(id)) ?? false;
  }
  autoPushToDataLayer(): () => void {
    let wants = true;
    this.#recorder?.wantDataLayer(true);
    return () => {
      if (wants) this.#recorder?.wantDataLayer(false);
      wants = false;
    };
  }

  configureMasking(options: Log.MaskingOptions): void {
    this.#recorder?.configureMasking(options);
  }
  maskJson(json: string, descriptor?: string): string {
    return this.#running.maskJson(json, descriptor);
  }
  /** @internal */
  maskDescriptor(descriptor: string): string {
    return this.#running.maskDescriptor(descriptor);
  }
  clearJson(json: string, descriptor?: string): string {
    return this.#running.clearJson(json, descriptor);
  }
  /** @internal */
  people(): unknown {
    return this.#running.people();
  }
  /** @internal */
  learnPeople(people: unknown): void {
    this.#running.learnPeople(people);
  }
  /** @internal */
  seal(text: string): string {
    return this.#running.seal(text);
  }
  /** @internal */
  unseal(sealed: string): string | undefined {
    return this.#running.unseal(sealed);
  }
}
