// The installed browsers, headless, and kept from calling their makers.
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";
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

/** A Puppeteer browser, since Playwright drives only its own build of Firefox. */
export const launchFirefox = () =>
  puppeteer.launch({
    browser: "firefox",
    executablePath: firefoxPath(),
    extraPrefsFirefox: {
      "app.normandy.enabled": false,
      "datareporting.policy.dataSubmissionEnabled": false,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "network.dns.disabled": true,
      "toolkit.telemetry.enabled": false,
    },
  });
