/** Runs on the audio thread: cuts the microphone's sound into packets of 16-bit samples. */

/** @type {{AudioWorkletProcessor: any, registerProcessor: Function, sampleRate: number}} */
const scope = /** @type {any} */ (globalThis);
const PACKET_SECONDS = 0.1;
const QUANTUM = 128; // samples in each call

class Packer extends scope.AudioWorkletProcessor {
  #samples = new Int16Array(Math.round(scope.sampleRate * PACKET_SECONDS));
  #filled = 0;
  #first = 0;

  /** @param {Float32Array[][]} inputs */
  process([[sound = new Float32Array(QUANTUM)]]) {
    for (const value of sound) {
      this.#samples[this.#filled++] = Math.max(-32768, Math.min(Math.round(value * 32768), 32767));
      if (this.#filled < this.#samples.length) continue;
      this.port.postMessage({ first: this.#first, samples: this.#samples });
      this.#first += this.#filled;
      this.#filled = 0;
    }
    return true;
  }
}

scope.registerProcessor("packer", Packer);
