openapi: 3.1.0
info:
  title: CoreAtlas
  version: '1'
  description: Who holds each CPU of a Kubernetes cluster, whether the kernel agrees,
    and who held it before. CPU sets are kernel lists such as `0-1,4`. `null` means
    unknown. Later releases may add fields.
paths:
  /api/v1/acceptances/:
    get:
      operationId: listAcceptances
      summary: The acceptances in force, newest first
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: include_ended
        schema:
          type: boolean
        description: Also those that have expired or were withdrawn.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      - in: query
        name: node
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: A node that it covers a finding on.
      - in: query
        name: selector
        schema:
          type: string
          maxLength: 1000
          examples:
          - pool=ran,zone in (a,b)
        description: Only the nodes whose labels match, as in `kubectl -l`.
      tags:
      - acceptances
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AcceptancePage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - id: 1
                      reason: The pod is recreated in tonight's maintenance window.
                      accepted_by: on-call
                      accepted_at: '2026-01-05T03:12:00Z'
                      expires_at: '2026-01-06T03:12:00Z'
                      withdrawn_by: null
                      withdrawn_at: null
                      faults:
                      - node: edge-07
                        simulated: false
                        code: cpuset-drift
                        key: 6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23/app
                        severity: critical
            text/csv:
              schema:
                type: string
          description: ''
    post:
      operationId: acceptFindings
      description: Needs the role operator. It also covers the same faults when they
        recur, unless they are more severe.
      summary: Accept findings for a while
      tags:
      - acceptances
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Accept'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Acceptance'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: ''
  /api/v1/acceptances/{id}/:
    get:
      operationId: getAcceptance
      summary: One acceptance
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - acceptances
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Acceptance'
              examples:
                Example:
                  value:
                    id: 1
                    reason: The pod is recreated in tonight's maintenance window.
                    accepted_by: on-call
                    accepted_at: '2026-01-05T03:12:00Z'
                    expires_at: '2026-01-06T03:12:00Z'
                    withdrawn_by: null
                    withdrawn_at: null
                    faults:
                    - node: edge-07
                      simulated: false
                      code: cpuset-drift
                      key: 6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23/app
                      severity: critical
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is no such acceptance.
    delete:
      operationId: withdrawAcceptance
      description: Needs the role operator. Its findings draw attention again at once,
        and its record stays.
      summary: Withdraw an acceptance
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - acceptances
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '204':
          description: No response body
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is no such acceptance.
  /api/v1/alert-rules/:
    get:
      operationId: listAlertRules
      summary: Alert rules, by name
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      tags:
      - alert-rules
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AlertRulePage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - condition: finding
                      codes:
                      - pool-exhausted
                      min_severity: null
                      below: null
                      below_percent: null
                      pods: null
                      size: null
                      within_seconds: null
                      per: null
                      group_by: null
                      severity: null
                      selector: null
                      manager: null
                      pool: null
                      namespace: null
                      for_seconds: 60
                      repeat_seconds: 14400
                      id: 2
                      name: Exclusive pool exhausted
                      enabled: true
                      receivers: []
                      notifies:
                      - on-call
                      source: default
                      read_only: false
                      firing: 1
                      problem: null
            text/csv:
              schema:
                type: string
          description: ''
    post:
      operationId: createAlertRule
      description: Needs the role operator.
      summary: Create a rule
      tags:
      - alert-rules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RuleForm'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AlertRule'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: ''
  /api/v1/alert-rules/{id}/:
    get:
      operationId: getAlertRule
      summary: One rule
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - alert-rules
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AlertRule'
              examples:
                Example:
                  value:
                    condition: finding
                    codes:
                    - pool-exhausted
                    min_severity: null
                    below: null
                    below_percent: null
                    pods: null
                    size: null
                    within_seconds: null
                    per: null
                    group_by: null
                    severity: null
                    selector: null
                    manager: null
                    pool: null
                    namespace: null
                    for_seconds: 60
                    repeat_seconds: 14400
                    id: 2
                    name: Exclusive pool exhausted
                    enabled: true
                    receivers: []
                    notifies:
                    - on-call
                    source: default
                    read_only: false
                    firing: 1
                    problem: null
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is none with this id.
    patch:
      operationId: changeAlertRule
      description: Needs the role operator. Null clears a field, and a new condition
        drops the fields that it does not take.
      summary: Change a rule
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - alert-rules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedRuleForm'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AlertRule'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is none with this id.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: It is kept in the alerts file, or is still in use.
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: ''
    delete:
      operationId: deleteAlertRule
      description: Needs the role operator. Its alerts end, and their receivers are
        told why.
      summary: Delete a rule
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - alert-rules
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '204':
          description: No response body
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is none with this id.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: It is kept in the alerts file, or is still in use.
  /api/v1/alert-rules/preview/:
    post:
      operationId: previewAlertRule
      description: It saves nothing, so a viewer may ask.
      summary: What a rule would fire for now
      tags:
      - alert-rules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RuleDraft'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RulePreview'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: ''
  /api/v1/alerting/:
    get:
      operationId: getAlerting
      summary: When the rules last ran, and what is waiting
      tags:
      - alerting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AlertingStatus'
          description: ''
  /api/v1/alerts/:
    get:
      operationId: listAlerts
      summary: Alerts, newest first
      parameters:
      - in: query
        name: code
        schema:
          type: array
          items:
            enum:
            - admission-loop
            - affinity-drift
            - affinity-inherited
            - baseline-lost
            - claim-invalid
            - cmk-lock-stuck
            - core-split
            - cpuset-drift
            - exclusive-overlap
            - exhaustion-expected
            - free-cpus-low
            - granted-cpu-offline
            - host-task-on-exclusive
            - init-stranded
            - irq-on-exclusive
            - isolation-mismatch
            - manager-conflict
            - manager-misconfigured
            - no-room
            - node-silent
            - numa-misaligned
            - pin-missing
            - pinned-throttled
            - pool-exhausted
            - pool-fragmented
            - profile-drift
            - profile-invalid
            - reload-unsafe
            - resize-stuck
            - restart-unsafe
            - shared-pool-empty
            - shared-pool-saturated
            - source-unreadable
            - stale-assignment
            type: string
            x-spec-enum-id: 86638ed9819d88b9
        description: The finding's code, or the condition's. One or more.
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: from
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's start. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      - in: query
        name: node
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The node's name.
      - in: query
        name: rule
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The rule's name.
      - in: query
        name: selector
        schema:
          type: string
          maxLength: 1000
          examples:
          - pool=ran,zone in (a,b)
        description: Only the nodes whose labels match, as in `kubectl -l`.
      - in: query
        name: severity
        schema:
          type: array
          items:
            enum:
            - info
            - warning
            - critical
            type: string
            x-spec-enum-id: e01a8ef9002e3899
        description: The alert's severity. One or more.
      - in: query
        name: state
        schema:
          type: array
          items:
            enum:
            - pending
            - firing
            - resolved
            - all
            type: string
            x-spec-enum-id: d32d8cc1425d163a
        description: Pending and firing by default, and all with a period. One or
          more.
      - in: query
        name: to
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's end. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      tags:
      - alerts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AlertPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - title: The exclusive pool is exhausted
                      message: The exclusive pool kubelet/allocatable of 6 CPUs has
                        none free, so it cannot pin another container.
                      remedy: Running pods are not affected. Add a node, or move or
                        shrink a pinned pod.
                      url: https://coreatlas.example.org/nodes/edge-07?at=2026-01-05T03:13:30Z
                      finding: null
                      holders:
                      - name: core5g/upf-0/app
                        count: 6
                        cpus: 1-3,5-7
                      other_holders: 0
                      labels:
                        alertname: Exclusive pool exhausted
                        code: pool-exhausted
                        node: edge-07
                        severity: warning
                      node: edge-07
                      code: pool-exhausted
                      severity: warning
                      simulated: false
                      since: '2026-01-05T03:12:00Z'
                      stale: false
                      id: 7
                      rule: Exclusive pool exhausted
                      rule_id: 2
                      state: firing
                      fired_at: '2026-01-05T03:13:30Z'
                      clear_since: null
                      resolved_at: null
                      resolution: null
                      escalated_from: null
                      acknowledgement: null
                      silenced_by: []
            text/csv:
              schema:
                type: string
          description: ''
  /api/v1/alerts/{id}/:
    get:
      operationId: getAlert
      summary: One alert
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - alerts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alert'
              examples:
                Example:
                  value:
                    title: The exclusive pool is exhausted
                    message: The exclusive pool kubelet/allocatable of 6 CPUs has
                      none free, so it cannot pin another container.
                    remedy: Running pods are not affected. Add a node, or move or
                      shrink a pinned pod.
                    url: https://coreatlas.example.org/nodes/edge-07?at=2026-01-05T03:13:30Z
                    finding: null
                    holders:
                    - name: core5g/upf-0/app
                      count: 6
                      cpus: 1-3,5-7
                    other_holders: 0
                    labels:
                      alertname: Exclusive pool exhausted
                      code: pool-exhausted
                      node: edge-07
                      severity: warning
                    node: edge-07
                    code: pool-exhausted
                    severity: warning
                    simulated: false
                    since: '2026-01-05T03:12:00Z'
                    stale: false
                    id: 7
                    rule: Exclusive pool exhausted
                    rule_id: 2
                    state: firing
                    fired_at: '2026-01-05T03:13:30Z'
                    clear_since: null
                    resolved_at: null
                    resolution: null
                    escalated_from: null
                    acknowledgement: null
                    silenced_by: []
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is none with this id.
  /api/v1/alerts/{id}/acknowledgement/:
    post:
      operationId: acknowledgeAlert
      description: Needs the role operator. It stops the reminders until the alert
        gets more severe. Its end is still told.
      summary: Acknowledge an alert
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - alerts
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Acknowledge'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alert'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is none with this id.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The alert is not firing.
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: ''
    delete:
      operationId: unacknowledgeAlert
      summary: Take an acknowledgement back
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - alerts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alert'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is none with this id.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The alert is not firing.
  /api/v1/assignments/:
    get:
      operationId: listAssignments
      summary: 'Who held what: in a period, newest first; at a moment or now, by node'
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: query
        name: cpu
        schema:
          type: integer
          maximum: 8191
          minimum: 0
        description: A CPU that was declared for the container, or that its cgroup
          allowed.
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: exclusive
        schema:
          type: boolean
        description: Only grants, or only the other containers.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: from
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's start. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      - in: query
        name: namespace
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The pod's namespace.
      - in: query
        name: node
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The node's name.
      - in: query
        name: pod
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The pod's name.
      - in: query
        name: selector
        schema:
          type: string
          maxLength: 1000
          examples:
          - pool=ran,zone in (a,b)
        description: Only the nodes whose labels match, as in `kubectl -l`.
      - in: query
        name: to
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's end. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      - in: query
        name: workload
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The pod's top controller, such as `Deployment/web`.
      tags:
      - assignments
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AssignmentPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - namespace: core5g
                      pod: upf-0
                      pod_uid: 6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23
                      name: app
                      subject: core5g/upf-0/app
                      id: 87505d18de0a360c87505d18de0a360c87505d18de0a360c87505d18de0a360c
                      running: true
                      qos: Guaranteed
                      kind: null
                      workload: null
                      manager: kubelet
                      pool: allocatable
                      exclusive: true
                      asked: null
                      admitted: null
                      baseline: null
                      declared: 1,3
                      owned: 1,3
                      enforced: 1-3
                      affinity: 1-3
                      after_reload: null
                      quota_cpus: null
                      memory_nodes: null
                      cgroup: /sys/fs/cgroup/kubepods/pod6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23/87505d18de0a360c87505d18de0a360c87505d18de0a360c87505d18de0a360c
                      usage: null
                      node: edge-07
                      simulated: false
                      interval: 019b8c1f4a00c1d2e3f4a5b6c7d8
                      start: '2026-01-05T02:12:00Z'
                      end: null
                      ended_by_gap: false
                      follows_pool: false
            text/csv:
              schema:
                type: string
          description: ''
  /api/v1/audit/:
    get:
      operationId: listAudit
      summary: Who changed what, newest first
      parameters:
      - in: query
        name: action
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: Such as `tokens.create`, or `tokens` for all of that kind.
      - in: query
        name: actor
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: A user's name, or `token NAME`.
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: from
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's start. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      - in: query
        name: outcome
        schema:
          type: array
          items:
            enum:
            - done
            - refused
            - failed
            type: string
            x-spec-enum-id: 089d75c16e1489a4
        description: How it ended. One or more.
      - in: query
        name: target
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The name or id of what was changed.
      - in: query
        name: to
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's end. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      tags:
      - audit
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuditEntryPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - id: 41
                      at: '2026-01-05T03:12:00Z'
                      actor: platform-admin
                      action: tokens.create
                      target: prometheus
                      outcome: done
                      address: 10.0.4.17
                      details:
                        name: prometheus
                        role: viewer
                        expires_at: 90d
            text/csv:
              schema:
                type: string
          description: ''
  /api/v1/capacity/:
    get:
      operationId: listCapacity
      description: Nodes that pin nothing are left out, so a page can be shorter than
        its limit.
      summary: Room for exclusive CPUs, and its trend
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: from
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The window's start; 7 days before its end by default. RFC 3339,
          Unix seconds, a date, or relative such as `-1h`.
      - in: query
        name: group_by
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: Sum the nodes by the value of this label. With `per=group` alone,
          all are one group.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      - in: query
        name: node
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The node's name.
      - in: query
        name: per
        schema:
          enum:
          - node
          - pool
          - group
          type: string
          x-spec-enum-id: 0076a75dca2bb5f7
          minLength: 1
        description: A result for each node (the default), each exclusive pool, or
          each group. Groups are one page.
      - in: query
        name: selector
        schema:
          type: string
          maxLength: 1000
          examples:
          - pool=ran,zone in (a,b)
        description: Only the nodes whose labels match, as in `kubectl -l`.
      - in: query
        name: size
        schema:
          type: integer
          maximum: 8192
          minimum: 1
          default: 2
        description: The CPUs of the pods in `room`.
      - in: query
        name: to
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The window's end, which is the same as `at`. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      tags:
      - capacity
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HeadroomPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - group: null
                      node: edge-07
                      manager: null
                      pool: null
                      simulated: false
                      nodes: 1
                      unknown_nodes: 0
                      total: 6
                      held: 0
                      free: 6
                      free_cores: 3
                      largest_fit: 6
                      size: 2
                      room: 3
                      trend:
                        start: '2026-01-05T01:12:00Z'
                        step: 3600.0
                        free:
                        - null
                        - 4
                        - 6
                        cpus_per_day: null
                        runs_out_at: null
                        note: There is too little history for a trend.
            text/csv:
              schema:
                type: string
          description: ''
  /api/v1/cpu-hours/:
    get:
      operationId: listCpuHours
      description: For showback. The period is all of history by default, and the
        list is always one page.
      summary: Exclusive CPU-hours by namespace or workload
      parameters:
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: from
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's start. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      - in: query
        name: group_by
        schema:
          enum:
          - namespace
          - workload
          type: string
          x-spec-enum-id: eb10e1350b8accc0
          default: namespace
          minLength: 1
        description: Workloads need the API.
      - in: query
        name: namespace
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The pod's namespace.
      - in: query
        name: node
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The node's name.
      - in: query
        name: selector
        schema:
          type: string
          maxLength: 1000
          examples:
          - pool=ran,zone in (a,b)
        description: Only the nodes whose labels match, as in `kubectl -l`.
      - in: query
        name: to
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's end. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      tags:
      - cpu-hours
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CpuHoursPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - namespace: core5g
                      workload: null
                      simulated: false
                      cpu_hours: 48.0
            text/csv:
              schema:
                type: string
          description: ''
  /api/v1/deliveries/:
    get:
      operationId: listDeliveries
      summary: The log of messages, newest first
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: id
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The message's id.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      - in: query
        name: receiver
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The receiver's name.
      - in: query
        name: rule
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The rule's name.
      - in: query
        name: state
        schema:
          type: array
          items:
            enum:
            - waiting
            - delivered
            - failed
            type: string
            x-spec-enum-id: abcfbcb5208f554b
        description: How far it has got. One or more.
      tags:
      - deliveries
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DeliveryPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - id: 5f0c1d9e7b3a4c62a1e8d47b90c3f215
                      receiver: on-call
                      rule: Exclusive pool exhausted
                      kind: firing
                      state: delivered
                      alerts:
                      - 7
                      summary: '[FIRING, warning] The exclusive pool is exhausted
                        on edge-07'
                      created_at: '2026-01-05T03:13:30Z'
                      attempts: 1
                      delivered_at: '2026-01-05T03:13:34Z'
                      next_attempt_at: null
                      error: null
            text/csv:
              schema:
                type: string
          description: ''
  /api/v1/events/:
    get:
      operationId: listEvents
      summary: Every change, in order
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Only what had happened by this moment. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: query
        name: cpu
        schema:
          type: integer
          maximum: 8191
          minimum: 0
        description: A CPU that the event is about.
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: from
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's start. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      - in: query
        name: kind
        schema:
          type: array
          items:
            enum:
            - node-joined
            - data-stopped
            - data-resumed
            - topology-changed
            - manager-changed
            - container-stopped
            - cpus-released
            - cpus-granted
            - container-started
            - resized
            - cpuset-changed
            - pod-rejected
            - node-deleted
            - finding-opened
            - finding-resolved
            type: string
            x-spec-enum-id: 4bb711faf0d99eb1
        description: The kind of event. One or more.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      - in: query
        name: namespace
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The pod's namespace.
      - in: query
        name: node
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The node's name.
      - in: query
        name: order
        schema:
          enum:
          - oldest
          - newest
          type: string
          x-spec-enum-id: 3a84e8d28a8f2092
          default: oldest
          minLength: 1
        description: Which come first.
      - in: query
        name: pod
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The pod's name.
      - in: query
        name: selector
        schema:
          type: string
          maxLength: 1000
          examples:
          - pool=ran,zone in (a,b)
        description: Only the nodes whose labels match, as in `kubectl -l`.
      - in: query
        name: to
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's end. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      tags:
      - events
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EventPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - id: 019b8c1f4a00c1d2e3f4a5b6c7d8
                      at: '2026-01-05T02:12:00Z'
                      node: edge-07
                      simulated: false
                      kind: cpus-granted
                      message: core5g/upf-0/app was granted CPUs 1,3.
                      subject: core5g/upf-0/app
                      namespace: core5g
                      pod: upf-0
                      cpus: 1,3
                      code: null
                      gained: null
                      lost: null
            text/csv:
              schema:
                type: string
          description: ''
  /api/v1/findings/:
    get:
      operationId: listFindings
      summary: Open and past findings, newest first; with `at`, those in force then
      parameters:
      - in: query
        name: accepted
        schema:
          type: boolean
        description: Only those that an operator has accepted, or only the others.
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: query
        name: code
        schema:
          type: array
          items:
            enum:
            - exclusive-overlap
            - cpuset-drift
            - granted-cpu-offline
            - manager-conflict
            - pool-exhausted
            - pool-fragmented
            - admission-loop
            - source-unreadable
            - shared-pool-empty
            - shared-pool-saturated
            - restart-unsafe
            - reload-unsafe
            - pinned-throttled
            - affinity-inherited
            - init-stranded
            - numa-misaligned
            - core-split
            - host-task-on-exclusive
            - irq-on-exclusive
            - isolation-mismatch
            - node-silent
            - affinity-drift
            - pin-missing
            - resize-stuck
            - baseline-lost
            - profile-invalid
            - profile-drift
            - claim-invalid
            - cmk-lock-stuck
            - manager-misconfigured
            - stale-assignment
            type: string
            x-spec-enum-id: fcd180dd28a4dc0a
        description: The kind of finding. One or more.
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: from
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's start. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      - in: query
        name: include_brief
        schema:
          type: boolean
        description: Also the episodes that ended while they were settling.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      - in: query
        name: node
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The node's name.
      - in: query
        name: selector
        schema:
          type: string
          maxLength: 1000
          examples:
          - pool=ran,zone in (a,b)
        description: Only the nodes whose labels match, as in `kubectl -l`.
      - in: query
        name: severity
        schema:
          type: array
          items:
            enum:
            - info
            - warning
            - critical
            type: string
            x-spec-enum-id: e01a8ef9002e3899
        description: Its severity. One or more.
      - in: query
        name: state
        schema:
          type: array
          items:
            enum:
            - pending
            - open
            - resolved
            type: string
            x-spec-enum-id: 993715ce8baad94b
        description: Its state now, or at `at`. One or more.
      - in: query
        name: to
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's end. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      tags:
      - findings
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NodeFindingPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - code: cpuset-drift
                      key: 6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23/app
                      severity: critical
                      title: A cpuset differs from its grant
                      cpus: '2'
                      subjects:
                      - core5g/upf-0/app
                      message: core5g/upf-0/app was granted CPUs 1,3 but its cgroup
                        allows 1-3.
                      remedy: The kubelet will not repair it, because it never reads
                        a cgroup back. Restart the container or the kubelet, and find
                        what else writes this cpuset.
                      confirm: cat /sys/fs/cgroup/kubepods/pod6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23/87505d18de0a360c87505d18de0a360c87505d18de0a360c87505d18de0a360c/cpuset.cpus.effective
                      settle_seconds: null
                      expires_at: null
                      id: 019b8c1f4a00c1d2e3f4a5b6c7d8
                      since: '2026-01-05T02:12:00Z'
                      state: open
                      docs_url: /docs/findings/cpuset-drift
                      acceptance: null
                      node: edge-07
                      simulated: false
                      opened_at: '2026-01-05T02:12:30Z'
                      resolved_at: null
            text/csv:
              schema:
                type: string
          description: ''
  /api/v1/fit/:
    post:
      operationId: fit
      description: It changes nothing, so a viewer may ask. The nodes come best first.
      summary: Would a pod be admitted, and on which CPUs
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      tags:
      - fit
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FitQuestion'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FitAnswer'
              examples:
                Example:
                  value:
                    pod:
                      workload: null
                      wanted_replicas: null
                      containers:
                      - name: app
                        kind: app
                        asked: 2.0
                        why_shared: null
                    nodes:
                    - name: edge-07
                      simulated: false
                      fits: true
                      reason: null
                      message: 'It fits: the kubelet would give app CPUs 1,5.'
                      pinned: true
                      basis: allocator
                      replicas: 3
                      containers:
                      - name: app
                        cpus: 1,5
                      unchecked:
                      - memory
                      - devices
                      - requests
                    advice: null
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: ''
  /api/v1/incidents/:
    get:
      operationId: listIncidents
      summary: 'Findings grouped by cause and workload, newest first: those that last,
        or those of a period'
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: query
        name: code
        schema:
          type: array
          items:
            enum:
            - exclusive-overlap
            - cpuset-drift
            - granted-cpu-offline
            - manager-conflict
            - pool-exhausted
            - pool-fragmented
            - admission-loop
            - source-unreadable
            - shared-pool-empty
            - shared-pool-saturated
            - restart-unsafe
            - reload-unsafe
            - pinned-throttled
            - affinity-inherited
            - init-stranded
            - numa-misaligned
            - core-split
            - host-task-on-exclusive
            - irq-on-exclusive
            - isolation-mismatch
            - node-silent
            - affinity-drift
            - pin-missing
            - resize-stuck
            - baseline-lost
            - profile-invalid
            - profile-drift
            - claim-invalid
            - cmk-lock-stuck
            - manager-misconfigured
            - stale-assignment
            type: string
            x-spec-enum-id: fcd180dd28a4dc0a
        description: The kind of one of its findings. One or more.
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: from
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's start. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      - in: query
        name: node
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: A node that it touches.
      - in: query
        name: selector
        schema:
          type: string
          maxLength: 1000
          examples:
          - pool=ran,zone in (a,b)
        description: Only the nodes whose labels match, as in `kubectl -l`.
      - in: query
        name: severity
        schema:
          type: array
          items:
            enum:
            - info
            - warning
            - critical
            type: string
            x-spec-enum-id: e01a8ef9002e3899
        description: Its severity. One or more.
      - in: query
        name: state
        schema:
          type: array
          items:
            enum:
            - open
            - accepted
            - resolved
            type: string
            x-spec-enum-id: 313acc2ead19ebd4
        description: Its state. Only a period has resolved ones. One or more.
      - in: query
        name: to
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's end. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      tags:
      - incidents
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IncidentPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - id: d36f1edaff1c2f42
                      code: cpuset-drift
                      title: A cpuset differs from its grant
                      severity: critical
                      state: open
                      workload: core5g/Pod/upf-0
                      simulated: false
                      first_seen: '2026-01-05T02:12:00Z'
                      last_seen: '2026-01-05T03:12:00Z'
                      message: core5g/upf-0/app was granted CPUs 1,3 but its cgroup
                        allows 1-3.
                      remedy: The kubelet will not repair it, because it never reads
                        a cgroup back. Restart the container or the kubelet, and find
                        what else writes this cpuset.
                      docs_url: /docs/findings/cpuset-drift
                      codes:
                      - cpuset-drift
                      nodes:
                      - edge-07
                      findings:
                      - code: cpuset-drift
                        key: 6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23/app
                        severity: critical
                        title: A cpuset differs from its grant
                        cpus: '2'
                        subjects:
                        - core5g/upf-0/app
                        message: core5g/upf-0/app was granted CPUs 1,3 but its cgroup
                          allows 1-3.
                        remedy: The kubelet will not repair it, because it never reads
                          a cgroup back. Restart the container or the kubelet, and
                          find what else writes this cpuset.
                        confirm: cat /sys/fs/cgroup/kubepods/pod6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23/87505d18de0a360c87505d18de0a360c87505d18de0a360c87505d18de0a360c/cpuset.cpus.effective
                        settle_seconds: null
                        expires_at: null
                        id: 019b8c1f4a00c1d2e3f4a5b6c7d8
                        since: '2026-01-05T02:12:00Z'
                        state: open
                        docs_url: /docs/findings/cpuset-drift
                        acceptance: null
                        node: edge-07
                        simulated: false
                        opened_at: '2026-01-05T02:12:30Z'
                        resolved_at: null
                      changes_before:
                      - id: 019b8c1f4a00c1d2e3f4a5b6c7d8
                        at: '2026-01-05T02:12:00Z'
                        node: edge-07
                        simulated: false
                        kind: cpus-granted
                        message: core5g/upf-0/app was granted CPUs 1,3.
                        subject: core5g/upf-0/app
                        namespace: core5g
                        pod: upf-0
                        cpus: 1,3
                        code: null
                        gained: null
                        lost: null
            text/csv:
              schema:
                type: string
          description: ''
  /api/v1/nodes/:
    get:
      operationId: listNodes
      summary: Summaries of nodes, by name
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: include_deleted
        schema:
          type: boolean
        description: Also the nodes that were removed from the cluster.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      - in: query
        name: manager
        schema:
          enum:
          - kubelet
          - openshift
          - dra
          - nri
          - koordinator
          - cmk
          type: string
          x-spec-enum-id: c4768c0cec6019a3
          minLength: 1
        description: A CPU manager that runs on the node.
      - in: query
        name: max_free
        schema:
          type: integer
          maximum: 8192
          minimum: 0
        description: At most this many CPUs are free to pin.
      - in: query
        name: min_free
        schema:
          type: integer
          maximum: 8192
          minimum: 0
        description: At least this many CPUs are free to pin.
      - in: query
        name: name
        schema:
          type: array
          items:
            type: string
            maxLength: 253
        description: The node's whole name. Up to 200.
      - in: query
        name: search
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: Part of the node's name.
      - in: query
        name: selector
        schema:
          type: string
          maxLength: 1000
          examples:
          - pool=ran,zone in (a,b)
        description: Only the nodes whose labels match, as in `kubectl -l`.
      - in: query
        name: severity
        schema:
          type: array
          items:
            enum:
            - none
            - info
            - warning
            - critical
            type: string
            x-spec-enum-id: e4ddf4d5f97e0e6a
        description: That of the node's worst open finding that is not accepted. One
          or more.
      - in: query
        name: simulated
        schema:
          type: boolean
        description: Only simulated nodes, or only real ones.
      tags:
      - nodes
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NodeSummaryPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - name: edge-07
                      observed_at: '2026-01-05T03:12:00Z'
                      simulated: false
                      in_gap: false
                      severity: critical
                      has_agent: true
                      deleted: false
                      labels: null
                      online: 0-3
                      managers:
                      - name: kubelet
                        policy: static
                        options: {}
                        topology_policy: none
                      capacity:
                        total: 3
                        held: 2
                        free: 1
                        free_cpus: '2'
                        free_cores: 0
                        largest_fit: 1
                      findings:
                      - code: cpuset-drift
                        key: 6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23/app
                        severity: critical
                        title: A cpuset differs from its grant
                        cpus: '2'
                        subjects:
                        - core5g/upf-0/app
                        message: core5g/upf-0/app was granted CPUs 1,3 but its cgroup
                          allows 1-3.
                        remedy: The kubelet will not repair it, because it never reads
                          a cgroup back. Restart the container or the kubelet, and
                          find what else writes this cpuset.
                        confirm: cat /sys/fs/cgroup/kubepods/pod6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23/87505d18de0a360c87505d18de0a360c87505d18de0a360c87505d18de0a360c/cpuset.cpus.effective
                        settle_seconds: null
                        expires_at: null
                        id: 019b8c1f4a00c1d2e3f4a5b6c7d8
                        since: '2026-01-05T02:12:00Z'
                        state: open
                        docs_url: /docs/findings/cpuset-drift
                        acceptance: null
                      pods:
                      - core5g/upf-0
                      holders:
                        core5g/upf-0: 1,3
                      map:
                        groups:
                        - - 0,2
                          - 1,3
                        reserved: '0'
                        exclusive: 1,3
                        offline: ''
                        mixed: ''
                        frames:
                        - label: Socket 0 · NUMA 0 · L3 0
                          cores: 2
                          frames: []
            text/csv:
              schema:
                type: string
          description: ''
  /api/v1/nodes/{name}/:
    get:
      operationId: getNode
      summary: The node document
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - nodes
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NodeDetail'
              examples:
                Example:
                  value:
                    name: edge-07
                    observed_at: '2026-01-05T03:12:00Z'
                    simulated: false
                    deleted: false
                    labels: null
                    topology:
                      online: 0-3
                      offline: ''
                      sockets:
                      - id: 0
                        cpus: 0-3
                      numa:
                      - id: 0
                        cpus: 0-3
                      l3:
                      - id: 0
                        cpus: 0-3
                      cores:
                      - id: 0
                        cpus: 0,2
                      - id: 1
                        cpus: 1,3
                      kinds: []
                      isolated: ''
                      nohz_full: ''
                    layout:
                    - label: Socket 0 · NUMA 0 · L3 0
                      cpus: 0-3
                      boxes: []
                      cores:
                      - 0,2
                      - 1,3
                      hardware: true
                    managers:
                    - name: kubelet
                      policy: static
                      options: {}
                      topology_policy: none
                    grants_known: true
                    pools:
                    - manager: kubelet
                      name: reserved
                      role: reserved
                      cpus: '0'
                      capacity: null
                    - manager: kubelet
                      name: default
                      role: shared
                      cpus: 0,2
                      capacity: null
                    - manager: kubelet
                      name: allocatable
                      role: exclusive
                      cpus: 1-3
                      capacity:
                        total: 3
                        held: 2
                        free: 1
                        free_cpus: '2'
                        free_cores: 0
                        largest_fit: 1
                    capacity:
                      total: 3
                      held: 2
                      free: 1
                      free_cpus: '2'
                      free_cores: 0
                      largest_fit: 1
                    containers:
                    - namespace: core5g
                      pod: upf-0
                      pod_uid: 6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23
                      name: app
                      subject: core5g/upf-0/app
                      id: 87505d18de0a360c87505d18de0a360c87505d18de0a360c87505d18de0a360c
                      running: true
                      qos: Guaranteed
                      kind: null
                      workload: null
                      manager: kubelet
                      pool: allocatable
                      exclusive: true
                      asked: null
                      admitted: null
                      baseline: null
                      declared: 1,3
                      owned: 1,3
                      enforced: 1-3
                      affinity: 1-3
                      after_reload: null
                      quota_cpus: null
                      memory_nodes: null
                      cgroup: /sys/fs/cgroup/kubepods/pod6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23/87505d18de0a360c87505d18de0a360c87505d18de0a360c87505d18de0a360c
                      usage: null
                    interrupts: null
                    host_tasks: null
                    kernel_args: null
                    findings:
                    - code: cpuset-drift
                      key: 6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23/app
                      severity: critical
                      title: A cpuset differs from its grant
                      cpus: '2'
                      subjects:
                      - core5g/upf-0/app
                      message: core5g/upf-0/app was granted CPUs 1,3 but its cgroup
                        allows 1-3.
                      remedy: The kubelet will not repair it, because it never reads
                        a cgroup back. Restart the container or the kubelet, and find
                        what else writes this cpuset.
                      confirm: cat /sys/fs/cgroup/kubepods/pod6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23/87505d18de0a360c87505d18de0a360c87505d18de0a360c87505d18de0a360c/cpuset.cpus.effective
                      settle_seconds: null
                      expires_at: null
                      id: 019b8c1f4a00c1d2e3f4a5b6c7d8
                      since: '2026-01-05T02:12:00Z'
                      state: open
                      docs_url: /docs/findings/cpuset-drift
                      acceptance: null
                    unchecked:
                    - code: admission-loop
                      reason: it needs the pods or the events from the API
                      subjects: []
                    - code: shared-pool-saturated
                      reason: it needs five minutes of samples
                      subjects: []
                    - code: reload-unsafe
                      reason: systemd's records in /run/systemd/transient are unknown
                      subjects: []
                    - code: pinned-throttled
                      reason: it needs two readings of the containers' CPU counters
                      subjects: []
                    - code: host-task-on-exclusive
                      reason: the host's processes are out of sight
                      subjects: []
                    - code: irq-on-exclusive
                      reason: it needs two readings of the host's /proc/interrupts
                      subjects: []
                    - code: pin-missing
                      reason: it needs the pods from the API
                      subjects: []
                    - code: resize-stuck
                      reason: it needs the pods from the API
                      subjects: []
                    sources:
                    - name: kubelet-checkpoint
                      status: ok
                      detail: ''
                    agent_version: 0.1.0
                    clock_offset_seconds: 0.0
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NoData'
          description: There is no such node, or no data for that moment.
  /api/v1/nodes/{name}/compare/{other}/:
    get:
      operationId: compareNodes
      summary: Two nodes side by side
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: other
        schema:
          type: string
        required: true
      tags:
      - nodes
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
              examples:
                Example:
                  value:
                    nodes:
                    - name: edge-07
                      simulated: false
                      observed_at: '2026-01-05T03:12:00Z'
                    - name: edge-08
                      simulated: false
                      observed_at: '2026-01-05T03:12:00Z'
                    traits:
                    - name: online CPUs
                      values:
                      - 0-3
                      - 0-1
                      differs: true
                    - name: offline CPUs
                      values:
                      - none
                      - none
                      differs: false
                    - name: isolated CPUs
                      values:
                      - none
                      - none
                      differs: false
                    - name: CPUs of each NUMA node
                      values:
                      - 0-3
                      - 0-1
                      differs: true
                    - name: L3 caches
                      values:
                      - '1'
                      - '1'
                      differs: false
                    - name: SMT
                      values:
                      - 2 threads a core
                      - 'off'
                      differs: true
                    - name: NUMA layout
                      values:
                      - 1 socket, 1 NUMA node of 2 cores
                      - 1 socket, 1 NUMA node of 2 cores
                      differs: false
                    - name: CPU managers
                      values:
                      - kubelet static
                      - kubelet static
                      differs: false
                    - name: reserved CPUs
                      values:
                      - '0'
                      - '0'
                      differs: false
                    - name: topology policy
                      values:
                      - none
                      - none
                      differs: false
                    - name: policy options
                      values:
                      - none
                      - none
                      differs: false
                    - name: kernel arguments
                      values:
                      - null
                      - null
                      differs: null
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NoData'
          description: There is no such node, or no data for that moment.
  /api/v1/nodes/{name}/container-usage/:
    get:
      operationId: getContainerUsage
      description: The period is the last hour by default.
      summary: Each container's CPU time and throttling
      parameters:
      - in: query
        name: from
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's start. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: query
        name: namespace
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The pod's namespace.
      - in: query
        name: pod
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The pod's name.
      - in: query
        name: step
        schema:
          type: string
          examples:
          - 5m
          - '3600'
        description: Seconds, or such as `5m`. By default, one that gives 720 times
          or fewer.
      - in: query
        name: to
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's end. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      tags:
      - nodes
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ContainerUsageSeries'
              examples:
                Example:
                  value:
                    node: edge-07
                    simulated: false
                    step: 60
                    times:
                    - '2026-01-05T03:10:00Z'
                    - '2026-01-05T03:11:00Z'
                    containers:
                    - id: 87505d18de0a360c87505d18de0a360c87505d18de0a360c87505d18de0a360c
                      subject: core5g/upf-0/app
                      namespace: core5g
                      pod: upf-0
                      name: app
                      cpu_seconds:
                      - null
                      - 119.9
                      cpus_used:
                      - null
                      - 1.998
                      throttled_seconds:
                      - null
                      - 0.0
                      throttled_percent:
                      - null
                      - 0.0
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NoData'
          description: There is no such node, or no data for that moment.
  /api/v1/nodes/{name}/svg/:
    get:
      operationId: getNodeSvg
      summary: The node as a picture
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - nodes
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            image/svg+xml:
              schema:
                type: string
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NoData'
          description: There is no such node, or no data for that moment.
  /api/v1/nodes/{name}/usage/:
    get:
      operationId: getUsage
      description: The period is the last hour by default.
      summary: Each CPU's mean and peak load
      parameters:
      - in: query
        name: from
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's start. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: query
        name: step
        schema:
          type: string
          examples:
          - 5m
          - '3600'
        description: Seconds, or such as `5m`. By default, one that gives 720 times
          or fewer.
      - in: query
        name: to
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The period's end. RFC 3339, Unix seconds, a date, or relative
          such as `-1h`.
      tags:
      - nodes
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UsageSeries'
              examples:
                Example:
                  value:
                    node: edge-07
                    simulated: false
                    step: 60
                    times:
                    - '2026-01-05T03:10:00Z'
                    - '2026-01-05T03:11:00Z'
                    cpus:
                    - 0
                    - 1
                    - 2
                    - 3
                    mean:
                    - null
                    - - 4.5
                      - 99.8
                      - 12.0
                      - 100.0
                    peak:
                    - null
                    - - 9
                      - 100
                      - 31
                      - 100
                    gaps:
                    - start: '2026-01-05T03:10:00Z'
                      end: '2026-01-05T03:11:00Z'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NoData'
          description: There is no such node, or no data for that moment.
  /api/v1/outliers/:
    get:
      operationId: listOutliers
      summary: How each node differs from the rest of its pool
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: group_by
        schema:
          type: string
          maxLength: 317
          minLength: 1
        description: The label that names a node's pool. By default, a usual one.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      - in: query
        name: odd
        schema:
          type: boolean
        description: Only the nodes that differ from most of their pool, or only those
          known not to.
      - in: query
        name: selector
        schema:
          type: string
          maxLength: 1000
          examples:
          - pool=ran,zone in (a,b)
        description: Only the nodes whose labels match, as in `kubectl -l`.
      tags:
      - outliers
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OutlierPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - node: edge-08
                      simulated: false
                      group_by: pool
                      group: edge
                      group_size: 3
                      odd: true
                      message: 'edge-08 differs from most of its pool in SMT: off
                        instead of 2 threads a core.'
                      differences:
                      - trait: SMT
                        value: 'off'
                        usual: 2 threads a core
                        nodes_with_value: 1
                        nodes_known: 3
                      unknown:
                      - kernel arguments
            text/csv:
              schema:
                type: string
          description: ''
  /api/v1/pods/{namespace}/{name}/:
    get:
      operationId: getPod
      summary: Is a pod pinned, is it alone, and if not, why?
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: namespace
        schema:
          type: string
        required: true
      - in: query
        name: node
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The pod's node, should several have a pod of this name.
      tags:
      - pods
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PodDetail'
              examples:
                Example:
                  value:
                    namespace: core5g
                    name: upf-0
                    uid: 6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23
                    node: edge-07
                    simulated: false
                    observed_at: '2026-01-05T03:12:00Z'
                    workload: null
                    qos: Guaranteed
                    pinned: false
                    alone: true
                    message: 'core5g/upf-0 is not pinned: app was granted CPUs 1,3
                      but its cgroup allows 1-3.'
                    cpus: 1-3
                    containers:
                    - namespace: core5g
                      pod: upf-0
                      pod_uid: 6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23
                      name: app
                      subject: core5g/upf-0/app
                      id: 87505d18de0a360c87505d18de0a360c87505d18de0a360c87505d18de0a360c
                      running: true
                      qos: Guaranteed
                      kind: null
                      workload: null
                      manager: kubelet
                      pool: allocatable
                      exclusive: true
                      asked: null
                      admitted: null
                      baseline: null
                      declared: 1,3
                      owned: 1,3
                      enforced: 1-3
                      affinity: 1-3
                      after_reload: null
                      quota_cpus: null
                      memory_nodes: null
                      cgroup: /sys/fs/cgroup/kubepods/pod6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23/87505d18de0a360c87505d18de0a360c87505d18de0a360c87505d18de0a360c
                      usage: null
                      pinned: false
                      reason: app was granted CPUs 1,3 but its cgroup allows 1-3
                    neighbours: []
                    interrupts: null
                    host_tasks: null
                    findings:
                    - code: cpuset-drift
                      key: 6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23/app
                      severity: critical
                      title: A cpuset differs from its grant
                      cpus: '2'
                      subjects:
                      - core5g/upf-0/app
                      message: core5g/upf-0/app was granted CPUs 1,3 but its cgroup
                        allows 1-3.
                      remedy: The kubelet will not repair it, because it never reads
                        a cgroup back. Restart the container or the kubelet, and find
                        what else writes this cpuset.
                      confirm: cat /sys/fs/cgroup/kubepods/pod6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23/87505d18de0a360c87505d18de0a360c87505d18de0a360c87505d18de0a360c/cpuset.cpus.effective
                      settle_seconds: null
                      expires_at: null
                      id: 019b8c1f4a00c1d2e3f4a5b6c7d8
                      since: '2026-01-05T02:12:00Z'
                      state: open
                      docs_url: /docs/findings/cpuset-drift
                      acceptance: null
                    unchecked:
                    - code: admission-loop
                      reason: it needs the pods or the events from the API
                      subjects: []
                    - code: shared-pool-saturated
                      reason: it needs five minutes of samples
                      subjects: []
                    - code: reload-unsafe
                      reason: systemd's records in /run/systemd/transient are unknown
                      subjects: []
                    - code: pinned-throttled
                      reason: it needs two readings of the containers' CPU counters
                      subjects: []
                    - code: host-task-on-exclusive
                      reason: the host's processes are out of sight
                      subjects: []
                    - code: irq-on-exclusive
                      reason: it needs two readings of the host's /proc/interrupts
                      subjects: []
                    - code: pin-missing
                      reason: it needs the pods from the API
                      subjects: []
                    - code: resize-stuck
                      reason: it needs the pods from the API
                      subjects: []
                    in_gap: false
                    changes:
                    - id: 019b8c1f4a00c1d2e3f4a5b6c7d8
                      at: '2026-01-05T02:12:00Z'
                      node: edge-07
                      simulated: false
                      kind: cpus-granted
                      message: core5g/upf-0/app was granted CPUs 1,3.
                      subject: core5g/upf-0/app
                      namespace: core5g
                      pod: upf-0
                      cpus: 1,3
                      code: null
                      gained: null
                      lost: null
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NoPod'
          description: No node has such a pod, or there is no data for that moment.
  /api/v1/pools/:
    get:
      operationId: listPools
      summary: The pools of the nodes that report
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      - in: query
        name: manager
        schema:
          enum:
          - kubelet
          - openshift
          - dra
          - nri
          - koordinator
          - cmk
          type: string
          x-spec-enum-id: c4768c0cec6019a3
          minLength: 1
        description: The CPU manager.
      - in: query
        name: node
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The node's name.
      - in: query
        name: role
        schema:
          enum:
          - reserved
          - shared
          - exclusive
          - mixed
          - offline
          type: string
          x-spec-enum-id: aad4ac1b7fa51dc5
          minLength: 1
        description: What the pool is for.
      - in: query
        name: selector
        schema:
          type: string
          maxLength: 1000
          examples:
          - pool=ran,zone in (a,b)
        description: Only the nodes whose labels match, as in `kubectl -l`.
      tags:
      - pools
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NodePoolPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - node: edge-07
                      simulated: false
                      manager: kubelet
                      name: allocatable
                      role: exclusive
                      cpus: 1-3
                      capacity:
                        total: 3
                        held: 2
                        free: 1
                        free_cpus: '2'
                        free_cores: 0
                        largest_fit: 1
                      since: '2026-01-05T02:12:00Z'
            text/csv:
              schema:
                type: string
          description: ''
  /api/v1/preflight/:
    get:
      operationId: listPreflight
      summary: What a kubelet restart and a daemon-reload would do to each node
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      - in: query
        name: node
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The node's name.
      - in: query
        name: outcome
        schema:
          type: array
          items:
            enum:
            - unsafe
            - unknown
            - safe
            type: string
            x-spec-enum-id: 7fcea4cbeb0aa36d
        description: The worse of the two outcomes. One or more.
      - in: query
        name: selector
        schema:
          type: string
          maxLength: 1000
          examples:
          - pool=ran,zone in (a,b)
        description: Only the nodes whose labels match, as in `kubectl -l`.
      tags:
      - preflight
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PreflightPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - node: edge-07
                      simulated: false
                      observed_at: '2026-01-05T03:12:00Z'
                      outcome: unknown
                      restart: safe
                      reload: unknown
                      refusals: []
                      moves: []
                      unchecked:
                      - code: reload-unsafe
                        reason: systemd's records in /run/systemd/transient are unknown
                        subjects: []
            text/csv:
              schema:
                type: string
          description: ''
  /api/v1/receivers/:
    get:
      operationId: listReceivers
      summary: Receivers, by name
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      tags:
      - receivers
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReceiverPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - id: 1
                      name: on-call
                      kind: webhook
                      enabled: true
                      default: true
                      address: https://hooks.example.org
                      to: null
                      has_secret: true
                      secret: null
                      source: api
                      read_only: false
                      waiting: 0
                      last_delivered_at: '2026-01-05T03:13:30Z'
                      last_error: null
            text/csv:
              schema:
                type: string
          description: ''
    post:
      operationId: createReceiver
      description: Needs the role admin. A webhook without a `secret` is given one,
        which only this reply shows.
      summary: Create a receiver
      tags:
      - receivers
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReceiverForm'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Receiver'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: ''
  /api/v1/receivers/{id}/:
    get:
      operationId: getReceiver
      summary: One receiver
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - receivers
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Receiver'
              examples:
                Example:
                  value:
                    id: 1
                    name: on-call
                    kind: webhook
                    enabled: true
                    default: true
                    address: https://hooks.example.org
                    to: null
                    has_secret: true
                    secret: null
                    source: api
                    read_only: false
                    waiting: 0
                    last_delivered_at: '2026-01-05T03:13:30Z'
                    last_error: null
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is none with this id.
    patch:
      operationId: changeReceiver
      description: Needs the role admin. A field that is left out stays. What an old
        address refused goes to a new one.
      summary: Change a receiver
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - receivers
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedReceiverForm'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Receiver'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is none with this id.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: It is kept in the alerts file, or is still in use.
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: ''
    delete:
      operationId: deleteReceiver
      description: Needs the role admin, and that no rule names it.
      summary: Delete a receiver and its log
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - receivers
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '204':
          description: No response body
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is none with this id.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: It is kept in the alerts file, or is still in use.
  /api/v1/receivers/{id}/test/:
    post:
      operationId: testReceiver
      description: Needs the role admin. It goes the way of every message, and is
        tried once; follow it in `deliveries/`.
      summary: Send a test
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - receivers
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Delivery'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is none with this id.
  /api/v1/search/:
    get:
      operationId: search
      summary: Find nodes, pods, namespaces and findings by name
      parameters:
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 50
          minimum: 1
          default: 10
        description: Results of each kind.
      - in: query
        name: q
        schema:
          type: string
          maxLength: 1000
          minLength: 1
        description: Up to 8 words, each of which must be in a name.
        required: true
      tags:
      - search
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Found'
              examples:
                Example:
                  value:
                    nodes: []
                    pods:
                    - namespace: core5g
                      name: upf-0
                      match: start
                      node: edge-07
                      simulated: false
                      in_gap: false
                      owned: 1,3
                    ended_pods:
                    - namespace: core5g
                      name: upf-1
                      match: start
                      node: edge-08
                      simulated: false
                      last_observed_at: '2026-01-05T03:12:00Z'
                    namespaces: []
                    findings: []
                    more: []
          description: ''
  /api/v1/session/:
    get:
      operationId: getSession
      summary: Who is signed in; also sets the CSRF cookie
      tags:
      - session
      security:
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Session'
          description: ''
    post:
      operationId: signIn
      summary: Sign in with a password or a link
      tags:
      - session
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SignIn'
      security:
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Session'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: ''
    delete:
      operationId: signOut
      summary: Sign out
      tags:
      - session
      security:
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '204':
          description: No response body
  /api/v1/silences/:
    get:
      operationId: listSilences
      summary: Silences, newest first
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      - in: query
        name: state
        schema:
          type: array
          items:
            enum:
            - scheduled
            - active
            - ended
            type: string
            x-spec-enum-id: 984d1fb646009a51
        description: Scheduled and active by default. One or more.
      tags:
      - silences
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SilencePage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - id: 3
                      state: active
                      matchers:
                        node: edge-07
                      selector: null
                      comment: Its replacement is being racked.
                      created_by: token on-call
                      starts_at: '2026-01-05T03:13:30Z'
                      expires_at: '2026-01-05T07:13:30Z'
                      ended_by: null
            text/csv:
              schema:
                type: string
          description: ''
    post:
      operationId: createSilence
      description: Needs the role operator. Whoever was told that an alert fires is
        still told of its end.
      summary: Silence alerts for a while
      tags:
      - silences
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SilenceForm'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Silence'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: ''
  /api/v1/silences/{id}/:
    get:
      operationId: getSilence
      summary: One silence
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - silences
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Silence'
              examples:
                Example:
                  value:
                    id: 3
                    state: active
                    matchers:
                      node: edge-07
                    selector: null
                    comment: Its replacement is being racked.
                    created_by: token on-call
                    starts_at: '2026-01-05T03:13:30Z'
                    expires_at: '2026-01-05T07:13:30Z'
                    ended_by: null
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is none with this id.
    delete:
      operationId: endSilence
      description: Needs the role operator. Its record stays.
      summary: End a silence
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - silences
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '204':
          description: No response body
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is none with this id.
  /api/v1/tokens/:
    get:
      operationId: listTokens
      summary: The tokens, by name
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      tags:
      - tokens
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TokenPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - id: 2
                      name: prometheus
                      role: viewer
                      namespaces: null
                      created_at: '2026-01-05T03:12:00Z'
                      expires_at: '2026-04-05T03:12:00Z'
                      expired: false
            text/csv:
              schema:
                type: string
          description: ''
    post:
      operationId: createToken
      summary: Make a token
      tags:
      - tokens
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewToken'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IssuedToken'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: ''
  /api/v1/tokens/{id}/:
    get:
      operationId: getToken
      summary: One token
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - tokens
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Token'
              examples:
                Example:
                  value:
                    id: 2
                    name: prometheus
                    role: viewer
                    namespaces: null
                    created_at: '2026-01-05T03:12:00Z'
                    expires_at: '2026-04-05T03:12:00Z'
                    expired: false
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is no such token.
    delete:
      operationId: revokeToken
      description: Its open sockets are closed within seconds.
      summary: Revoke a token
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - tokens
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '204':
          description: No response body
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: It is the caller's, and no other admin is left.
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is no such token.
  /api/v1/unchecked/:
    get:
      operationId: listUnchecked
      summary: What could not be checked on each node, and why
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: query
        name: code
        schema:
          type: array
          items:
            enum:
            - exclusive-overlap
            - cpuset-drift
            - granted-cpu-offline
            - manager-conflict
            - pool-exhausted
            - pool-fragmented
            - admission-loop
            - source-unreadable
            - shared-pool-empty
            - shared-pool-saturated
            - restart-unsafe
            - reload-unsafe
            - pinned-throttled
            - affinity-inherited
            - init-stranded
            - numa-misaligned
            - core-split
            - host-task-on-exclusive
            - irq-on-exclusive
            - isolation-mismatch
            - node-silent
            - affinity-drift
            - pin-missing
            - resize-stuck
            - baseline-lost
            - profile-invalid
            - profile-drift
            - claim-invalid
            - cmk-lock-stuck
            - manager-misconfigured
            - stale-assignment
            type: string
            x-spec-enum-id: fcd180dd28a4dc0a
        description: One of the rules. One or more.
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      - in: query
        name: node
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The node's name.
      - in: query
        name: selector
        schema:
          type: string
          maxLength: 1000
          examples:
          - pool=ran,zone in (a,b)
        description: Only the nodes whose labels match, as in `kubectl -l`.
      tags:
      - unchecked
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UncheckedRulesPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - node: edge-07
                      simulated: false
                      reason: it needs the pods from the API
                      codes:
                      - pin-missing
                      subjects: []
            text/csv:
              schema:
                type: string
          description: ''
  /api/v1/users/:
    get:
      operationId: listUsers
      summary: The users, by name
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          maxLength: 10000
          minLength: 1
        description: From a `next` or `previous` link.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
        description: Results per page; 100 by default. CSV without a limit is the
          whole list.
      tags:
      - users
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UserPage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - id: 3
                      name: core5g-on-call
                      role: viewer
                      namespaces:
                      - core5g
                      active: true
                      sign_in: password
                      created_at: '2026-01-05T03:12:00Z'
                      last_sign_in_at: null
            text/csv:
              schema:
                type: string
          description: ''
    post:
      operationId: createUser
      summary: Add a user
      tags:
      - users
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewUser'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/User'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: ''
  /api/v1/users/{id}/:
    get:
      operationId: getUser
      summary: One user
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - users
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/User'
              examples:
                Example:
                  value:
                    id: 3
                    name: core5g-on-call
                    role: viewer
                    namespaces:
                    - core5g
                    active: true
                    sign_in: password
                    created_at: '2026-01-05T03:12:00Z'
                    last_sign_in_at: null
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is no such user.
    patch:
      operationId: changeUser
      description: What is left out stays. A new password ends the user's other sessions.
      summary: Change a user
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - users
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedUserChange'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/User'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is no such user.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: It would leave no active user with the role admin.
    delete:
      operationId: removeUser
      description: One who signs in through OIDC can come back; deactivate them instead.
      summary: Remove a user
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - users
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '204':
          description: No response body
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: There is no such user.
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: It would leave no active user with the role admin.
  /api/v1/waste/:
    get:
      operationId: listWaste
      description: The most wasteful first. The list is always one page.
      summary: Exclusive CPUs that are idle, stale or stranded
      parameters:
      - in: query
        name: at
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: Answer as of this moment, instead of now. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      - in: query
        name: format
        schema:
          enum:
          - json
          - csv
          type: string
          x-spec-enum-id: 2d1a7513ddee4786
          minLength: 1
        description: '`Accept: text/csv` works too.'
      - in: query
        name: from
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The window's start; 1 day before its end by default. RFC 3339,
          Unix seconds, a date, or relative such as `-1h`.
      - in: query
        name: group_by
        schema:
          enum:
          - workload
          - namespace
          type: string
          x-spec-enum-id: eb10e1350b8accc0
          default: workload
          minLength: 1
        description: Workloads need the API.
      - in: query
        name: namespace
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The pod's namespace.
      - in: query
        name: node
        schema:
          type: string
          maxLength: 253
          minLength: 1
        description: The node's name.
      - in: query
        name: selector
        schema:
          type: string
          maxLength: 1000
          examples:
          - pool=ran,zone in (a,b)
        description: Only the nodes whose labels match, as in `kubectl -l`.
      - in: query
        name: to
        schema:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
        description: The window's end, which is the same as `at`. RFC 3339, Unix seconds,
          a date, or relative such as `-1h`.
      tags:
      - waste
      security:
      - token: []
      - cookieAuth: []
      responses:
        '400':
          content:
            application/json:
              schema:
                type: object
                description: What is wrong, by the name of each parameter or field.
                additionalProperties:
                  oneOf:
                  - type: array
                    items:
                      type: string
                  - type:
                    - string
                    - integer
          description: A parameter is unknown or has a bad value.
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: No valid credentials.
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Problem'
          description: The role does not allow it.
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WastePage'
              examples:
                Example:
                  value:
                    next: null
                    previous: null
                    results:
                    - namespace: core5g
                      workload: StatefulSet/upf
                      simulated: false
                      held: 4
                      idle: 2
                      stale: 0
                      stranded: 0
                      sufficient: 2
                      unjudged: 0
                      grants:
                      - kind: idle
                        node: edge-07
                        subject: core5g/upf-0/app
                        cpus: 1-2,5-6
                        wasted: 2
                        sufficient: 2
                        mean_used: 0.8
                        peak_used: 1.4
                        observed_seconds: 86400
            text/csv:
              schema:
                type: string
          description: ''
