import type { Box } from "./image.ts";

// The faces are drawn on a square of 100, so that no emoji font is needed.
const line = (path: string): string =>
  `<path d="${path}" fill="none" stroke="#5d4037" stroke-width="5" stroke-linecap="round"/>`;
const eye = (x: number): string => `<ellipse cx="${x}" cy="40" rx="5" ry="8" fill="#5d4037"/>`;
const heart = (x: number): string => `<path d="M${x} 52c-26-18-8-32 0-20c8-12 26 2 0 20" fill="#e53935"/>`;
const EYES = eye(34) + eye(66);
const SMILE = line("M28 64q22 22 44 0");
const FROWN = line("M32 76q18-18 36 0");
const TONGUE = `<path d="M39 66v10a11 11 0 0 0 22 0v-10" fill="#ec407a"/>${line("M28 63q22 8 44 0")}`;
const WINK = eye(34) + line("M58 42q8-7 16 0");

const FACES = {
  smiling_face: EYES + SMILE,
  grinning_face: `${EYES}<path d="M26 60a24 24 0 0 0 48 0z" fill="white" stroke="#5d4037" stroke-width="4"/>`,
  winking_face: WINK + SMILE,
  face_with_tongue: EYES + TONGUE,
  winking_face_with_tongue: WINK + TONGUE,
  smiling_face_with_sunglasses: `<path d="M12 30h76v8q-2 16-18 16t-18-14h-4q-2 14-18 14t-18-16z" fill="#212121"/>${SMILE}`,
  smiling_face_with_heart_eyes: heart(32) + heart(68) + SMILE,
  neutral_face: EYES + line("M32 70h36"),
  frowning_face: EYES + FROWN,
  crying_face: `${EYES + FROWN}<path d="M24 50q-12 20 0 20t0-20" fill="#29b6f6"/>`,
  angry_face: EYES + FROWN + line("M24 24l18 8M76 24l-18 8"),
  astonished_face: `${EYES}<circle cx="50" cy="72" r="11" fill="#5d4037"/>`,
};

export const EMOJI_NAMES = Object.keys(FACES) as (keyof typeof FACES)[];

/** A round face that covers the whole box, corners too. */
export function emojiOver([left, top, right, bottom]: Box, name: keyof typeof FACES): string {
  const side = Math.hypot(right - left, bottom - top);
  const place = `translate(${(left + right - side) / 2} ${(top + bottom - side) / 2}) scale(${side / 100})`;
  return `<g transform="${place}"><circle cx="50" cy="50" r="50" fill="#ffca28"/>${FACES[name]}</g>`;
}
