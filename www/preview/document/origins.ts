/** From a site's address, as its owner types it, to the origins that a browser sends. */

export function isThisComputer(address: string): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(new URL(address).hostname);
}

/** The address with its scheme, or nothing if it is no site's. */
export function siteUrl(typed: string): URL | undefined {
  const text = typed.trim();
  const hasScheme = /^[a-z]+:\/\//i.test(text);
  if (/\s/.test(text) || !URL.canParse(hasScheme ? text : `https://${text}`)) return undefined;
  const url = new URL(hasScheme ? text : `https://${text}`);
  if (
    !/^https?:$/.test(url.protocol) ||
    url.username ||
    !/^([\w-]+(\.[\w-]+)+|localhost|\[.+\])$/.test(url.hostname)
  )
    return undefined;
  if (!hasScheme && isThisComputer(url.href)) url.protocol = "http:";
  return url;
}

/** A site's origin with and without `www.`, since its owner seldom knows which one visitors end up on. */
export function originsOfSite(typed: string): string[] {
  const url = siteUrl(typed);
  if (!url) return [];
  if (isThisComputer(url.href) || !/\.[a-z][\w-]*$/.test(url.hostname)) return [url.origin];
  const twin = new URL(url);
  twin.hostname = url.hostname.startsWith("www.") ? url.hostname.slice("www.".length) : `www.${url.hostname}`;
  return [url.origin, twin.origin];
}
