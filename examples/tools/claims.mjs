// An insurer with two policies, for flows/claim.json.
const POLICIES = ["HP-204816", "HP-731905"];

let claims = 0;

/** @type {import("./serve.mjs").Tool} */
export function findPolicy({ number }) {
  const written = String(number)
    .toUpperCase()
    .replace(/^(..)[- ]?/, "$1-");
  return { status: 200, body: { found: POLICIES.includes(written), number: written } };
}

/** @type {import("./serve.mjs").Tool} */
export function fileClaim({ policy, items, iban }) {
  if (!POLICIES.includes(String(policy)) || !Array.isArray(items) || !iban) {
    return { status: 400, body: { error: "give a known policy, the items and an IBAN" } };
  }
  claims += 1;
  const cents = items.reduce((sum, item) => sum + Math.round(item?.cost * 100), 0);
  return { status: 201, body: { reference: `CL-${5000 + claims}`, total: cents / 100 } };
}
