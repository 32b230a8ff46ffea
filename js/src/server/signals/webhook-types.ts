import type { Alarm } from "../admin/types.ts";

/** A receiver of webhooks. */
export interface WebhookTarget {
  /** An http or https URL. Redirects are not followed. */
  url: string;
  /** `whsec_` and 24 to 64 random bytes in base64, as Standard Webhooks specifies. */
  secret: string;
}

/** The body of a webhook. */
export interface WebhookPayload {
  type: "alarm.raised" | "alarm.ended" | "alarm.answered";
  /** When the event happened, in ISO 8601. */
  timestamp: string;
  data: Alarm;
}
