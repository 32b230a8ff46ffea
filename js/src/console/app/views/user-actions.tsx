import type { UserDetail } from "../../../server/admin/types.ts";
import { postAction } from "../api.ts";
import { ConfirmButton, UnlockButton } from "../components/confirm.tsx";

/** How long a download's object URL stays valid. Safari reads it after the click has returned. */
const DOWNLOAD_URL_LIFETIME_MS = 60_000;

async function downloadExport(userId: string): Promise<void> {
  const file = new Blob([JSON.stringify(await postAction("export", { userId }), null, 2)]);
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: `stillyou-${userId}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_URL_LIFETIME_MS);
}

async function deleteUser(userId: string): Promise<void> {
  await postAction("delete", { userId });
  location.hash = "#users";
}

/** The actions on a whole user. */
export function UserActions({ user: { userId, locked } }: { user: UserDetail }) {
  return (
    <div class="row">
      {locked && <UnlockButton userId={userId} />}
      <ConfirmButton
        label="Export"
        question={`Export the data of ${userId}?`}
        successMessage="Exported."
        action={() => downloadExport(userId)}
      >
        The file holds their profile, which is biometric data, with their devices and history.
      </ConfirmButton>
      <ConfirmButton
        label="Reset profile"
        question={`Reset the profile of ${userId}?`}
        successMessage="The profile was reset."
        isDestructive
        action={() => postAction("reset", { userId })}
      >
        What stillyou has learned is erased, and the user enrolls again after their next authentication.
      </ConfirmButton>
      <ConfirmButton
        label="Delete"
        question={`Delete the data of ${userId}?`}
        successMessage="The user’s data was deleted."
        isDestructive
        action={() => deleteUser(userId)}
      >
        Their profile, consent, devices and history are erased for good. Their account in your app is not
        affected.
      </ConfirmButton>
    </div>
  );
}
