import { signal } from "@preact/signals";

/** The dialog that the header has opened. Just after publishing, `share` has the server's warnings. */
export const shownDialog = signal<
  { name: "signIn" | "publish" | "share" | "versions"; warnings?: string[] } | undefined
>(undefined);

export function showDialog(name: NonNullable<typeof shownDialog.value>["name"], warnings?: string[]): void {
  shownDialog.value = { name, warnings };
}

export function closeDialog(): void {
  shownDialog.value = undefined;
}
