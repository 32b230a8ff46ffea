openapi: 3.1.0
info:
  title: stillyou-server
  version: 0.2.0
  description: The guard and admin routes. docs/service.md describes the service, and docs/protocol.md the page's endpoint.
  license: { name: MIT, identifier: MIT }
servers: [{ url: "http://127.0.0.1:8787" }]
security: [{ adminToken: [] }]
paths:
  /guard/require-owner:
    post:
      operationId: requireOwner
      summary: Passes a fresh authentication or a proof of `owner`, and spends the proof. Any method does the same.
      security: [{ serviceToken: [] }, {}]
      parameters:
        [
          { $ref: "#/components/parameters/identity" },
          { $ref: "#/components/parameters/proof" },
          { $ref: "#/components/parameters/fetchMode" },
          { $ref: "#/components/parameters/method" },
          { $ref: "#/components/parameters/uri" },
        ]
      responses:
        "204": { $ref: "#/components/responses/Passed" }
        "401": { $ref: "#/components/responses/Refused" }
        default: { $ref: "#/components/responses/Error" }
  /guard/require-owner/recognized-within/{milliseconds}:
    post:
      operationId: requireRecentOwner
      summary: As `requireOwner`, but a proof also passes if the owner was recognized this recently.
      security: [{ serviceToken: [] }, {}]
      parameters:
        [
          { name: milliseconds, in: path, required: true, schema: { type: integer, minimum: 0 } },
          { $ref: "#/components/parameters/identity" },
          { $ref: "#/components/parameters/proof" },
          { $ref: "#/components/parameters/fetchMode" },
          { $ref: "#/components/parameters/method" },
          { $ref: "#/components/parameters/uri" },
        ]
      responses:
        "204": { $ref: "#/components/responses/Passed" }
        "401": { $ref: "#/components/responses/Refused" }
        default: { $ref: "#/components/responses/Error" }
  /guard/reject-intruder:
    post:
      operationId: rejectIntruder
      summary: Passes all but a session latched as `intruder`. Any method does the same.
      security: [{ serviceToken: [] }, {}]
      parameters:
        [
          { $ref: "#/components/parameters/identity" },
          { $ref: "#/components/parameters/proof" },
          { $ref: "#/components/parameters/fetchMode" },
          { $ref: "#/components/parameters/method" },
          { $ref: "#/components/parameters/uri" },
        ]
      responses:
        "204": { $ref: "#/components/responses/Passed" }
        "401": { $ref: "#/components/responses/Refused" }
        default: { $ref: "#/components/responses/Error" }
  /admin/api/overview:
    get:
      operationId: getOverview
      summary: Statistics over a period.
      parameters: [{ name: days, in: query, schema: { type: integer, minimum: 1, maximum: 400, default: 7 } }]
      responses:
        {
          "200":
            {
              description: OK,
              content: { application/json: { schema: { $ref: "#/components/schemas/Overview" } } },
            },
          default: { $ref: "#/components/responses/Error" },
        }
  /admin/api/alarms:
    get:
      operationId: listAlarms
      summary: Alarms, newest first.
      parameters:
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
        - { name: userId, in: query, schema: { type: string } }
        - { name: label, in: query, schema: { type: string, enum: ["true", "false", none] } }
      responses:
        {
          "200":
            {
              description: OK,
              content: { application/json: { schema: { $ref: "#/components/schemas/AlarmPage" } } },
            },
          default: { $ref: "#/components/responses/Error" },
        }
  /admin/api/locks:
    get:
      operationId: listLocks
      summary: Alarms whose latch is in force.
      parameters:
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
      responses:
        {
          "200":
            {
              description: OK,
              content: { application/json: { schema: { $ref: "#/components/schemas/AlarmPage" } } },
            },
          default: { $ref: "#/components/responses/Error" },
        }
  /admin/api/users:
    get:
      operationId: listUsers
      summary: Users, by id.
      parameters:
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
        - { name: prefix, in: query, schema: { type: string } }
      responses:
        {
          "200":
            {
              description: OK,
              content: { application/json: { schema: { $ref: "#/components/schemas/UserPage" } } },
            },
          default: { $ref: "#/components/responses/Error" },
        }
  /admin/api/user:
    get:
      operationId: getUser
      summary: One user, or 404.
      parameters: [{ $ref: "#/components/parameters/userId" }]
      responses:
        {
          "200":
            {
              description: OK,
              content: { application/json: { schema: { $ref: "#/components/schemas/UserDetail" } } },
            },
          default: { $ref: "#/components/responses/Error" },
        }
  /admin/api/timeline:
    get:
      operationId: listTimeline
      summary: A user's history, newest first.
      parameters:
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
        - { $ref: "#/components/parameters/userId" }
      responses:
        {
          "200":
            {
              description: OK,
              content: { application/json: { schema: { $ref: "#/components/schemas/TimelinePage" } } },
            },
          default: { $ref: "#/components/responses/Error" },
        }
  /admin/api/audit:
    get:
      operationId: listAuditLog
      summary: Operators' actions, newest first.
      parameters:
        - { $ref: "#/components/parameters/cursor" }
        - { $ref: "#/components/parameters/limit" }
      responses:
        {
          "200":
            {
              description: OK,
              content: { application/json: { schema: { $ref: "#/components/schemas/AuditPage" } } },
            },
          default: { $ref: "#/components/responses/Error" },
        }
  /admin/api/enforcement:
    get:
      operationId: getEnforcement
      summary: Whose requests the guards refuse.
      responses:
        {
          "200":
            {
              description: OK,
              content: { application/json: { schema: { $ref: "#/components/schemas/EnforcementState" } } },
            },
          default: { $ref: "#/components/responses/Error" },
        }
    post:
      operationId: setEnforcement
      summary: Changes that, on every replica within 5 s.
      requestBody:
        {
          required: true,
          content: { application/json: { schema: { $ref: "#/components/schemas/EnforcementSetting" } } },
        }
      responses:
        {
          "200":
            {
              description: OK,
              content: { application/json: { schema: { $ref: "#/components/schemas/EnforcementState" } } },
            },
          default: { $ref: "#/components/responses/Error" },
        }
  /admin/api/label-alarm:
    post:
      operationId: labelAlarm
      summary: Labels an alarm, or removes its label.
      requestBody:
        {
          required: true,
          content: { application/json: { schema: { $ref: "#/components/schemas/AlarmLabelChange" } } },
        }
      responses:
        {
          "200":
            {
              description: OK,
              content: { application/json: { schema: { $ref: "#/components/schemas/Alarm" } } },
            },
          default: { $ref: "#/components/responses/Error" },
        }
  /admin/api/unlock:
    post:
      operationId: unlockUser
      summary: Ends the latches of a user's sessions and devices.
      requestBody:
        {
          required: true,
          content: { application/json: { schema: { $ref: "#/components/schemas/UserReference" } } },
        }
      responses:
        { "200": { $ref: "#/components/responses/Done" }, default: { $ref: "#/components/responses/Error" } }
  /admin/api/forget-device:
    post:
      operationId: forgetDevice
      summary: Revokes one device key.
      requestBody:
        {
          required: true,
          content: { application/json: { schema: { $ref: "#/components/schemas/DeviceReference" } } },
        }
      responses:
        { "200": { $ref: "#/components/responses/Done" }, default: { $ref: "#/components/responses/Error" } }
  /admin/api/revoke-devices:
    post:
      operationId: revokeDeviceKeys
      summary: Revokes all of a user's device keys.
      requestBody:
        {
          required: true,
          content: { application/json: { schema: { $ref: "#/components/schemas/UserReference" } } },
        }
      responses:
        { "200": { $ref: "#/components/responses/Done" }, default: { $ref: "#/components/responses/Error" } }
  /admin/api/reset:
    post:
      operationId: resetProfile
      summary: Deletes a user's profile, so that they enroll again.
      requestBody:
        {
          required: true,
          content: { application/json: { schema: { $ref: "#/components/schemas/UserReference" } } },
        }
      responses:
        { "200": { $ref: "#/components/responses/Done" }, default: { $ref: "#/components/responses/Error" } }
  /admin/api/export:
    post:
      operationId: exportUser
      summary: Everything that is stored about a user.
      requestBody:
        {
          required: true,
          content: { application/json: { schema: { $ref: "#/components/schemas/UserReference" } } },
        }
      responses:
        {
          "200":
            {
              description: OK,
              content: { application/json: { schema: { $ref: "#/components/schemas/UserExport" } } },
            },
          default: { $ref: "#/components/responses/Error" },
        }
  /admin/api/delete:
    post:
      operationId: deleteUser
      summary: Deletes a user's data.
      requestBody:
        {
          required: true,
          content: { application/json: { schema: { $ref: "#/components/schemas/UserReference" } } },
        }
      responses:
        { "200": { $ref: "#/components/responses/Done" }, default: { $ref: "#/components/responses/Error" } }
  /healthz:
    get:
      operationId: checkHealth
      summary: Reads from the store.
      security: []
      responses:
        { "200": { $ref: "#/components/responses/Done" }, default: { $ref: "#/components/responses/Error" } }
  /metrics:
    get:
      operationId: getMetrics
      summary: This process's metrics.
      responses:
        {
          "200":
            {
              description: The Prometheus text format.,
              content: { text/plain: { schema: { type: string } } },
            },
          default: { $ref: "#/components/responses/Error" },
        }