components:
  schemas:
    Accept:
      type: object
      properties:
        findings:
          type: array
          items:
            type: string
          minItems: 1
          maxItems: 10000
          description: The ids of open or pending findings.
        reason:
          type: string
          description: Why they need no attention.
          maxLength: 1000
        expires_at:
          type: string
          examples:
          - 7d
          - '2026-01-12T09:00:00Z'
          description: A time, or a duration from now. At most 366 days away.
      required:
      - expires_at
      - findings
      - reason
    Acceptance:
      title: Acceptance
      description: It covers its `faults` from `accepted_at` until it expires or is
        withdrawn, unless they get more severe.
      type: object
      properties:
        id:
          type: integer
        reason:
          type: string
        accepted_by:
          type: string
        accepted_at:
          type: string
        expires_at:
          type: string
        withdrawn_by:
          anyOf:
          - type: string
          - type: 'null'
        withdrawn_at:
          anyOf:
          - type: string
          - type: 'null'
        faults:
          type: array
          items:
            $ref: '#/components/schemas/Fault'
      required:
      - id
      - reason
      - accepted_by
      - accepted_at
      - expires_at
      - withdrawn_by
      - withdrawn_at
      - faults
    AcceptancePage:
      title: AcceptancePage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/Acceptance'
      required:
      - next
      - previous
      - results
    Accepted:
      title: Accepted
      description: What a finding says of the acceptance that covers it.
      type: object
      properties:
        id:
          type: integer
        reason:
          type: string
        accepted_by:
          type: string
        accepted_at:
          type: string
        expires_at:
          type: string
      required:
      - id
      - reason
      - accepted_by
      - accepted_at
      - expires_at
    Acknowledge:
      type: object
      description: Refuses unknown fields. A field that is null or empty counts as
        not given.
      properties:
        comment:
          type: string
          default: ''
          maxLength: 1000
    Acknowledgement:
      title: Acknowledgement
      type: object
      properties:
        by:
          type: string
        at:
          type: string
        comment:
          type: string
      required:
      - by
      - at
      - comment
    Advice:
      title: Advice
      description: Where the pod would fit after `moves`. With `cut_short`, a way
        or a smaller one may have been missed.
      type: object
      properties:
        node:
          anyOf:
          - type: string
          - type: 'null'
        message:
          type: string
        moves:
          type: array
          items:
            $ref: '#/components/schemas/PodMove'
        containers:
          type: array
          items:
            $ref: '#/components/schemas/ContainerFit'
        unchecked:
          type: array
          items:
            type: string
        cut_short:
          type: boolean
      required:
      - node
      - message
      - moves
      - containers
      - unchecked
      - cut_short
    Alert:
      title: Alert
      description: |-
        `clear_since` is set while its condition is gone, but not yet for long enough to resolve it.

        `resolution` says why it ended. `silenced_by` holds the ids of silences.
      type: object
      properties:
        title:
          type: string
        message:
          type: string
        remedy:
          type: string
        url:
          type: string
        finding:
          anyOf:
          - type: string
          - type: 'null'
        holders:
          type: array
          items:
            $ref: '#/components/schemas/Holder'
        other_holders:
          type: integer
        labels:
          type: object
          additionalProperties:
            type: string
        node:
          anyOf:
          - type: string
          - type: 'null'
        code:
          type: string
        severity:
          enum:
          - critical
          - info
          - warning
        simulated:
          type: boolean
        since:
          type: string
        stale:
          type: boolean
        id:
          type: integer
        rule:
          type: string
        rule_id:
          type: integer
        state:
          enum:
          - firing
          - pending
          - resolved
        fired_at:
          anyOf:
          - type: string
          - type: 'null'
        clear_since:
          anyOf:
          - type: string
          - type: 'null'
        resolved_at:
          anyOf:
          - type: string
          - type: 'null'
        resolution:
          anyOf:
          - type: string
          - type: 'null'
        escalated_from:
          anyOf:
          - enum:
            - critical
            - info
            - warning
          - type: 'null'
        acknowledgement:
          anyOf:
          - $ref: '#/components/schemas/Acknowledgement'
          - type: 'null'
        silenced_by:
          type: array
          items:
            type: integer
      required:
      - title
      - message
      - remedy
      - url
      - finding
      - holders
      - other_holders
      - labels
      - node
      - code
      - severity
      - simulated
      - since
      - stale
      - id
      - rule
      - rule_id
      - state
      - fired_at
      - clear_since
      - resolved_at
      - resolution
      - escalated_from
      - acknowledgement
      - silenced_by
    AlertPage:
      title: AlertPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/Alert'
      required:
      - next
      - previous
      - results
    AlertRule:
      title: AlertRule
      description: |-
        With no `receivers` it notifies the default ones. `notifies` are those that would hear of it now.

        `problem` says why it could not be evaluated.
      type: object
      properties:
        condition:
          enum:
          - exhaustion
          - finding
          - free_cpus
          - room
        codes:
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
        min_severity:
          anyOf:
          - enum:
            - critical
            - info
            - warning
          - type: 'null'
        below:
          anyOf:
          - type: integer
          - type: 'null'
        below_percent:
          anyOf:
          - type: number
          - type: 'null'
        pods:
          anyOf:
          - type: integer
          - type: 'null'
        size:
          anyOf:
          - type: integer
          - type: 'null'
        within_seconds:
          anyOf:
          - type: integer
          - type: 'null'
        per:
          anyOf:
          - enum:
            - group
            - node
            - pool
          - type: 'null'
        group_by:
          anyOf:
          - type: string
          - type: 'null'
        severity:
          anyOf:
          - enum:
            - critical
            - info
            - warning
          - type: 'null'
        selector:
          anyOf:
          - type: string
          - type: 'null'
        manager:
          anyOf:
          - type: string
          - type: 'null'
        pool:
          anyOf:
          - type: string
          - type: 'null'
        namespace:
          anyOf:
          - type: string
          - type: 'null'
        for_seconds:
          type: integer
        repeat_seconds:
          type: integer
        id:
          type: integer
        name:
          type: string
        enabled:
          type: boolean
        receivers:
          type: array
          items:
            type: string
        notifies:
          type: array
          items:
            type: string
        source:
          enum:
          - api
          - default
          - file
        read_only:
          type: boolean
        firing:
          type: integer
        problem:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - condition
      - codes
      - min_severity
      - below
      - below_percent
      - pods
      - size
      - within_seconds
      - per
      - group_by
      - severity
      - selector
      - manager
      - pool
      - namespace
      - for_seconds
      - repeat_seconds
      - id
      - name
      - enabled
      - receivers
      - notifies
      - source
      - read_only
      - firing
      - problem
    AlertRulePage:
      title: AlertRulePage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/AlertRule'
      required:
      - next
      - previous
      - results
    AlertingStatus:
      title: AlertingStatus
      description: |-
        `unattended` are the firing alerts that are neither silenced nor acknowledged.

        `unheard_rules` notify no receiver. `problems` are sentences about what keeps alerts from arriving.
      type: object
      properties:
        runs_in:
          enum:
          - celery
          - serve
        evaluated_at:
          anyOf:
          - type: string
          - type: 'null'
        late:
          type: boolean
        pending:
          type: integer
        firing:
          type: integer
        unattended:
          type: integer
        waiting_deliveries:
          type: integer
        oldest_waiting_at:
          anyOf:
          - type: string
          - type: 'null'
        failed_deliveries:
          type: integer
        unheard_rules:
          type: array
          items:
            type: string
        file_problem:
          anyOf:
          - type: string
          - type: 'null'
        problems:
          type: array
          items:
            type: string
        heartbeat:
          anyOf:
          - $ref: '#/components/schemas/Heartbeat'
          - type: 'null'
      required:
      - runs_in
      - evaluated_at
      - late
      - pending
      - firing
      - unattended
      - waiting_deliveries
      - oldest_waiting_at
      - failed_deliveries
      - unheard_rules
      - file_problem
      - problems
      - heartbeat
    AskedContainer:
      title: AskedContainer
      description: '`why_shared` names the container and the field that keep the kubelet
        from pinning this one.'
      type: object
      properties:
        name:
          type: string
        kind:
          type: string
        asked:
          type: number
        why_shared:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - name
      - kind
      - asked
      - why_shared
    AskedPod:
      title: AskedPod
      description: A count of CPUs has no `workload`, and like a DaemonSet no `wanted_replicas`.
      type: object
      properties:
        workload:
          anyOf:
          - type: string
          - type: 'null'
        wanted_replicas:
          anyOf:
          - type: integer
          - type: 'null'
        containers:
          type: array
          items:
            $ref: '#/components/schemas/AskedContainer'
      required:
      - workload
      - wanted_replicas
      - containers
    Assignment:
      title: Assignment
      description: |-
        A time in which nothing about a container's CPUs changed. `end` is null while it lasts.

        Where it `follows_pool`, `declared` and `enforced` are all that the pool held in the time asked about.
      type: object
      properties:
        namespace:
          anyOf:
          - type: string
          - type: 'null'
        pod:
          anyOf:
          - type: string
          - type: 'null'
        pod_uid:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        subject:
          type: string
        id:
          anyOf:
          - type: string
          - type: 'null'
        running:
          anyOf:
          - type: boolean
          - type: 'null'
        qos:
          anyOf:
          - enum:
            - BestEffort
            - Burstable
            - Guaranteed
          - type: 'null'
        kind:
          anyOf:
          - enum:
            - app
            - ephemeral
            - init
            - sidecar
          - type: 'null'
        workload:
          anyOf:
          - type: string
          - type: 'null'
        manager:
          anyOf:
          - type: string
          - type: 'null'
        pool:
          anyOf:
          - type: string
          - type: 'null'
        exclusive:
          anyOf:
          - type: boolean
          - type: 'null'
        asked:
          anyOf:
          - type: number
          - type: 'null'
        admitted:
          anyOf:
          - type: number
          - type: 'null'
        baseline:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        declared:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        owned:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        enforced:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        affinity:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        after_reload:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        quota_cpus:
          anyOf:
          - type: number
          - type: 'null'
        memory_nodes:
          anyOf:
          - type: array
            items:
              type: integer
          - type: 'null'
        cgroup:
          anyOf:
          - type: string
          - type: 'null'
        usage:
          anyOf:
          - $ref: '#/components/schemas/ContainerUsage'
          - type: 'null'
        node:
          type: string
        simulated:
          type: boolean
        interval:
          type: string
        start:
          type: string
        end:
          anyOf:
          - type: string
          - type: 'null'
        ended_by_gap:
          type: boolean
        follows_pool:
          type: boolean
      required:
      - namespace
      - pod
      - pod_uid
      - name
      - subject
      - id
      - running
      - qos
      - kind
      - workload
      - manager
      - pool
      - exclusive
      - asked
      - admitted
      - baseline
      - declared
      - owned
      - enforced
      - affinity
      - after_reload
      - quota_cpus
      - memory_nodes
      - cgroup
      - usage
      - node
      - simulated
      - interval
      - start
      - end
      - ended_by_gap
      - follows_pool
    AssignmentPage:
      title: AssignmentPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/Assignment'
      required:
      - next
      - previous
      - results
    AuditEntry:
      title: AuditEntry
      description: '`actor` is null for a failed sign-in, and `address` for a command.
        `details` are the fields that were given.'
      type: object
      properties:
        id:
          type: integer
        at:
          type: string
        actor:
          anyOf:
          - type: string
          - type: 'null'
        action:
          type: string
        target:
          anyOf:
          - type: string
          - type: 'null'
        outcome:
          enum:
          - done
          - failed
          - refused
        address:
          anyOf:
          - type: string
          - type: 'null'
        details:
          type: object
      required:
      - id
      - at
      - actor
      - action
      - target
      - outcome
      - address
      - details
    AuditEntryPage:
      title: AuditEntryPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/AuditEntry'
      required:
      - next
      - previous
      - results
    Box:
      title: Box
      description: A frame that holds either smaller frames or cores. One that is
        not hardware gathers CPUs without a place.
      type: object
      properties:
        label:
          type: string
        cpus:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        boxes:
          type: array
          items:
            $ref: '#/components/schemas/Box'
        cores:
          type: array
          items:
            type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        hardware:
          type: boolean
      required:
      - label
      - cpus
      - boxes
      - cores
      - hardware
    Capacity:
      title: Capacity
      type: object
      properties:
        total:
          anyOf:
          - type: integer
          - type: 'null'
        held:
          anyOf:
          - type: integer
          - type: 'null'
        free:
          anyOf:
          - type: integer
          - type: 'null'
        free_cpus:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        free_cores:
          anyOf:
          - type: integer
          - type: 'null'
        largest_fit:
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - total
      - held
      - free
      - free_cpus
      - free_cores
      - largest_fit
    ComparedNode:
      title: ComparedNode
      type: object
      properties:
        name:
          type: string
        simulated:
          type: boolean
        observed_at:
          type: string
      required:
      - name
      - simulated
      - observed_at
    Comparison:
      title: Comparison
      type: object
      properties:
        nodes:
          type: array
          items:
            $ref: '#/components/schemas/ComparedNode'
        traits:
          type: array
          items:
            $ref: '#/components/schemas/Trait'
      required:
      - nodes
      - traits
    Container:
      title: Container
      description: |-
        A container, or a grant whose container is not running.

        `asked` and `admitted` are numbers of CPUs, and differ during a resize. `baseline` is the first grant.
        `owned` is the part of `declared` that no other pod may use.
        `after_reload` is where a `systemctl daemon-reload` would leave it, which is `enforced` if it would not move.
        `quota_cpus` is the tightest CPU quota on it or on an ancestor; `None` also where there is none.
      type: object
      properties:
        namespace:
          anyOf:
          - type: string
          - type: 'null'
        pod:
          anyOf:
          - type: string
          - type: 'null'
        pod_uid:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        subject:
          type: string
        id:
          anyOf:
          - type: string
          - type: 'null'
        running:
          anyOf:
          - type: boolean
          - type: 'null'
        qos:
          anyOf:
          - enum:
            - BestEffort
            - Burstable
            - Guaranteed
          - type: 'null'
        kind:
          anyOf:
          - enum:
            - app
            - ephemeral
            - init
            - sidecar
          - type: 'null'
        workload:
          anyOf:
          - type: string
          - type: 'null'
        manager:
          anyOf:
          - type: string
          - type: 'null'
        pool:
          anyOf:
          - type: string
          - type: 'null'
        exclusive:
          anyOf:
          - type: boolean
          - type: 'null'
        asked:
          anyOf:
          - type: number
          - type: 'null'
        admitted:
          anyOf:
          - type: number
          - type: 'null'
        baseline:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        declared:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        owned:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        enforced:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        affinity:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        after_reload:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        quota_cpus:
          anyOf:
          - type: number
          - type: 'null'
        memory_nodes:
          anyOf:
          - type: array
            items:
              type: integer
          - type: 'null'
        cgroup:
          anyOf:
          - type: string
          - type: 'null'
        usage:
          anyOf:
          - $ref: '#/components/schemas/ContainerUsage'
          - type: 'null'
      required:
      - namespace
      - pod
      - pod_uid
      - name
      - subject
      - id
      - running
      - qos
      - kind
      - workload
      - manager
      - pool
      - exclusive
      - asked
      - admitted
      - baseline
      - declared
      - owned
      - enforced
      - affinity
      - after_reload
      - quota_cpus
      - memory_nodes
      - cgroup
      - usage
    ContainerFit:
      title: ContainerFit
      description: '`cpus` is null for a container on the shared pool, and where only
        counts are known.'
      type: object
      properties:
        name:
          type: string
        cpus:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
      required:
      - name
      - cpus
    ContainerSeries:
      title: ContainerSeries
      description: Each list has a value for each time; null is no data.
      type: object
      properties:
        id:
          type: string
        subject:
          type: string
        namespace:
          anyOf:
          - type: string
          - type: 'null'
        pod:
          anyOf:
          - type: string
          - type: 'null'
        name:
          anyOf:
          - type: string
          - type: 'null'
        cpu_seconds:
          type: array
          items:
            anyOf:
            - type: number
            - type: 'null'
        cpus_used:
          type: array
          items:
            anyOf:
            - type: number
            - type: 'null'
        throttled_seconds:
          type: array
          items:
            anyOf:
            - type: number
            - type: 'null'
        throttled_percent:
          type: array
          items:
            anyOf:
            - type: number
            - type: 'null'
      required:
      - id
      - subject
      - namespace
      - pod
      - name
      - cpu_seconds
      - cpus_used
      - throttled_seconds
      - throttled_percent
    ContainerUsage:
      title: ContainerUsage
      description: Totals since the container started, and rates over the last minute.
      type: object
      properties:
        cpu_seconds:
          anyOf:
          - type: number
          - type: 'null'
        periods:
          anyOf:
          - type: integer
          - type: 'null'
        throttled_periods:
          anyOf:
          - type: integer
          - type: 'null'
        throttled_seconds:
          anyOf:
          - type: number
          - type: 'null'
        cpus_used:
          anyOf:
          - type: number
          - type: 'null'
        throttled_percent:
          anyOf:
          - type: number
          - type: 'null'
      required:
      - cpu_seconds
      - periods
      - throttled_periods
      - throttled_seconds
      - cpus_used
      - throttled_percent
    ContainerUsageSeries:
      title: ContainerUsageSeries
      type: object
      properties:
        node:
          type: string
        simulated:
          type: boolean
        step:
          type: integer
        times:
          type: array
          items:
            type: string
        containers:
          type: array
          items:
            $ref: '#/components/schemas/ContainerSeries'
      required:
      - node
      - simulated
      - step
      - times
      - containers
    ContainerVerdict:
      title: ContainerVerdict
      description: '`reason` says why it is not pinned, or why that is unknown.'
      type: object
      properties:
        namespace:
          anyOf:
          - type: string
          - type: 'null'
        pod:
          anyOf:
          - type: string
          - type: 'null'
        pod_uid:
          type: string
        name:
          anyOf:
          - type: string
          - type: 'null'
        subject:
          type: string
        id:
          anyOf:
          - type: string
          - type: 'null'
        running:
          anyOf:
          - type: boolean
          - type: 'null'
        qos:
          anyOf:
          - enum:
            - BestEffort
            - Burstable
            - Guaranteed
          - type: 'null'
        kind:
          anyOf:
          - enum:
            - app
            - ephemeral
            - init
            - sidecar
          - type: 'null'
        workload:
          anyOf:
          - type: string
          - type: 'null'
        manager:
          anyOf:
          - type: string
          - type: 'null'
        pool:
          anyOf:
          - type: string
          - type: 'null'
        exclusive:
          anyOf:
          - type: boolean
          - type: 'null'
        asked:
          anyOf:
          - type: number
          - type: 'null'
        admitted:
          anyOf:
          - type: number
          - type: 'null'
        baseline:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        declared:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        owned:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        enforced:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        affinity:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        after_reload:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        quota_cpus:
          anyOf:
          - type: number
          - type: 'null'
        memory_nodes:
          anyOf:
          - type: array
            items:
              type: integer
          - type: 'null'
        cgroup:
          anyOf:
          - type: string
          - type: 'null'
        usage:
          anyOf:
          - $ref: '#/components/schemas/ContainerUsage'
          - type: 'null'
        pinned:
          anyOf:
          - type: boolean
          - type: 'null'
        reason:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - namespace
      - pod
      - pod_uid
      - name
      - subject
      - id
      - running
      - qos
      - kind
      - workload
      - manager
      - pool
      - exclusive
      - asked
      - admitted
      - baseline
      - declared
      - owned
      - enforced
      - affinity
      - after_reload
      - quota_cpus
      - memory_nodes
      - cgroup
      - usage
      - pinned
      - reason
    CoreKind:
      title: CoreKind
      type: object
      properties:
        name:
          type: string
        cpus:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
      required:
      - name
      - cpus
    CpuHours:
      title: CpuHours
      description: Exclusive CPUs times the hours for which they were granted. Simulated
        nodes are summed apart from real ones.
      type: object
      properties:
        namespace:
          anyOf:
          - type: string
          - type: 'null'
        workload:
          anyOf:
          - type: string
          - type: 'null'
        simulated:
          type: boolean
        cpu_hours:
          type: number
      required:
      - namespace
      - workload
      - simulated
      - cpu_hours
    CpuHoursPage:
      title: CpuHoursPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/CpuHours'
      required:
      - next
      - previous
      - results
    Delivery:
      title: Delivery
      description: One message to one receiver. Its `id` is the same in every attempt.
        `error` is that of the last failed one.
      type: object
      properties:
        id:
          type: string
        receiver:
          type: string
        rule:
          anyOf:
          - type: string
          - type: 'null'
        kind:
          enum:
          - firing
          - refresh
          - repeat
          - resolved
          - test
        state:
          enum:
          - delivered
          - failed
          - waiting
        alerts:
          type: array
          items:
            type: integer
        summary:
          type: string
        created_at:
          type: string
        attempts:
          type: integer
        delivered_at:
          anyOf:
          - type: string
          - type: 'null'
        next_attempt_at:
          anyOf:
          - type: string
          - type: 'null'
        error:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - id
      - receiver
      - rule
      - kind
      - state
      - alerts
      - summary
      - created_at
      - attempts
      - delivered_at
      - next_attempt_at
      - error
    DeliveryPage:
      title: DeliveryPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/Delivery'
      required:
      - next
      - previous
      - results
    Difference:
      title: Difference
      description: '`usual` is what at least two thirds of the `known` nodes have,
        and null if the pool is split.'
      type: object
      properties:
        trait:
          type: string
        value:
          type: string
        usual:
          anyOf:
          - type: string
          - type: 'null'
        nodes_with_value:
          type: integer
        nodes_known:
          type: integer
      required:
      - trait
      - value
      - usual
      - nodes_with_value
      - nodes_known
    EndedPod:
      title: EndedPod
      description: '`last_observed_at` is the last moment that has a verdict, and
        `node` is where the pod was then.'
      type: object
      properties:
        namespace:
          type: string
        name:
          type: string
        match:
          enum:
          - exact
          - part
          - start
        node:
          type: string
        simulated:
          type: boolean
        last_observed_at:
          type: string
      required:
      - namespace
      - name
      - match
      - node
      - simulated
      - last_observed_at
    Event:
      title: Event
      description: '`code` is for a finding, `gained` and `lost` are for a resize.
        Later releases may add kinds.'
      type: object
      properties:
        id:
          type: string
        at:
          type: string
        node:
          type: string
        simulated:
          type: boolean
        kind:
          type: string
        message:
          type: string
        subject:
          anyOf:
          - type: string
          - type: 'null'
        namespace:
          anyOf:
          - type: string
          - type: 'null'
        pod:
          anyOf:
          - type: string
          - type: 'null'
        cpus:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        code:
          anyOf:
          - type: string
          - type: 'null'
        gained:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        lost:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
      required:
      - id
      - at
      - node
      - simulated
      - kind
      - message
      - subject
      - namespace
      - pod
      - cpus
      - code
      - gained
      - lost
    EventPage:
      title: EventPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/Event'
      required:
      - next
      - previous
      - results
    Fault:
      title: Fault
      description: 'A finding by what stays the same when it recurs, or when history
        is derived again: not by its id.'
      type: object
      properties:
        node:
          type: string
        simulated:
          type: boolean
        code:
          type: string
        key:
          type: string
        severity:
          enum:
          - critical
          - info
          - warning
      required:
      - node
      - simulated
      - code
      - key
      - severity
    Finding:
      title: Finding
      description: '`key` tells apart the findings of one code on a node, and stays
        the same while a fault lasts.'
      type: object
      properties:
        code:
          type: string
        key:
          type: string
        severity:
          enum:
          - critical
          - info
          - warning
        title:
          type: string
        cpus:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        subjects:
          type: array
          items:
            type: string
        message:
          type: string
        remedy:
          type: string
        confirm:
          anyOf:
          - type: string
          - type: 'null'
        settle_seconds:
          anyOf:
          - type: integer
          - type: 'null'
        expires_at:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - code
      - key
      - severity
      - title
      - cpus
      - subjects
      - message
      - remedy
      - confirm
      - settle_seconds
      - expires_at
    FindingDetail:
      title: FindingDetail
      description: '`docs_url` is the page that explains its code. `acceptance` is
        null unless an operator has accepted it.'
      type: object
      properties:
        code:
          type: string
        key:
          type: string
        severity:
          enum:
          - critical
          - info
          - warning
        title:
          type: string
        cpus:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        subjects:
          type: array
          items:
            type: string
        message:
          type: string
        remedy:
          type: string
        confirm:
          anyOf:
          - type: string
          - type: 'null'
        settle_seconds:
          anyOf:
          - type: integer
          - type: 'null'
        expires_at:
          anyOf:
          - type: string
          - type: 'null'
        id:
          type: string
        since:
          type: string
        state:
          enum:
          - open
          - pending
          - resolved
        docs_url:
          type: string
        acceptance:
          anyOf:
          - $ref: '#/components/schemas/Accepted'
          - type: 'null'
      required:
      - code
      - key
      - severity
      - title
      - cpus
      - subjects
      - message
      - remedy
      - confirm
      - settle_seconds
      - expires_at
      - id
      - since
      - state
      - docs_url
      - acceptance
    FitAnswer:
      title: FitAnswer
      description: There is `advice` only when the pod fits nowhere.
      type: object
      properties:
        pod:
          $ref: '#/components/schemas/AskedPod'
        nodes:
          type: array
          items:
            $ref: '#/components/schemas/NodeFit'
        advice:
          anyOf:
          - $ref: '#/components/schemas/Advice'
          - type: 'null'
      required:
      - pod
      - nodes
      - advice
    FitQuestion:
      type: object
      properties:
        cpus:
          type: integer
          maximum: 8192
          minimum: 1
          description: One container with this many exclusive CPUs.
        manifest:
          type: string
          description: YAML or JSON with a Pod, or a workload that makes pods.
        workload:
          type: string
          description: 'Which of several workloads in the manifest: `Kind/name`, or
            the name.'
          maxLength: 253
        selector:
          type: string
          maxLength: 1000
          examples:
          - pool=ran,zone in (a,b)
          description: Only the nodes whose labels match, as in `kubectl -l`.
        node:
          type: string
          description: Only this node.
          maxLength: 253
    Found:
      title: Found
      description: Each list has its best first. `more` names the lists that `limit`
        has cut short.
      type: object
      properties:
        nodes:
          type: array
          items:
            $ref: '#/components/schemas/FoundNode'
        pods:
          type: array
          items:
            $ref: '#/components/schemas/FoundPod'
        ended_pods:
          type: array
          items:
            $ref: '#/components/schemas/EndedPod'
        namespaces:
          type: array
          items:
            $ref: '#/components/schemas/FoundNamespace'
        findings:
          type: array
          items:
            $ref: '#/components/schemas/FoundCode'
        more:
          type: array
          items:
            enum:
            - ended_pods
            - findings
            - namespaces
            - nodes
            - pods
      required:
      - nodes
      - pods
      - ended_pods
      - namespaces
      - findings
      - more
    FoundCode:
      title: FoundCode
      description: '`nodes` counts those where such a finding is open and not accepted,
        and `severity` is the worst of them.'
      type: object
      properties:
        code:
          type: string
        match:
          enum:
          - exact
          - part
          - start
        nodes:
          type: integer
        severity:
          anyOf:
          - enum:
            - critical
            - info
            - warning
          - type: 'null'
      required:
      - code
      - match
      - nodes
      - severity
    FoundNamespace:
      title: FoundNamespace
      type: object
      properties:
        name:
          type: string
        match:
          enum:
          - exact
          - part
          - start
      required:
      - name
      - match
    FoundNode:
      title: FoundNode
      type: object
      properties:
        name:
          type: string
        match:
          enum:
          - exact
          - part
          - start
        simulated:
          type: boolean
        in_gap:
          type: boolean
        deleted:
          type: boolean
      required:
      - name
      - match
      - simulated
      - in_gap
      - deleted
    FoundPod:
      title: FoundPod
      description: '`owned` holds its exclusive CPUs, and is null if none is known.
        With `in_gap`, this is its last known state.'
      type: object
      properties:
        namespace:
          type: string
        name:
          type: string
        match:
          enum:
          - exact
          - part
          - start
        node:
          type: string
        simulated:
          type: boolean
        in_gap:
          type: boolean
        owned:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
      required:
      - namespace
      - name
      - match
      - node
      - simulated
      - in_gap
      - owned
    Gap:
      title: Gap
      type: object
      properties:
        start:
          type: string
        end:
          type: string
      required:
      - start
      - end
    Group:
      title: Group
      description: A socket, NUMA node, L3 cache or core, with its online CPUs.
      type: object
      properties:
        id:
          type: integer
        cpus:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
      required:
      - id
      - cpus
    Headroom:
      title: Headroom
      description: |-
        `group`, `node`, `manager` and `pool` say what it is of, as far as they apply.

        Each number covers the nodes for which it is known; `unknown_nodes` lack their free CPUs or their `room`.
        `room` is how many more pods of `size` exclusive CPUs would be admitted.
      type: object
      properties:
        group:
          anyOf:
          - type: string
          - type: 'null'
        node:
          anyOf:
          - type: string
          - type: 'null'
        manager:
          anyOf:
          - type: string
          - type: 'null'
        pool:
          anyOf:
          - type: string
          - type: 'null'
        simulated:
          type: boolean
        nodes:
          type: integer
        unknown_nodes:
          type: integer
        total:
          anyOf:
          - type: integer
          - type: 'null'
        held:
          anyOf:
          - type: integer
          - type: 'null'
        free:
          anyOf:
          - type: integer
          - type: 'null'
        free_cores:
          anyOf:
          - type: integer
          - type: 'null'
        largest_fit:
          anyOf:
          - type: integer
          - type: 'null'
        size:
          type: integer
        room:
          anyOf:
          - type: integer
          - type: 'null'
        trend:
          $ref: '#/components/schemas/Trend'
      required:
      - group
      - node
      - manager
      - pool
      - simulated
      - nodes
      - unknown_nodes
      - total
      - held
      - free
      - free_cores
      - largest_fit
      - size
      - room
      - trend
    HeadroomPage:
      title: HeadroomPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/Headroom'
      required:
      - next
      - previous
      - results
    Heartbeat:
      title: Heartbeat
      type: object
      properties:
        sent_at:
          anyOf:
          - type: string
          - type: 'null'
        problem:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - sent_at
      - problem
    Holder:
      title: Holder
      description: A container and its exclusive CPUs; or, for many nodes, a workload
        and their number.
      type: object
      properties:
        name:
          type: string
        count:
          type: integer
        cpus:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
      required:
      - name
      - count
      - cpus
    HostTask:
      title: HostTask
      description: A process outside every pod that is `pinned` to `cpus`, or else
        keeps running on them.
      type: object
      properties:
        pid:
          type: integer
          minimum: 0
          maximum: 9223372036854775807
        command:
          type: string
        cpus:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        pinned:
          type: boolean
      required:
      - pid
      - command
      - cpus
      - pinned
    Incident:
      title: Incident
      description: |-
        `code`, `title`, `message` and `remedy` are those of the cause, on the node where it was seen first.

        `findings` has that one first. `changes_before` are that node's events just before it, newest first.
      type: object
      properties:
        id:
          type: string
        code:
          type: string
        title:
          type: string
        severity:
          enum:
          - critical
          - info
          - warning
        state:
          enum:
          - accepted
          - open
          - resolved
        workload:
          anyOf:
          - type: string
          - type: 'null'
        simulated:
          type: boolean
        first_seen:
          type: string
        last_seen:
          type: string
        message:
          type: string
        remedy:
          type: string
        docs_url:
          type: string
        codes:
          type: array
          items:
            type: string
        nodes:
          type: array
          items:
            type: string
        findings:
          type: array
          items:
            $ref: '#/components/schemas/NodeFinding'
        changes_before:
          type: array
          items:
            $ref: '#/components/schemas/Event'
      required:
      - id
      - code
      - title
      - severity
      - state
      - workload
      - simulated
      - first_seen
      - last_seen
      - message
      - remedy
      - docs_url
      - codes
      - nodes
      - findings
      - changes_before
    IncidentPage:
      title: IncidentPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/Incident'
      required:
      - next
      - previous
      - results
    Interrupt:
      title: Interrupt
      description: A device interrupt that is firing on one CPU. The rate is the power
        of ten that it recently exceeded.
      type: object
      properties:
        irq:
          type: integer
          minimum: 0
          maximum: 9223372036854775807
        name:
          type: string
        cpu:
          type: integer
          minimum: 0
          exclusiveMaximum: 8192
        per_second:
          type: integer
          minimum: 0
          maximum: 9223372036854775807
      required:
      - irq
      - name
      - cpu
      - per_second
    IssuedToken:
      title: IssuedToken
      description: The secret is not stored, and cannot be shown again.
      type: object
      properties:
        id:
          type: integer
        name:
          type: string
        role:
          enum:
          - admin
          - agent
          - operator
          - viewer
        namespaces:
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
        created_at:
          type: string
        expires_at:
          anyOf:
          - type: string
          - type: 'null'
        expired:
          type: boolean
        secret:
          type: string
      required:
      - id
      - name
      - role
      - namespaces
      - created_at
      - expires_at
      - expired
      - secret
    Manager:
      title: Manager
      type: object
      properties:
        name:
          type: string
        policy:
          anyOf:
          - type: string
          - type: 'null'
        options:
          type: object
          additionalProperties:
            type: string
        topology_policy:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - name
      - policy
      - options
      - topology_policy
    MapFrame:
      title: MapFrame
      description: A socket, NUMA node or L3 cache. It takes the next `cores` cores
        of the map, and shares them out to `frames`.
      type: object
      properties:
        label:
          type: string
        cores:
          type: integer
        frames:
          type: array
          items:
            $ref: '#/components/schemas/MapFrame'
      required:
      - label
      - cores
      - frames
    Move:
      title: Move
      description: '`lands_on` names the other containers whose exclusive CPUs are
        among `after_reload`.'
      type: object
      properties:
        subject:
          type: string
        namespace:
          anyOf:
          - type: string
          - type: 'null'
        pod:
          anyOf:
          - type: string
          - type: 'null'
        exclusive:
          anyOf:
          - type: boolean
          - type: 'null'
        declared:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        enforced:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        after_reload:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        lands_on:
          type: array
          items:
            type: string
      required:
      - subject
      - namespace
      - pod
      - exclusive
      - declared
      - enforced
      - after_reload
      - lands_on
    Neighbour:
      title: Neighbour
      description: Another pod's container, by the closest thing that it `shares`.
        `cpus` are where it may run in that.
      type: object
      properties:
        subject:
          type: string
        namespace:
          anyOf:
          - type: string
          - type: 'null'
        pod:
          anyOf:
          - type: string
          - type: 'null'
        exclusive:
          anyOf:
          - type: boolean
          - type: 'null'
        shares:
          enum:
          - core
          - cpu
          - l3
        cpus:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
      required:
      - subject
      - namespace
      - pod
      - exclusive
      - shares
      - cpus
    NewToken:
      type: object
      properties:
        name:
          type: string
          maxLength: 100
        role:
          enum:
          - agent
          - viewer
          - operator
          - admin
          type: string
          x-spec-enum-id: 321081b9e371fe1b
        namespaces:
          type:
          - array
          - 'null'
          items:
            type: string
          maxItems: 500
          description: Limits a viewer to these. Null is all of them, and an empty
            list none.
        expires_at:
          type:
          - string
          - 'null'
          examples:
          - 7d
          - '2026-01-12T09:00:00Z'
          description: A time, or a duration from now. At most 3660 days away.
      required:
      - name
      - role
    NewUser:
      type: object
      properties:
        role:
          enum:
          - viewer
          - operator
          - admin
          type: string
          x-spec-enum-id: 2c20b3531715a53a
        password:
          type: string
          maxLength: 1000
        namespaces:
          type:
          - array
          - 'null'
          items:
            type: string
          maxItems: 500
          description: Limits a viewer to these. Null is all of them, and an empty
            list none.
        active:
          type: boolean
          description: An inactive user is signed out and cannot sign in.
        name:
          type: string
          description: Letters, digits and `@.+-_`.
          maxLength: 150
      required:
      - name
      - password
      - role
    NoData:
      title: NoData
      description: '`last_observed_at` is the node''s last message before a gap.'
      type: object
      properties:
        detail:
          type: string
        code:
          enum:
          - gap
          - unknown-node
        last_observed_at:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - detail
      - code
      - last_observed_at
    NoPod:
      title: NoPod
      description: '`last_observed_at` is the last moment before that has a verdict,
        and `node` is where the pod was then.'
      type: object
      properties:
        detail:
          type: string
        code:
          enum:
          - gap
          - unknown-pod
        last_observed_at:
          anyOf:
          - type: string
          - type: 'null'
        node:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - detail
      - code
      - last_observed_at
      - node
    NodeDetail:
      title: NodeDetail
      description: The node document from the API. The offset is how far the node's
        clock is behind; times are corrected.
      type: object
      properties:
        name:
          type: string
        observed_at:
          type: string
        simulated:
          type: boolean
        deleted:
          type: boolean
        labels:
          anyOf:
          - type: object
            additionalProperties:
              type: string
          - type: 'null'
        topology:
          anyOf:
          - $ref: '#/components/schemas/Topology'
          - type: 'null'
        layout:
          type: array
          items:
            $ref: '#/components/schemas/Box'
        managers:
          type: array
          items:
            $ref: '#/components/schemas/Manager'
        grants_known:
          type: boolean
        pools:
          type: array
          items:
            $ref: '#/components/schemas/Pool'
        capacity:
          anyOf:
          - $ref: '#/components/schemas/Capacity'
          - type: 'null'
        containers:
          type: array
          items:
            $ref: '#/components/schemas/Container'
        interrupts:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Interrupt'
          - type: 'null'
        host_tasks:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/HostTask'
          - type: 'null'
        kernel_args:
          anyOf:
          - type: object
            additionalProperties:
              type: string
          - type: 'null'
        findings:
          type: array
          items:
            $ref: '#/components/schemas/FindingDetail'
        unchecked:
          type: array
          items:
            $ref: '#/components/schemas/Unchecked'
        sources:
          type: array
          items:
            $ref: '#/components/schemas/Source'
        agent_version:
          type: string
        clock_offset_seconds:
          type: number
      required:
      - name
      - observed_at
      - simulated
      - deleted
      - labels
      - topology
      - layout
      - managers
      - grants_known
      - pools
      - capacity
      - containers
      - interrupts
      - host_tasks
      - kernel_args
      - findings
      - unchecked
      - sources
      - agent_version
      - clock_offset_seconds
    NodeFinding:
      title: NodeFinding
      description: '`opened_at` is null for a finding that has not outlasted settling.'
      type: object
      properties:
        code:
          type: string
        key:
          type: string
        severity:
          enum:
          - critical
          - info
          - warning
        title:
          type: string
        cpus:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        subjects:
          type: array
          items:
            type: string
        message:
          type: string
        remedy:
          type: string
        confirm:
          anyOf:
          - type: string
          - type: 'null'
        settle_seconds:
          anyOf:
          - type: integer
          - type: 'null'
        expires_at:
          anyOf:
          - type: string
          - type: 'null'
        id:
          type: string
        since:
          type: string
        state:
          enum:
          - open
          - pending
          - resolved
        docs_url:
          type: string
        acceptance:
          anyOf:
          - $ref: '#/components/schemas/Accepted'
          - type: 'null'
        node:
          type: string
        simulated:
          type: boolean
        opened_at:
          anyOf:
          - type: string
          - type: 'null'
        resolved_at:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - code
      - key
      - severity
      - title
      - cpus
      - subjects
      - message
      - remedy
      - confirm
      - settle_seconds
      - expires_at
      - id
      - since
      - state
      - docs_url
      - acceptance
      - node
      - simulated
      - opened_at
      - resolved_at
    NodeFindingPage:
      title: NodeFindingPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/NodeFinding'
      required:
      - next
      - previous
      - results
    NodeFit:
      title: NodeFit
      description: '`pinned` says whether any container would get exclusive CPUs.
        `unchecked` lists what was not considered.'
      type: object
      properties:
        name:
          type: string
        simulated:
          type: boolean
        fits:
          anyOf:
          - type: boolean
          - type: 'null'
        reason:
          anyOf:
          - type: string
          - type: 'null'
        message:
          type: string
        pinned:
          anyOf:
          - type: boolean
          - type: 'null'
        basis:
          anyOf:
          - enum:
            - allocator
            - counts
          - type: 'null'
        replicas:
          anyOf:
          - type: integer
          - type: 'null'
        containers:
          type: array
          items:
            $ref: '#/components/schemas/ContainerFit'
        unchecked:
          type: array
          items:
            type: string
      required:
      - name
      - simulated
      - fits
      - reason
      - message
      - pinned
      - basis
      - replicas
      - containers
      - unchecked
    NodeMap:
      title: NodeMap
      description: |-
        `groups` has a list of cores for each of `frames`. A set is null when it is unknown.

        `mixed` holds the CPUs known to be in a mixed pool. They are not in `reserved`, though the kubelet reserves them.
      type: object
      properties:
        groups:
          type: array
          items:
            type: array
            items:
              type: string
              pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        reserved:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        exclusive:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        offline:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        mixed:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        frames:
          type: array
          items:
            $ref: '#/components/schemas/MapFrame'
      required:
      - groups
      - reserved
      - exclusive
      - offline
      - mixed
      - frames
    NodePool:
      title: NodePool
      description: '`since` is when the pool last changed.'
      type: object
      properties:
        node:
          type: string
        simulated:
          type: boolean
        manager:
          type: string
        name:
          type: string
        role:
          enum:
          - exclusive
          - mixed
          - offline
          - reserved
          - shared
        cpus:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        capacity:
          anyOf:
          - $ref: '#/components/schemas/Capacity'
          - type: 'null'
        since:
          type: string
      required:
      - node
      - simulated
      - manager
      - name
      - role
      - cpus
      - capacity
      - since
    NodePoolPage:
      title: NodePoolPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/NodePool'
      required:
      - next
      - previous
      - results
    NodeSummary:
      title: NodeSummary
      description: |-
        `findings` holds the open ones only, and `severity` the worst of those that are not accepted.

        With `in_gap`, the node was not heard from: its present summary is its last known one, and a past one is unknown.
      type: object
      properties:
        name:
          type: string
        observed_at:
          type: string
        simulated:
          type: boolean
        in_gap:
          type: boolean
        severity:
          anyOf:
          - enum:
            - critical
            - info
            - warning
          - type: 'null'
        has_agent:
          type: boolean
        deleted:
          type: boolean
        labels:
          anyOf:
          - type: object
            additionalProperties:
              type: string
          - type: 'null'
        online:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        managers:
          type: array
          items:
            $ref: '#/components/schemas/Manager'
        capacity:
          anyOf:
          - $ref: '#/components/schemas/Capacity'
          - type: 'null'
        findings:
          type: array
          items:
            $ref: '#/components/schemas/FindingDetail'
        pods:
          type: array
          items:
            type: string
        holders:
          type: object
          additionalProperties:
            type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        map:
          anyOf:
          - $ref: '#/components/schemas/NodeMap'
          - type: 'null'
      required:
      - name
      - observed_at
      - simulated
      - in_gap
      - severity
      - has_agent
      - deleted
      - labels
      - online
      - managers
      - capacity
      - findings
      - pods
      - holders
      - map
    NodeSummaryPage:
      title: NodeSummaryPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/NodeSummary'
      required:
      - next
      - previous
      - results
    Outlier:
      title: Outlier
      description: |-
        A node among the `group_size` nodes whose label `group_by` is `group`.

        `odd` is null where there is nothing to go by. `unknown` names the traits that could not be compared.
      type: object
      properties:
        node:
          type: string
        simulated:
          type: boolean
        group_by:
          anyOf:
          - type: string
          - type: 'null'
        group:
          anyOf:
          - type: string
          - type: 'null'
        group_size:
          type: integer
        odd:
          anyOf:
          - type: boolean
          - type: 'null'
        message:
          type: string
        differences:
          type: array
          items:
            $ref: '#/components/schemas/Difference'
        unknown:
          type: array
          items:
            type: string
      required:
      - node
      - simulated
      - group_by
      - group
      - group_size
      - odd
      - message
      - differences
      - unknown
    OutlierPage:
      title: OutlierPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/Outlier'
      required:
      - next
      - previous
      - results
    PatchedReceiverForm:
      type: object
      description: Refuses unknown fields. A field that is null or empty counts as
        not given.
      properties:
        name:
          type: string
          maxLength: 100
        kind:
          enum:
          - webhook
          - alertmanager
          - email
          - apprise
          type: string
          x-spec-enum-id: a04b5d70229a1058
        url:
          type: string
          default: ''
          description: Never shown again. Email needs none where COREATLAS_SMTP_URL
            is set.
          maxLength: 4000
        secret:
          type: string
          default: ''
          description: 'Never shown again. webhook: the signing key. alertmanager:
            a bearer token.'
          maxLength: 4000
        to:
          type: array
          items:
            type: string
            format: email
          description: 'email: the recipients.'
          maxItems: 50
        enabled:
          type: boolean
          default: true
        default:
          type: boolean
          default: false
          description: Whether the rules that name no receiver notify it.
    PatchedRuleForm:
      type: object
      description: Refuses unknown fields. A field that is null or empty counts as
        not given.
      properties:
        condition:
          enum:
          - finding
          - free_cpus
          - room
          - exhaustion
          type: string
          x-spec-enum-id: 6233fc5b52c570bd
        codes:
          type:
          - array
          - 'null'
          items:
            enum:
            - admission-loop
            - affinity-drift
            - affinity-inherited
            - baseline-lost
            - claim-invalid
            - cmk-lock-stuck
            - core-split
            - cpuset-drift
            - exclusive-overlap
            - granted-cpu-offline
            - host-task-on-exclusive
            - init-stranded
            - irq-on-exclusive
            - isolation-mismatch
            - manager-conflict
            - manager-misconfigured
            - node-silent
            - numa-misaligned
            - pin-missing
            - pinned-throttled
            - pool-exhausted
            - pool-fragmented
            - profile-drift
            - profile-invalid
            - reload-unsafe
            - resize-stuck
            - restart-unsafe
            - shared-pool-empty
            - shared-pool-saturated
            - source-unreadable
            - stale-assignment
            type: string
            x-spec-enum-id: fcd180dd28a4dc0a
          description: 'finding: any of these codes.'
          maxItems: 100
        min_severity:
          enum:
          - info
          - warning
          - critical
          - null
          type:
          - string
          - 'null'
          x-spec-enum-id: e01a8ef9002e3899
          description: 'finding: this severity or a worse one.'
        below:
          type:
          - integer
          - 'null'
          maximum: 1000000000
          minimum: 1
          description: 'free_cpus: a number.'
        below_percent:
          type:
          - number
          - 'null'
          format: double
          description: 'free_cpus: a share of all exclusive CPUs.'
        pods:
          type:
          - integer
          - 'null'
          maximum: 1000000000
          minimum: 1
          description: 'room: how many; 1 by default.'
        size:
          type:
          - integer
          - 'null'
          maximum: 8192
          minimum: 1
          description: 'room: each pod''s CPUs.'
        within_seconds:
          oneOf:
          - type: integer
            minimum: 0
          - type: string
            examples:
            - 5m
          - type: 'null'
          description: 'exhaustion: how soon.'
        per:
          enum:
          - node
          - pool
          - group
          - null
          type:
          - string
          - 'null'
          x-spec-enum-id: 0076a75dca2bb5f7
          description: 'Not for findings: judge each node (the default), pool or group.'
        group_by:
          type:
          - string
          - 'null'
          description: Sum the nodes by this label. Without it, all are one group.
          maxLength: 317
        severity:
          enum:
          - info
          - warning
          - critical
          - null
          type:
          - string
          - 'null'
          x-spec-enum-id: e01a8ef9002e3899
          description: 'Not for findings: the alerts'' severity; warning by default.'
        selector:
          type:
          - string
          - 'null'
          description: Only the nodes whose labels match.
        manager:
          enum:
          - kubelet
          - openshift
          - dra
          - nri
          - koordinator
          - cmk
          - null
          type:
          - string
          - 'null'
          x-spec-enum-id: c4768c0cec6019a3
        pool:
          type:
          - string
          - 'null'
          description: A pool's own name, such as allocatable.
          maxLength: 253
        namespace:
          type:
          - string
          - 'null'
          maxLength: 63
          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
        for_seconds:
          oneOf:
          - type: integer
            minimum: 0
          - type: string
            examples:
            - 5m
          - type: 'null'
          description: How long the condition must last; 0 by default.
        repeat_seconds:
          oneOf:
          - type: integer
            minimum: 0
          - type: string
            examples:
            - 5m
          - type: 'null'
          description: Between reminders; 4 hours by default, and 0 for none.
        name:
          type: string
          maxLength: 100
        enabled:
          type: boolean
          default: true
        receivers:
          type: array
          items:
            type: string
            maxLength: 100
          description: Their names. With none, the default receivers.
          maxItems: 100
    PatchedUserChange:
      type: object
      properties:
        role:
          enum:
          - viewer
          - operator
          - admin
          type: string
          x-spec-enum-id: 2c20b3531715a53a
        password:
          type: string
          maxLength: 1000
        namespaces:
          type:
          - array
          - 'null'
          items:
            type: string
          maxItems: 500
          description: Limits a viewer to these. Null is all of them, and an empty
            list none.
        active:
          type: boolean
          description: An inactive user is signed out and cannot sign in.
    PodDetail:
      title: PodDetail
      description: |-
        The verdict from the dashboard. With `in_gap`, its node is silent and this is the last known state.

        `changes` are the latest events about the pod or its exclusive CPUs, newest first.
      type: object
      properties:
        namespace:
          type: string
        name:
          type: string
        uid:
          anyOf:
          - type: string
          - type: 'null'
        node:
          type: string
        simulated:
          type: boolean
        observed_at:
          type: string
        workload:
          anyOf:
          - type: string
          - type: 'null'
        qos:
          anyOf:
          - enum:
            - BestEffort
            - Burstable
            - Guaranteed
          - type: 'null'
        pinned:
          anyOf:
          - type: boolean
          - type: 'null'
        alone:
          anyOf:
          - type: boolean
          - type: 'null'
        message:
          type: string
        cpus:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        containers:
          type: array
          items:
            $ref: '#/components/schemas/ContainerVerdict'
        neighbours:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Neighbour'
          - type: 'null'
        interrupts:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Interrupt'
          - type: 'null'
        host_tasks:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/HostTask'
          - type: 'null'
        findings:
          type: array
          items:
            $ref: '#/components/schemas/FindingDetail'
        unchecked:
          type: array
          items:
            $ref: '#/components/schemas/Unchecked'
        in_gap:
          type: boolean
        changes:
          type: array
          items:
            $ref: '#/components/schemas/Event'
      required:
      - namespace
      - name
      - uid
      - node
      - simulated
      - observed_at
      - workload
      - qos
      - pinned
      - alone
      - message
      - cpus
      - containers
      - neighbours
      - interrupts
      - host_tasks
      - findings
      - unchecked
      - in_gap
      - changes
    PodMove:
      title: PodMove
      description: A pod to recreate, the exclusive CPUs that it gives up, and where
        it would fit.
      type: object
      properties:
        namespace:
          type: string
        pod:
          type: string
        workload:
          anyOf:
          - type: string
          - type: 'null'
        cpus:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        to:
          type: string
        containers:
          type: array
          items:
            $ref: '#/components/schemas/ContainerFit'
      required:
      - namespace
      - pod
      - workload
      - cpus
      - to
      - containers
    Pool:
      title: Pool
      description: Only an exclusive pool has a capacity.
      type: object
      properties:
        manager:
          type: string
        name:
          type: string
        role:
          enum:
          - exclusive
          - mixed
          - offline
          - reserved
          - shared
        cpus:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        capacity:
          anyOf:
          - $ref: '#/components/schemas/Capacity'
          - type: 'null'
      required:
      - manager
      - name
      - role
      - cpus
      - capacity
    PossibleAlert:
      title: PossibleAlert
      description: '`stale` says that its data has stopped, so that it rests on the
        last known state.'
      type: object
      properties:
        title:
          type: string
        message:
          type: string
        remedy:
          type: string
        url:
          type: string
        finding:
          anyOf:
          - type: string
          - type: 'null'
        holders:
          type: array
          items:
            $ref: '#/components/schemas/Holder'
        other_holders:
          type: integer
        labels:
          type: object
          additionalProperties:
            type: string
        node:
          anyOf:
          - type: string
          - type: 'null'
        code:
          type: string
        severity:
          enum:
          - critical
          - info
          - warning
        simulated:
          type: boolean
        since:
          type: string
        stale:
          type: boolean
      required:
      - title
      - message
      - remedy
      - url
      - finding
      - holders
      - other_holders
      - labels
      - node
      - code
      - severity
      - simulated
      - since
      - stale
    Preflight:
      title: Preflight
      description: '`outcome` is the worse of `restart` and `reload`. `refusals` say
        why the kubelet would not start.'
      type: object
      properties:
        node:
          type: string
        simulated:
          type: boolean
        observed_at:
          type: string
        outcome:
          enum:
          - safe
          - unknown
          - unsafe
        restart:
          enum:
          - safe
          - unknown
          - unsafe
        reload:
          enum:
          - safe
          - unknown
          - unsafe
        refusals:
          type: array
          items:
            $ref: '#/components/schemas/Finding'
        moves:
          type: array
          items:
            $ref: '#/components/schemas/Move'
        unchecked:
          type: array
          items:
            $ref: '#/components/schemas/Unchecked'
      required:
      - node
      - simulated
      - observed_at
      - outcome
      - restart
      - reload
      - refusals
      - moves
      - unchecked
    PreflightPage:
      title: PreflightPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/Preflight'
      required:
      - next
      - previous
      - results
    Problem:
      title: Problem
      type: object
      properties:
        detail:
          type: string
      required:
      - detail
    Receiver:
      title: Receiver
      description: |-
        `address` is a hint without secrets, for admins only, as is `to`.

        `secret` is given once, in the reply that creates a webhook without one.
      type: object
      properties:
        id:
          type: integer
        name:
          type: string
        kind:
          enum:
          - alertmanager
          - apprise
          - email
          - webhook
        enabled:
          type: boolean
        default:
          type: boolean
        address:
          anyOf:
          - type: string
          - type: 'null'
        to:
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
        has_secret:
          type: boolean
        secret:
          anyOf:
          - type: string
          - type: 'null'
        source:
          enum:
          - api
          - default
          - file
        read_only:
          type: boolean
        waiting:
          type: integer
        last_delivered_at:
          anyOf:
          - type: string
          - type: 'null'
        last_error:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - id
      - name
      - kind
      - enabled
      - default
      - address
      - to
      - has_secret
      - secret
      - source
      - read_only
      - waiting
      - last_delivered_at
      - last_error
    ReceiverForm:
      type: object
      description: Refuses unknown fields. A field that is null or empty counts as
        not given.
      properties:
        name:
          type: string
          maxLength: 100
        kind:
          enum:
          - webhook
          - alertmanager
          - email
          - apprise
          type: string
          x-spec-enum-id: a04b5d70229a1058
        url:
          type: string
          default: ''
          description: Never shown again. Email needs none where COREATLAS_SMTP_URL
            is set.
          maxLength: 4000
        secret:
          type: string
          default: ''
          description: 'Never shown again. webhook: the signing key. alertmanager:
            a bearer token.'
          maxLength: 4000
        to:
          type: array
          items:
            type: string
            format: email
          description: 'email: the recipients.'
          maxItems: 50
        enabled:
          type: boolean
          default: true
        default:
          type: boolean
          default: false
          description: Whether the rules that name no receiver notify it.
      required:
      - kind
      - name
    ReceiverPage:
      title: ReceiverPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/Receiver'
      required:
      - next
      - previous
      - results
    RuleDraft:
      type: object
      description: Refuses unknown fields. A field that is null or empty counts as
        not given.
      properties:
        condition:
          enum:
          - finding
          - free_cpus
          - room
          - exhaustion
          type: string
          x-spec-enum-id: 6233fc5b52c570bd
        codes:
          type:
          - array
          - 'null'
          items:
            enum:
            - admission-loop
            - affinity-drift
            - affinity-inherited
            - baseline-lost
            - claim-invalid
            - cmk-lock-stuck
            - core-split
            - cpuset-drift
            - exclusive-overlap
            - granted-cpu-offline
            - host-task-on-exclusive
            - init-stranded
            - irq-on-exclusive
            - isolation-mismatch
            - manager-conflict
            - manager-misconfigured
            - node-silent
            - numa-misaligned
            - pin-missing
            - pinned-throttled
            - pool-exhausted
            - pool-fragmented
            - profile-drift
            - profile-invalid
            - reload-unsafe
            - resize-stuck
            - restart-unsafe
            - shared-pool-empty
            - shared-pool-saturated
            - source-unreadable
            - stale-assignment
            type: string
            x-spec-enum-id: fcd180dd28a4dc0a
          description: 'finding: any of these codes.'
          maxItems: 100
        min_severity:
          enum:
          - info
          - warning
          - critical
          - null
          type:
          - string
          - 'null'
          x-spec-enum-id: e01a8ef9002e3899
          description: 'finding: this severity or a worse one.'
        below:
          type:
          - integer
          - 'null'
          maximum: 1000000000
          minimum: 1
          description: 'free_cpus: a number.'
        below_percent:
          type:
          - number
          - 'null'
          format: double
          description: 'free_cpus: a share of all exclusive CPUs.'
        pods:
          type:
          - integer
          - 'null'
          maximum: 1000000000
          minimum: 1
          description: 'room: how many; 1 by default.'
        size:
          type:
          - integer
          - 'null'
          maximum: 8192
          minimum: 1
          description: 'room: each pod''s CPUs.'
        within_seconds:
          oneOf:
          - type: integer
            minimum: 0
          - type: string
            examples:
            - 5m
          - type: 'null'
          description: 'exhaustion: how soon.'
        per:
          enum:
          - node
          - pool
          - group
          - null
          type:
          - string
          - 'null'
          x-spec-enum-id: 0076a75dca2bb5f7
          description: 'Not for findings: judge each node (the default), pool or group.'
        group_by:
          type:
          - string
          - 'null'
          description: Sum the nodes by this label. Without it, all are one group.
          maxLength: 317
        severity:
          enum:
          - info
          - warning
          - critical
          - null
          type:
          - string
          - 'null'
          x-spec-enum-id: e01a8ef9002e3899
          description: 'Not for findings: the alerts'' severity; warning by default.'
        selector:
          type:
          - string
          - 'null'
          description: Only the nodes whose labels match.
        manager:
          enum:
          - kubelet
          - openshift
          - dra
          - nri
          - koordinator
          - cmk
          - null
          type:
          - string
          - 'null'
          x-spec-enum-id: c4768c0cec6019a3
        pool:
          type:
          - string
          - 'null'
          description: A pool's own name, such as allocatable.
          maxLength: 253
        namespace:
          type:
          - string
          - 'null'
          maxLength: 63
          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
        for_seconds:
          oneOf:
          - type: integer
            minimum: 0
          - type: string
            examples:
            - 5m
          - type: 'null'
          description: How long the condition must last; 0 by default.
        repeat_seconds:
          oneOf:
          - type: integer
            minimum: 0
          - type: string
            examples:
            - 5m
          - type: 'null'
          description: Between reminders; 4 hours by default, and 0 for none.
        name:
          type: string
          default: preview
          maxLength: 100
        enabled:
          type: boolean
          default: true
        receivers:
          type: array
          items:
            type: string
            maxLength: 100
          description: Their names. With none, the default receivers.
          maxItems: 100
      required:
      - condition
    RuleForm:
      type: object
      description: Refuses unknown fields. A field that is null or empty counts as
        not given.
      properties:
        condition:
          enum:
          - finding
          - free_cpus
          - room
          - exhaustion
          type: string
          x-spec-enum-id: 6233fc5b52c570bd
        codes:
          type:
          - array
          - 'null'
          items:
            enum:
            - admission-loop
            - affinity-drift
            - affinity-inherited
            - baseline-lost
            - claim-invalid
            - cmk-lock-stuck
            - core-split
            - cpuset-drift
            - exclusive-overlap
            - granted-cpu-offline
            - host-task-on-exclusive
            - init-stranded
            - irq-on-exclusive
            - isolation-mismatch
            - manager-conflict
            - manager-misconfigured
            - node-silent
            - numa-misaligned
            - pin-missing
            - pinned-throttled
            - pool-exhausted
            - pool-fragmented
            - profile-drift
            - profile-invalid
            - reload-unsafe
            - resize-stuck
            - restart-unsafe
            - shared-pool-empty
            - shared-pool-saturated
            - source-unreadable
            - stale-assignment
            type: string
            x-spec-enum-id: fcd180dd28a4dc0a
          description: 'finding: any of these codes.'
          maxItems: 100
        min_severity:
          enum:
          - info
          - warning
          - critical
          - null
          type:
          - string
          - 'null'
          x-spec-enum-id: e01a8ef9002e3899
          description: 'finding: this severity or a worse one.'
        below:
          type:
          - integer
          - 'null'
          maximum: 1000000000
          minimum: 1
          description: 'free_cpus: a number.'
        below_percent:
          type:
          - number
          - 'null'
          format: double
          description: 'free_cpus: a share of all exclusive CPUs.'
        pods:
          type:
          - integer
          - 'null'
          maximum: 1000000000
          minimum: 1
          description: 'room: how many; 1 by default.'
        size:
          type:
          - integer
          - 'null'
          maximum: 8192
          minimum: 1
          description: 'room: each pod''s CPUs.'
        within_seconds:
          oneOf:
          - type: integer
            minimum: 0
          - type: string
            examples:
            - 5m
          - type: 'null'
          description: 'exhaustion: how soon.'
        per:
          enum:
          - node
          - pool
          - group
          - null
          type:
          - string
          - 'null'
          x-spec-enum-id: 0076a75dca2bb5f7
          description: 'Not for findings: judge each node (the default), pool or group.'
        group_by:
          type:
          - string
          - 'null'
          description: Sum the nodes by this label. Without it, all are one group.
          maxLength: 317
        severity:
          enum:
          - info
          - warning
          - critical
          - null
          type:
          - string
          - 'null'
          x-spec-enum-id: e01a8ef9002e3899
          description: 'Not for findings: the alerts'' severity; warning by default.'
        selector:
          type:
          - string
          - 'null'
          description: Only the nodes whose labels match.
        manager:
          enum:
          - kubelet
          - openshift
          - dra
          - nri
          - koordinator
          - cmk
          - null
          type:
          - string
          - 'null'
          x-spec-enum-id: c4768c0cec6019a3
        pool:
          type:
          - string
          - 'null'
          description: A pool's own name, such as allocatable.
          maxLength: 253
        namespace:
          type:
          - string
          - 'null'
          maxLength: 63
          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
        for_seconds:
          oneOf:
          - type: integer
            minimum: 0
          - type: string
            examples:
            - 5m
          - type: 'null'
          description: How long the condition must last; 0 by default.
        repeat_seconds:
          oneOf:
          - type: integer
            minimum: 0
          - type: string
            examples:
            - 5m
          - type: 'null'
          description: Between reminders; 4 hours by default, and 0 for none.
        name:
          type: string
          maxLength: 100
        enabled:
          type: boolean
          default: true
        receivers:
          type: array
          items:
            type: string
            maxLength: 100
          description: Their names. With none, the default receivers.
          maxItems: 100
      required:
      - condition
      - name
    RulePreview:
      title: RulePreview
      description: |-
        `total` alerts would fire, once they had lasted; `alerts` has the first 100.

        `nodes` are in the rule's scope, and `unknown` of its subjects cannot be judged for lack of data.
      type: object
      properties:
        total:
          type: integer
        nodes:
          type: integer
        unknown:
          type: integer
        alerts:
          type: array
          items:
            $ref: '#/components/schemas/PossibleAlert'
      required:
      - total
      - nodes
      - unknown
      - alerts
    Session:
      title: Session
      description: |-
        `data_dir` is told to admins only, and only where commands need it as `--data-dir`.

        `problem` says, once, why this browser's last single sign-on failed.
      type: object
      properties:
        user:
          anyOf:
          - $ref: '#/components/schemas/SessionUser'
          - type: 'null'
        version:
          type: string
        public_url:
          anyOf:
          - type: string
          - type: 'null'
        data_dir:
          anyOf:
          - type: string
          - type: 'null'
        oidc:
          anyOf:
          - $ref: '#/components/schemas/SingleSignOn'
          - type: 'null'
        problem:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - user
      - version
      - public_url
      - data_dir
      - oidc
      - problem
    SessionUser:
      title: SessionUser
      type: object
      properties:
        name:
          type: string
        role:
          type: string
        namespaces:
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
      required:
      - name
      - role
      - namespaces
    SignIn:
      type: object
      properties:
        username:
          type: string
          maxLength: 150
        password:
          type: string
          maxLength: 1000
        link:
          type: string
          description: The fragment of a sign-in link.
          maxLength: 200
    Silence:
      title: Silence
      description: It covers the alerts that have all the labels in `matchers`, on
        nodes that `selector` selects.
      type: object
      properties:
        id:
          type: integer
        state:
          enum:
          - active
          - ended
          - scheduled
        matchers:
          type: object
          additionalProperties:
            type: string
        selector:
          anyOf:
          - type: string
          - type: 'null'
        comment:
          type: string
        created_by:
          type: string
        starts_at:
          type: string
        expires_at:
          type: string
        ended_by:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - id
      - state
      - matchers
      - selector
      - comment
      - created_by
      - starts_at
      - expires_at
      - ended_by
    SilenceForm:
      type: object
      description: Refuses unknown fields. A field that is null or empty counts as
        not given.
      properties:
        matchers:
          type: object
          additionalProperties:
            type: string
            maxLength: 2000
          description: 'The labels that an alert must have: any of alertname, code,
            severity, node, key, namespace, manager, pool, group, simulated.'
        selector:
          type:
          - string
          - 'null'
          description: Only the nodes whose labels match.
        comment:
          type: string
          description: Why.
          maxLength: 1000
        starts_at:
          type: string
          examples:
          - -1h
          - '2026-01-05T03:14:00Z'
          description: Now by default. RFC 3339, Unix seconds, a date, or relative
            such as `-1h`.
        expires_at:
          type: string
          examples:
          - 7d
          - '2026-01-12T09:00:00Z'
          description: A time, or a duration from now. At most 366 days away.
      required:
      - comment
      - expires_at
    SilencePage:
      title: SilencePage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/Silence'
      required:
      - next
      - previous
      - results
    SingleSignOn:
      title: SingleSignOn
      type: object
      properties:
        label:
          type: string
      required:
      - label
    Source:
      title: Source
      type: object
      properties:
        name:
          type: string
        status:
          enum:
          - absent
          - error
          - ok
        detail:
          type: string
      required:
      - name
      - status
      - detail
    Token:
      title: Token
      description: '`namespaces` is null unless it is a viewer''s that is limited
        to them, and `expires_at` if it never expires.'
      type: object
      properties:
        id:
          type: integer
        name:
          type: string
        role:
          enum:
          - admin
          - agent
          - operator
          - viewer
        namespaces:
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
        created_at:
          type: string
        expires_at:
          anyOf:
          - type: string
          - type: 'null'
        expired:
          type: boolean
      required:
      - id
      - name
      - role
      - namespaces
      - created_at
      - expires_at
      - expired
    TokenPage:
      title: TokenPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/Token'
      required:
      - next
      - previous
      - results
    Topology:
      title: Topology
      description: Groups are ordered by their lowest CPU. `isolated` and `nohz_full`
        are null when the kernel does not say.
      type: object
      properties:
        online:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        offline:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        sockets:
          type: array
          items:
            $ref: '#/components/schemas/Group'
        numa:
          type: array
          items:
            $ref: '#/components/schemas/Group'
        l3:
          type: array
          items:
            $ref: '#/components/schemas/Group'
        cores:
          type: array
          items:
            $ref: '#/components/schemas/Group'
        kinds:
          type: array
          items:
            $ref: '#/components/schemas/CoreKind'
        isolated:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
        nohz_full:
          anyOf:
          - type: string
            pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
          - type: 'null'
      required:
      - online
      - offline
      - sockets
      - numa
      - l3
      - cores
      - kinds
      - isolated
      - nohz_full
    Trait:
      title: Trait
      description: '`values` has one for each node, or null where it is unknown. So
        is `differs` then.'
      type: object
      properties:
        name:
          type: string
        values:
          type: array
          items:
            anyOf:
            - type: string
            - type: 'null'
        differs:
          anyOf:
          - type: boolean
          - type: 'null'
      required:
      - name
      - values
      - differs
    Trend:
      title: Trend
      description: |-
        `free` has a value every `step` seconds from `start`, the last of them for the moment asked about.

        `cpus_per_day` and `runs_out_at` are null unless the history supports them, and `note` says why.
      type: object
      properties:
        start:
          type: string
        step:
          type: number
        free:
          type: array
          items:
            anyOf:
            - type: integer
            - type: 'null'
        cpus_per_day:
          anyOf:
          - type: number
          - type: 'null'
        runs_out_at:
          anyOf:
          - type: string
          - type: 'null'
        note:
          type: string
      required:
      - start
      - step
      - free
      - cpus_per_day
      - runs_out_at
      - note
    Unchecked:
      title: Unchecked
      description: 'A rule that lacked its input: for the given subjects, or for the
        whole node when there are none.'
      type: object
      properties:
        code:
          type: string
        reason:
          type: string
        subjects:
          type: array
          items:
            type: string
      required:
      - code
      - reason
      - subjects
    UncheckedRules:
      title: UncheckedRules
      description: The rules that lack their input on a node, for one reason. Without
        `subjects`, it is the whole node.
      type: object
      properties:
        node:
          type: string
        simulated:
          type: boolean
        reason:
          type: string
        codes:
          type: array
          items:
            type: string
        subjects:
          type: array
          items:
            type: string
      required:
      - node
      - simulated
      - reason
      - codes
      - subjects
    UncheckedRulesPage:
      title: UncheckedRulesPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/UncheckedRules'
      required:
      - next
      - previous
      - results
    UsageSeries:
      title: UsageSeries
      description: |-
        `mean` and `peak` have a row for each of `times` and a percentage for each of `cpus`; null is no data.

        A time is the start of its step. `gaps` are the parts of the period in which the node was not heard from.
      type: object
      properties:
        node:
          type: string
        simulated:
          type: boolean
        step:
          type: integer
        times:
          type: array
          items:
            type: string
        cpus:
          type: array
          items:
            type: integer
        mean:
          type: array
          items:
            anyOf:
            - type: array
              items:
                anyOf:
                - type: number
                - type: 'null'
            - type: 'null'
        peak:
          type: array
          items:
            anyOf:
            - type: array
              items:
                anyOf:
                - type: integer
                - type: 'null'
            - type: 'null'
        gaps:
          type: array
          items:
            $ref: '#/components/schemas/Gap'
      required:
      - node
      - simulated
      - step
      - times
      - cpus
      - mean
      - peak
      - gaps
    User:
      title: User
      description: '`namespaces` is null unless the user is a viewer who is limited
        to them.'
      type: object
      properties:
        id:
          type: integer
        name:
          type: string
        role:
          enum:
          - admin
          - operator
          - viewer
        namespaces:
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
        active:
          type: boolean
        sign_in:
          enum:
          - oidc
          - password
        created_at:
          type: string
        last_sign_in_at:
          anyOf:
          - type: string
          - type: 'null'
      required:
      - id
      - name
      - role
      - namespaces
      - active
      - sign_in
      - created_at
      - last_sign_in_at
    UserPage:
      title: UserPage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/User'
      required:
      - next
      - previous
      - results
    Waste:
      title: Waste
      description: Numbers of exclusive CPUs. `sufficient` is `held` less the three
        kinds; `unjudged` have too few samples.
      type: object
      properties:
        namespace:
          anyOf:
          - type: string
          - type: 'null'
        workload:
          anyOf:
          - type: string
          - type: 'null'
        simulated:
          type: boolean
        held:
          type: integer
        idle:
          type: integer
        stale:
          type: integer
        stranded:
          type: integer
        sufficient:
          type: integer
        unjudged:
          type: integer
        grants:
          type: array
          items:
            $ref: '#/components/schemas/WastedGrant'
      required:
      - namespace
      - workload
      - simulated
      - held
      - idle
      - stale
      - stranded
      - sufficient
      - unjudged
      - grants
    WastePage:
      title: WastePage
      type: object
      properties:
        next:
          anyOf:
          - type: string
          - type: 'null'
        previous:
          anyOf:
          - type: string
          - type: 'null'
        results:
          type: array
          items:
            $ref: '#/components/schemas/Waste'
      required:
      - next
      - previous
      - results
    WastedGrant:
      title: WastedGrant
      description: '`wasted` of its `cpus` could go. An idle one has its load in CPUs,
        and the size that would have sufficed.'
      type: object
      properties:
        kind:
          enum:
          - idle
          - stale
          - stranded
        node:
          type: string
        subject:
          type: string
        cpus:
          type: string
          pattern: ^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$
        wasted:
          type: integer
        sufficient:
          anyOf:
          - type: integer
          - type: 'null'
        mean_used:
          anyOf:
          - type: number
          - type: 'null'
        peak_used:
          anyOf:
          - type: number
          - type: 'null'
        observed_seconds:
          anyOf:
          - type: integer
          - type: 'null'
      required:
      - kind
      - node
      - subject
      - cpus
      - wasted
      - sufficient
      - mean_used
      - peak_used
      - observed_seconds
  securitySchemes:
    cookieAuth:
      type: apiKey
      in: cookie
      name: coreatlas_session
    token:
      type: http
      scheme: bearer
      description: From `coreatlas token create`.
