import type { AuditAction, AuditEntry, Page, PageQuery } from "../admin/types.ts";
import { createRowId } from "../store/row-id.ts";
import { formatTime, type GetTime } from "../time.ts";
import { type HistoryTables, selectUserId, toStorableText } from "./tables.ts";
import type { Timeline } from "./timeline.ts";

/** One action to record. */
export interface AuditRecord {
  readonly action: AuditAction;
  readonly operator: string;
  readonly userTag?: string;
  readonly detail?: string;
}

/** The actions that also appear in the user's timeline. The person can export that, so it names no operator. */
const TIMELINE_DESCRIPTIONS: Partial<Record<AuditAction, string>> = {
  unlock: "An operator unlocked all sessions and devices.",
  "forget-device": "An operator removed a device.",
  "revoke-devices": "All device keys were revoked.",
  reset: "The profile was reset.",
};

/** The log of what operators and the app have done. */
export class AuditLog {
  readonly #tables: HistoryTables;
  readonly #timeline: Timeline;
  readonly #getTime: GetTime;

  constructor(tables: HistoryTables, timeline: Timeline, getTime: GetTime) {
    this.#tables = tables;
    this.#timeline = timeline;
    this.#getTime = getTime;
  }

  async add({ action, operator, userTag, detail }: AuditRecord): Promise<void> {
    const now = this.#getTime();
    const row = {
      id: createRowId(now),
      user_tag: userTag,
      at: now,
      operator: toStorableText(operator),
      action,
      detail,
    };
    await this.#tables.executeIfEnabled((db) => db.insertInto("stillyou_audit").values(row).execute());
    const description = TIMELINE_DESCRIPTIONS[action];
    if (userTag && description) await this.#timeline.add({ userTag, now }, "operator-action", description);
  }

  list(query: PageQuery): Promise<Page<AuditEntry>> {
    return this.#tables.readPage(
      (db) => db.selectFrom("stillyou_audit").selectAll().select(selectUserId("stillyou_audit")),
      query,
      ({ id, at, operator, action, user_id, user_tag, detail }) => ({
        id,
        at: formatTime(at),
        operator,
        action: action as AuditAction,
        userId: user_id,
        userTag: user_tag,
        detail,
      }),
    );
  }
}
