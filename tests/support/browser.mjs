// The installed browsers, headless, and kept from calling their makers.
import { chromium, firefox } from "playwright-core";
import { chromiumPath, firefoxPath } from "../../scripts/setup/browser.mjs";

export const launchChromium = () =>
  chromium.launch({
    executablePath: chromiumPath(),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-quic",
      "--no-pings",
    ],
  });

/** A stock Firefox, driven over WebDriver BiDi. */
export const launchFirefox = () =>
  firefox.launch({
    channel: "moz-firefox",
    executablePath: firefoxPath(),
    firefoxUserPrefs: {
      "app.normandy.enabled": false,
      "datareporting.policy.dataSubmissionEnabled": false,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "network.dns.disabled": true,
      "toolkit.telemetry.enabled": false,
    },
  });
