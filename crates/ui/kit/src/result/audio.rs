//! Plays a sound with Web Audio, since a page's policy may refuse `data:` and `blob:` media.

use gloo_timers::callback::Timeout;
use js_sys::{ArrayBuffer, Float32Array, Promise, Uint8Array};
use leptos::{prelude::*, task::spawn_local};
use machvive_model::duration_text;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::{tree, well};
use crate::{Glyph, Icon, Json, format};

const SAMPLE_RATE: f32 = 44_100.0;
const WAVEFORM_BARS: u32 = 80;
/// How many samples give a bar its height.
const SAMPLES_PER_BAR: u32 = 512;

#[wasm_bindgen]
extern "C" {
    type OfflineAudioContext;
    #[wasm_bindgen(constructor, catch)]
    fn new(channels: u32, length: u32, sample_rate: f32) -> Result<OfflineAudioContext, JsValue>;
    #[wasm_bindgen(method, js_name = decodeAudioData)]
    fn decode(this: &OfflineAudioContext, bytes: &ArrayBuffer) -> Promise;

    #[derive(Clone)]
    type AudioBuffer;
    #[wasm_bindgen(method, getter, js_name = duration)]
    fn seconds(this: &AudioBuffer) -> f64;
    #[wasm_bindgen(method, js_name = getChannelData)]
    fn samples(this: &AudioBuffer, channel: u32) -> Float32Array;

    type AudioContext;
    #[wasm_bindgen(constructor, catch)]
    fn new() -> Result<AudioContext, JsValue>;
    #[wasm_bindgen(method, getter)]
    fn destination(this: &AudioContext) -> JsValue;
    #[wasm_bindgen(method, js_name = createBufferSource)]
    fn create_source(this: &AudioContext) -> AudioBufferSourceNode;
    #[wasm_bindgen(method)]
    fn close(this: &AudioContext);

    type AudioBufferSourceNode;
    #[wasm_bindgen(method, setter)]
    fn set_buffer(this: &AudioBufferSourceNode, sound: &AudioBuffer);
    #[wasm_bindgen(method)]
    fn connect(this: &AudioBufferSourceNode, destination: &JsValue);
    #[wasm_bindgen(method)]
    fn start(this: &AudioBufferSourceNode);
}

/// A sound's waveform and a button that plays it.
#[component]
pub(super) fn AudioBlock(bytes: Uint8Array, block: Json) -> impl IntoView {
    let size = format::bytes(bytes.length() as usize);
    let decoded = RwSignal::new_local(None);
    spawn_local(async move { _ = decoded.try_set(Some(decode(&bytes).await)) });
    move || match decoded.get() {
        None => well(Some("Audio"), ().into_any()),
        Some(Err(_)) => tree(Some("Audio that cannot be played here"), block.clone()),
        Some(Ok(sound)) => {
            let caption = format!("Audio, {}, {size}", duration_text(sound.seconds() * 1e3));
            well(Some(&caption), view! { class = "mv", <Player sound /> }.into_any())
        }
    }
}

async fn decode(bytes: &Uint8Array) -> Result<AudioBuffer, JsValue> {
    let decoder = OfflineAudioContext::new(1, 1, SAMPLE_RATE)?;
    Ok(JsFuture::from(decoder.decode(&bytes.buffer())).await?.unchecked_into())
}

#[component]
fn Player(sound: AudioBuffer) -> impl IntoView {
    let bars = waveform(&sound.samples(0));
    let playback = RwSignal::new_local(None::<Playback>);
    let is_playing = move || playback.read().is_some();
    let toggle = move |_| {
        let next = if is_playing() { None } else { Playback::start(&sound, move || _ = playback.try_set(None)).ok() };
        playback.set(next);
    };
    let face = move || {
        let (glyph, words) = if is_playing() { (Glyph::STOP, "Stop") } else { (Glyph::PLAY, "Play") };
        view! { class = "mv", <Icon glyph /> {words} }
    };
    view! { class = "mv",
        <div class="block-audio" class:playing=is_playing>
            <button type="button" class="btn small" on:click=toggle>{face}</button>
            <svg viewBox=format!("0 -1.1 {WAVEFORM_BARS} 2.2") preserveAspectRatio="none" aria-hidden="true">
                <path d=bars />
            </svg>
        </div>
    }
}

/// An SVG path of vertical bars, each as high as the sound is loud there.
fn waveform(samples: &Float32Array) -> String {
    let bar = |index: u32| {
        let start = samples.length() / WAVEFORM_BARS * index;
        let window = samples.subarray(start, start + SAMPLES_PER_BAR).to_vec();
        let peak = window.into_iter().fold(0.04_f32, |peak, sample| peak.max(sample.abs())).min(1.0);
        format!("M{index}.5 {peak:.2}V-{peak:.2}")
    };
    (0..WAVEFORM_BARS).map(bar).collect()
}

/// A sound that is playing. Dropping it stops the sound.
struct Playback {
    context: AudioContext,
    _end: Timeout,
}

impl Playback {
    fn start(sound: &AudioBuffer, on_end: impl FnOnce() + 'static) -> Result<Self, JsValue> {
        /// The speakers take a moment to start.
        const LATENCY_MS: f64 = 300.0;
        let context = AudioContext::new()?;
        let source = context.create_source();
        source.set_buffer(sound);
        source.connect(&context.destination());
        source.start();
        Ok(Self { context, _end: Timeout::new((sound.seconds() * 1e3 + LATENCY_MS) as u32, on_end) })
    }
}

impl Drop for Playback {
    fn drop(&mut self) {
        self.context.close();
    }
}
