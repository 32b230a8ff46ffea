import type { Page, PageQuery, TimelineEntry } from "../admin/types.ts";
import { createRowId } from "../store/row-id.ts";
import { formatTime } from "../time.ts";
import type { HistoryTables } from "./tables.ts";

/** Whose timeline an entry goes to, and its time. */
export interface TimelineSubject {
  readonly userTag: string;
  readonly sessionTag?: string;
  readonly now: number;
}

/** The notable events of each user. Routine decisions are only counted. */
export class Timeline {
  readonly #tables: HistoryTables;

  constructor(tables: HistoryTables) {
    this.#tables = tables;
  }

  async add({ userTag, sessionTag, now }: TimelineSubject, type: TimelineEntry["type"], description: string) {
    const row = {
      id: createRowId(now),
      user_tag: userTag,
      session_tag: sessionTag,
      at: now,
      type,
      description,
    };
    await this.#tables.executeIfEnabled((db) => db.insertInto("stillyou_timeline").values(row).execute());
  }

  list(userTag: string, query: PageQuery): Promise<Page<TimelineEntry>> {
    return this.#tables.readPage(
      (db) => db.selectFrom("stillyou_timeline").selectAll().where("user_tag", "=", userTag),
      query,
      ({ id, at, type, session_tag, description }) => ({
        id,
        at: formatTime(at),
        type: type as TimelineEntry["type"],
        sessionTag: session_tag,
        description,
      }),
    );
  }
}
