/** Numbers from 0 to 1 that depend only on the seed, which `SEED` in the environment replaces. */
export function seeded(seed) {
  let state = Number(process.env.SEED ?? seed);
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}
