/** The phone's microphone, with the browser's voice processing off. */

/** @typedef {{first: number, samples: Int16Array}} Packet `first` counts samples since opening. */

const UNPROCESSED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const STALLED_MS = 2000;
const SILENCE_DB = -100;
/** @type {Record<string, string | undefined>} By the name of the browser's error. */
const ADVICE = {
  NotAllowedError: "The microphone is blocked. Allow it in the browser’s settings for this page.",
  NotFoundError: "This device has no microphone. Plug one in, or use a phone.",
};
const BUSY = "The microphone would not start. Close any call or app that is using it.";
const INSECURE = "A browser gives its microphone only to an https link. Scan the host’s code.";

export class MicrophoneError extends Error {}

export class Microphone {
  /** In dB below full scale, over the latest packet. */
  level = SILENCE_DB;
  /** @type {(packet: Packet) => void} */
  onPacket = () => {};
  #audio;
  #track;
  #heardAt = performance.now();

  /** Fails with a `MicrophoneError` whose message says what to do. */
  static async open() {
    if (!navigator.mediaDevices) throw new MicrophoneError(INSECURE);
    const stream = await navigator.mediaDevices
      .getUserMedia({ audio: UNPROCESSED })
      .catch((error) => {
        throw new MicrophoneError(ADVICE[error.name] ?? BUSY);
      });
    const microphone = new Microphone(stream);
    await microphone.#start(stream).catch((error) => {
      microphone.close();
      throw error;
    });
    return microphone;
  }

  /** @param {MediaStream} stream */
  constructor(stream) {
    [this.#track] = stream.getAudioTracks();
    this.#audio = new AudioContext({ latencyHint: "playback" });
  }

  get rate() {
    return this.#audio.sampleRate;
  }

  /** False once a locked screen or a call has taken the microphone away. */
  get working() {
    const flowing = performance.now() - this.#heardAt < STALLED_MS;
    return flowing && this.#track.readyState === "live" && !this.#track.muted;
  }

  get neverStarted() {
    return this.#audio.state === "suspended" && this.#audio.currentTime === 0;
  }

  close() {
    this.onPacket = () => {};
    this.#track.stop();
    this.#audio.close();
  }

  /** @param {MediaStream} stream */
  async #start(stream) {
    await this.#audio.audioWorklet.addModule(new URL("worklet.js", import.meta.url));
    const packer = new AudioWorkletNode(this.#audio, "packer", {
      channelCount: 1,
      channelCountMode: "explicit",
    });
    packer.port.onmessage = (/** @type {MessageEvent<Packet>} */ { data }) => {
      const power = data.samples.reduce((total, sample) => total + (sample / 32768) ** 2, 0);
      this.level = Math.max(10 * Math.log10(power / data.samples.length), SILENCE_DB);
      this.#heardAt = performance.now();
      if (!this.#track.muted) this.onPacket(data);
    };
    // The packer's output is silence. Safari runs only the nodes that lead to the loudspeaker.
    this.#audio.createMediaStreamSource(stream).connect(packer).connect(this.#audio.destination);
    this.#heardAt = performance.now();
  }
}
