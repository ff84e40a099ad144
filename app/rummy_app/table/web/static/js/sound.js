/** The table's sounds, synthesised so that there is nothing to download. */

import { preferences } from "./preferences.js";

/** Notes in hertz. */
const TUNES = {
  meld: [523, 659, 784],
  layoff: [659, 784],
  knock: [262, 262],
  gin: [523, 659, 784, 1047],
  turn: [880],
  tick: [1320],
  refused: [196, 165],
  won: [523, 659, 784, 1047, 784, 1047],
  lost: [440, 392, 330],
};
const NOTE_SECONDS = 0.09;
const FLICK_SECONDS = 0.07;

let context = null;

// Browsers allow sound only once the page has been touched.
for (const gesture of ["click", "keydown"]) {
  addEventListener(gesture, () => (context ??= new AudioContext()).resume(), { capture: true });
}

export function playTune(name) {
  if (!audible()) return;
  TUNES[name].forEach((frequency, place) => {
    const note = new OscillatorNode(context, { type: "triangle", frequency });
    sound(note, note, { delay: place * NOTE_SECONDS, seconds: 3 * NOTE_SECONDS, gain: 0.1 });
  });
}

/** The sound of cards sliding: a burst of filtered noise for each. */
export function playCards(count = 1) {
  if (!audible()) return;
  const { sampleRate } = context;
  const buffer = new AudioBuffer({ sampleRate, length: Math.ceil(sampleRate * FLICK_SECONDS) });
  buffer.copyToChannel(
    buffer.getChannelData(0).map(() => 2 * Math.random() - 1),
    0,
  );
  for (let card = 0; card < count; card++) {
    const noise = new AudioBufferSourceNode(context, { buffer });
    const filter = new BiquadFilterNode(context, { type: "bandpass", frequency: 2400 });
    const envelope = { delay: card * FLICK_SECONDS, seconds: FLICK_SECONDS, gain: 0.5 };
    sound(noise, noise.connect(filter), envelope);
  }
}

function audible() {
  return context !== null && !preferences.muted;
}

function sound(source, output, { delay, seconds, gain }) {
  const start = context.currentTime + delay;
  const fade = new GainNode(context);
  fade.gain.setValueAtTime(gain, start).exponentialRampToValueAtTime(0.001, start + seconds);
  output.connect(fade).connect(context.destination);
  source.start(start);
  source.stop(start + seconds);
}