components:
  securitySchemes:
    adminToken: { type: http, scheme: bearer, description: STILLYOU_ADMIN_TOKEN }
    serviceToken: { type: http, scheme: bearer, description: STILLYOU_SERVICE_TOKEN }
  parameters:
    cursor:
      {
        name: cursor,
        in: query,
        schema: { type: string },
        description: The `nextCursor` of the previous page.,
      }
    limit: { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 200, default: 50 } }
    userId: { name: userId, in: query, required: true, schema: { type: string } }
    identity:
      name: StillYou-Identity
      in: header
      description: An `Identity` or null, as ASCII JSON. It needs the service token. Without it, the identify URL is called.
      schema:
        {
          type: string,
          contentMediaType: application/json,
          contentSchema: { $ref: "#/components/schemas/Identity" },
        }
    proof:
      {
        name: StillYou-Proof,
        in: header,
        schema: { type: string },
        description: "From the browser's header, form field or cookie.",
      }
    fetchMode:
      {
        name: Sec-Fetch-Mode,
        in: header,
        schema: { type: string },
        description: "`navigate` asks for `Location` in a refusal.",
      }
    method:
      {
        name: X-Forwarded-Method,
        in: header,
        schema: { type: string },
        description: The method of the browser's request.,
      }
    uri:
      {
        name: X-Forwarded-Uri,
        in: header,
        schema: { type: string },
        description: "Its path and query, for `{returnTo}`.",
      }
  responses:
    Passed:
      description: The request may proceed.
      headers:
        StillYou-Status: { required: true, schema: { $ref: "#/components/schemas/Status" } }
        StillYou-Reason: { required: true, schema: { type: string } }
    Refused:
      description: The person must authenticate again.
      headers:
        StillYou-Status: { required: true, schema: { $ref: "#/components/schemas/Status" } }
        StillYou-Reason: { required: true, schema: { type: string } }
        WWW-Authenticate:
          { required: true, schema: { type: string }, description: The challenge of RFC 9470. }
        Location: { schema: { type: string }, description: The step-up page to redirect a navigation to. }
      content: { application/json: { schema: { $ref: "#/components/schemas/Challenge" } } }
    Done: { description: OK, content: { application/json: { schema: { type: object } } } }
    Error:
      description: 400 for invalid input, 401 or 403 for a wrong token, 404 for an unknown id, and 503 for an outage.
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
  schemas:
    Status: { type: string, enum: [learning, owner, unknown, intruder] }
    Identity:
      {
        type: object,
        required: [userId, sessionId, authenticatedAt],
        properties:
          {
            userId: { type: string },
            sessionId: { type: string },
            authenticatedAt: { type: [string, "null"], format: date-time },
          },
      }
    Challenge:
      type: object
      required: [error, status, reason]
      properties:
        error: { type: string }
        status: { $ref: "#/components/schemas/Status" }
        reason: { type: string }
        stepUpUrl: { type: string }
    Error:
      { type: object, required: [error], properties: { error: { type: string }, message: { type: string } } }
    UserReference: { type: object, required: [userId], properties: { userId: { type: string } } }
    DeviceReference:
      {
        type: object,
        required: [userId, deviceId],
        properties: { userId: { type: string }, deviceId: { type: string } },
      }
    AlarmLabelChange:
      {
        type: object,
        required: [alarmId, label],
        properties:
          { alarmId: { type: string }, label: { type: [string, "null"], enum: ["true", "false", null] } },
      }
    EnforcementSetting:
      type: object
      required: [mode]
      properties:
        mode: { type: string, enum: [default, observe, percentage, everybody] }
        percentage:
          { type: integer, minimum: 0, maximum: 100, description: Required in the mode `percentage`. }
    EnforcementState:
      type: object
      allOf: [{ $ref: "#/components/schemas/EnforcementSetting" }]
      required: [defaultMode]
      properties: { defaultMode: { type: string, enum: [observe, everybody, per-user] } }
    Statistics:
      type: object
      required:
        [
          sensitiveRequests,
          passedByRecognition,
          passedByAuthentication,
          challenged,
          observedChallenges,
          alarms,
          observedAlarms,
          falseAlarms,
          trueAlarms,
          monitoredSessions,
          automatedSessions,
          enrollments,
          activeHours,
        ]
      properties:
        sensitiveRequests: { type: integer }
        passedByRecognition: { type: integer }
        passedByAuthentication: { type: integer }
        challenged: { type: integer }
        observedChallenges: { type: integer }
        alarms: { type: integer }
        observedAlarms: { type: integer }
        falseAlarms: { type: integer }
        trueAlarms: { type: integer }
        monitoredSessions: { type: integer }
        automatedSessions: { type: integer }
        enrollments: { type: integer }
        activeHours: { type: number }
    IntervalStatistics:
      type: object
      allOf: [{ $ref: "#/components/schemas/Statistics" }]
      required: [start]
      properties: { start: { type: string, format: date-time } }
    ReasonCount:
      {
        type: object,
        required: [reason, count],
        properties: { reason: { type: string }, count: { type: integer } },
      }
    Overview:
      type: object
      required:
        [
          from,
          to,
          interval,
          series,
          totals,
          challengeReasons,
          promptFreeShare,
          alarmsPerHour,
          measuredFalseAlarmsPerHour,
          configuredFalseAlarmsPerHour,
          userCount,
          enrolledUserCount,
          lockCount,
          enforcement,
        ]
      properties:
        from: { type: string, format: date-time }
        to: { type: string, format: date-time }
        interval: { type: string, enum: [hour, day] }
        series: { type: array, items: { $ref: "#/components/schemas/IntervalStatistics" } }
        totals: { $ref: "#/components/schemas/Statistics" }
        challengeReasons: { type: array, items: { $ref: "#/components/schemas/ReasonCount" } }
        promptFreeShare: { type: [number, "null"] }
        alarmsPerHour: { type: [number, "null"] }
        measuredFalseAlarmsPerHour: { type: [number, "null"] }
        configuredFalseAlarmsPerHour: { type: [number, "null"] }
        userCount: { type: integer }
        enrolledUserCount: { type: integer }
        lockCount: { type: integer }
        enforcement: { $ref: "#/components/schemas/EnforcementState" }
    Alarm:
      type: object
      required:
        [
          id,
          userId,
          sessionTag,
          deviceId,
          at,
          observed,
          locked,
          endedAt,
          endedBy,
          modality,
          riseSeconds,
          profileAgeDays,
          wasMe,
          label,
          explanation,
        ]
      properties:
        id: { type: string }
        userId: { type: [string, "null"] }
        sessionTag: { type: string }
        deviceId: { type: [string, "null"] }
        at: { type: string, format: date-time }
        observed: { type: boolean }
        locked: { type: boolean }
        endedAt: { type: [string, "null"], format: date-time }
        endedBy: { type: [string, "null"], enum: [authentication, operator, null] }
        modality: { type: [string, "null"], enum: [keys, mouse, null] }
        riseSeconds: { type: [number, "null"] }
        profileAgeDays: { type: [number, "null"] }
        wasMe: { type: [boolean, "null"] }
        label: { type: [string, "null"], enum: ["true", "false", null] }
        explanation: { type: string }
    UserSummary:
      type: object
      required: [userId, firstSeenAt, lastSeenAt, enrolledAt, keysProgress, mouseProgress]
      properties:
        userId: { type: string }
        firstSeenAt: { type: string, format: date-time }
        lastSeenAt: { type: string, format: date-time }
        enrolledAt: { type: [string, "null"], format: date-time }
        keysProgress: { type: [number, "null"] }
        mouseProgress: { type: [number, "null"] }
    Device:
      type: object
      required: [id, origin, firstSeenAt, authenticatedAt, expiresAt, locked]
      properties:
        id: { type: string }
        origin: { type: string }
        firstSeenAt: { type: string, format: date-time }
        authenticatedAt: { type: string, format: date-time }
        expiresAt: { type: string, format: date-time }
        locked: { type: boolean }
    SessionSummary:
      type: object
      required: [sessionTag, status, reason, authenticatedAt, decidedAt, key]
      properties:
        sessionTag: { type: string }
        status: { $ref: "#/components/schemas/Status" }
        reason: { type: string }
        authenticatedAt: { type: [string, "null"], format: date-time }
        decidedAt: { type: [string, "null"], format: date-time }
        key: { type: [string, "null"] }
    ProfileSummary:
      type: object
      required: [createdAt, updatedAt, expiresAt, sizeBytes]
      properties:
        createdAt: { type: [string, "null"], format: date-time }
        updatedAt: { type: string, format: date-time }
        expiresAt: { type: string, format: date-time }
        sizeBytes: { type: integer }
    UserDetail:
      type: object
      required: [userId, summary, locked, enforced, profile, devices, sessions]
      properties:
        userId: { type: string }
        summary: { oneOf: [{ $ref: "#/components/schemas/UserSummary" }, { type: "null" }] }
        locked:
          type: boolean
          description: Whether a latch is in force that no authentication on its device has ended.
        enforced: { type: [boolean, "null"] }
        profile: { oneOf: [{ $ref: "#/components/schemas/ProfileSummary" }, { type: "null" }] }
        devices: { type: array, items: { $ref: "#/components/schemas/Device" } }
        sessions: { type: array, items: { $ref: "#/components/schemas/SessionSummary" } }
    UserExport:
      type: object
      required: [userId, consents, profile, sessions, devices, history]
      properties:
        userId: { type: string }
        consents: { type: array, items: { type: object } }
        profile: { type: [object, "null"] }
        sessions: { type: array, items: { $ref: "#/components/schemas/SessionSummary" } }
        devices: { type: array, items: { $ref: "#/components/schemas/Device" } }
        history: { type: object }
    TimelineEntry:
      type: object
      required: [id, at, type, sessionTag, description]
      properties:
        id: { type: string }
        at: { type: string, format: date-time }
        type: { type: string }
        sessionTag: { type: [string, "null"] }
        description: { type: string }
    AuditEntry:
      type: object
      required: [id, at, operator, action, userId, userTag, detail]
      properties:
        id: { type: string }
        at: { type: string, format: date-time }
        operator: { type: string }
        action: { type: string }
        userId: { type: [string, "null"] }
        userTag: { type: [string, "null"] }
        detail: { type: [string, "null"] }
    AlarmPage:
      {
        type: object,
        required: [items, nextCursor],
        properties:
          {
            items: { type: array, items: { $ref: "#/components/schemas/Alarm" } },
            nextCursor: { type: [string, "null"] },
          },
      }
    UserPage:
      {
        type: object,
        required: [items, nextCursor],
        properties:
          {
            items: { type: array, items: { $ref: "#/components/schemas/UserSummary" } },
            nextCursor: { type: [string, "null"] },
          },
      }
    TimelinePage:
      {
        type: object,
        required: [items, nextCursor],
        properties:
          {
            items: { type: array, items: { $ref: "#/components/schemas/TimelineEntry" } },
            nextCursor: { type: [string, "null"] },
          },
      }
    AuditPage:
      {
        type: object,
        required: [items, nextCursor],
        properties:
          {
            items: { type: array, items: { $ref: "#/components/schemas/AuditEntry" } },
            nextCursor: { type: [string, "null"] },
          },
      }
