// Where a visitor came from, for the flow's owner to read beside the result.

const CAMPAIGN_KEYS = ["utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content"] as const;

export type Source = Partial<Record<"page" | "referrer" | (typeof CAMPAIGN_KEYS)[number], string>>;

/** The present page, with nothing else of its query or of its referrer's address, since those may hold secrets. */
export function pageSource(): Source | undefined {
  if (!globalThis.document || !globalThis.location?.protocol.startsWith("http")) return undefined;
  const query = new URLSearchParams(location.search);
  const source: Source = { page: location.origin + location.pathname };
  if (document.referrer.startsWith("http")) source.referrer = new URL(document.referrer).origin;
  for (const key of CAMPAIGN_KEYS) source[key] = query.get(key) || undefined;
  return source;
}
