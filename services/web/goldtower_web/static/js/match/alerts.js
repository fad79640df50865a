// The chime for a player who is looking elsewhere.

import { readStored } from "../storage.js";

const NOTES_HZ = [659, 988];
const NOTE_SECONDS = 0.13;
const FADE_SECONDS = 0.5;

let audio = null;

export function chime() {
  // A browser allows no sound until the page has been touched.
  if (readStored("muted") || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  audio.resume();
  for (const [index, frequency] of NOTES_HZ.entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const [note, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.15, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + FADE_SECONDS);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + FADE_SECONDS);
  }
}
