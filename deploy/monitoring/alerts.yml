groups:
  - name: goldtower
    rules:
      - alert: GoldtowerDown
        expr: absent(goldtower_process_info{process="game"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No game replica is running, so nobody can play.
          runbook: |
            Read the last lines of a game replica's log: one that cannot start says why.
            If replicas are running, Prometheus cannot reach their /metrics.
            Clocks stand still meanwhile, so nobody is losing on time.

      - alert: GoldtowerMatchesFrozen
        expr: max(goldtower_redis_up) == 0
        for: 20s
        labels: {severity: critical}
        annotations:
          summary: No game replica reaches Redis, so no move can be made.
          runbook: |
            The game's log line "redis is unavailable" has the error. Start Redis on its own volume.
            Services reconnect and matches resume by themselves, with their clocks as they were.

      - alert: GoldtowerStoreFault
        expr: max by (fault) (goldtower_store_fault) > 0
        for: 20s
        labels: {severity: critical}
        annotations:
          summary: A store has the fault {{ $labels.fault }}, so no move can be made.
          runbook: |
            For mismatch, Redis or the database was lost or swapped: the game's log says what to do.
            For unfinished_restore, run `goldtower restore` again.
            For redis_disk, free some of Redis's disk. For redis_memory, raise maxmemory.

      - alert: GoldtowerRedisUnsafe
        expr: max by (setting) (goldtower_redis_unsafe_setting{accepted="false"}) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Redis can lose acknowledged moves, by its setting {{ $labels.setting }}.
          runbook: |
            The game's log names the node and the value to set.
            Until then, no new replica starts.

      - alert: GoldtowerCallsFailing
        expr: |
          sum(rate(goldtower_calls_total{code=~"UNAVAILABLE|INTERNAL"}[2m]))
            / sum(rate(goldtower_calls_total[2m])) > 0.05
          unless on () max(goldtower_redis_up) == 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: More than 5% of calls fail.
          runbook: |
            Look at "Store errors". Redis may be full: raise maxmemory, and never allow eviction.
            If it is SQL, play goes on, but accounts cannot sign in.
            For INTERNAL, find "call failed" in the game's log, and roll back a new release.

      - alert: GoldtowerBotsStalled
        expr: max(goldtower_bot_queue_age_seconds) > 5
        for: 20s
        labels: {severity: critical}
        annotations:
          summary: Bots' turns are not being taken from their queue.
          runbook: |
            Check that ai workers are running, and use the same broker and namespace as the game.
            "Bot queue" shows the lane: GOLDTOWER_WORKERS serve quick, GOLDTOWER_HARD_WORKERS hard.
            If they are busy, add more. Until then each bot waits out its time and plays safe.

      - alert: GoldtowerBotsPlayingSafe
        expr: |
          sum(increase(goldtower_bot_fallbacks_total[5m])) > 3
          unless on () max(goldtower_bot_queue_age_seconds) > 5
        for: 6m
        labels: {severity: warning}
        annotations:
          summary: Workers take bots' turns, but their moves do not arrive.
          runbook: |
            Find "bot turn failed" in the workers' log, and check GOLDTOWER_GAME_ADDRESS.
            Find "bot turn not sent" in the game's log, and check GOLDTOWER_BROKER_URL.

      - alert: GoldtowerHintsStalled
        expr: |
          max(goldtower_hint_queue_age_seconds) > 8
          unless on () max(goldtower_bot_queue_age_seconds) > 5
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Hints are not being taken from their queue.
          runbook: |
            Check that some ai process has GOLDTOWER_HINT_WORKERS above 0. If they are busy, add more.
            Matches are not affected.

      - alert: GoldtowerNobodySeated
        expr: |
          sum(goldtower_open_streams{method="FindMatch"}) > 0
          unless on () time() - max(goldtower_pairing_last_pass_timestamp_seconds) < 90
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Players are queuing, and no matchmaker is pairing them.
          runbook: |
            Read the matchmaker's log, and start or restart it. Players keep their waiting time.
            Rooms and matches against bots are not affected.

      - alert: GoldtowerPageDown
        expr: |
          max(max_over_time(goldtower_process_info{process="web"}[1d]))
          unless on () goldtower_process_info{process="web"}
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No web replica is running, so nobody can play in a browser.
          runbook: |
            Read the last lines of a web replica's log: one that cannot start says why.
            Browser players' clocks are running. Their pages reconnect by themselves.

      - alert: GoldtowerPageFailing
        expr: |
          sum(rate(goldtower_web_calls_total{outcome=~"unreachable|fault"}[2m]))
            / sum(rate(goldtower_web_calls_total[2m])) > 0.05
          unless on () (max(goldtower_redis_up) == 0 or absent(goldtower_redis_up))
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: The game is up, but more than 5% of the page's calls fail.
          runbook: |
            Look at "Browser calls". If they are unreachable, check web's GOLDTOWER_GAME_ADDRESS.
            For a fault, find "call failed" in web's log, and roll back a new release.

      - alert: GoldtowerMovesSlow
        expr: |
          histogram_quantile(0.99,
            sum by (le) (rate(goldtower_call_duration_seconds_bucket{method="Play"}[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One move in a hundred takes over half a second.
          runbook: |
            If "Event-loop lag" is high, add game replicas or CPU.
            If not, look at Redis's disk: every move waits for its fsync.

      - alert: GoldtowerRedisStalling
        expr: |
          max(increase(goldtower_redis_duration_seconds_count[15m])
            - ignoring (le) increase(goldtower_redis_duration_seconds_bucket{le="1.0"}[15m])) > 2.5
          unless on () max(goldtower_redis_up) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Redis has kept players waiting for over a second, again and again.
          runbook: |
            The log lines "redis was slow" give the times. Compare them with Redis's SLOWLOG and its
            machine's disk. If "Event-loop lag" is as high, it is our process that lacks CPU.

      - alert: GoldtowerSqlSlow
        expr: |
          histogram_quantile(0.95, sum by (le) (rate(goldtower_sql_duration_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One transaction in twenty takes over a second.
          runbook: |
            Play goes on, but signing in, histories and ratings are slow.
            Look at the database's load and locks. A trace names the slow query.

      - alert: GoldtowerSqlDamaged
        expr: max by (file) (goldtower_sql_damaged) > 0
        labels: {severity: critical}
        annotations:
          summary: The SQLite file {{ $labels.file }} is damaged.
          runbook: |
            Finished matches wait in Redis. Stop, and restore a backup with `goldtower restore`,
            or save the rest of the file with sqlite3's .recover. Then check the disk.

      - alert: GoldtowerTournamentStuck
        expr: sum(rate(goldtower_tournament_failures_total[2m])) > 0
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: A tournament cannot go on.
          runbook: |
            Find "tournament failed" in the game's log, and roll back a new release.
            It is tried again every few seconds, and its tables play on meanwhile.

      - alert: GoldtowerRatingsLate
        expr: max(goldtower_archive_backlog_age_seconds) > 120
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: Finished matches are not reaching the database.
          runbook: |
            Find "consumer put off" or "consumer failed" in the game's log, and mend SQL.
            Nothing is lost: each match waits in Redis, so watch Redis's memory.

      - alert: GoldtowerNoticesLate
        expr: max(goldtower_outbox_age_seconds) > 300
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: Mail or push messages are due, and are not going out.
          runbook: |
            Check that a notifier is running, with the game's Redis, broker, namespace and SQL.
            "Outbox" shows the channel. If "Deliveries" shows failures, read the notifier's log.
            Nothing is lost, but clocks in days are running for players who have not been told.

      - alert: GoldtowerNoticesFailing
        expr: |
          sum by (channel) (increase(goldtower_deliveries_total{outcome="failed"}[30m])) > 3
          unless sum by (channel) (increase(goldtower_deliveries_total{outcome="sent"}[30m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Every delivery on the channel {{ $labels.channel }} fails.
          runbook: |
            The notifier's log has the error. For push, check that it may connect to port 443.
            For any other, check GOLDTOWER_SMTP_URL and the mail server.
            A failed delivery is tried again by itself.

      - alert: GoldtowerMatchesAborted
        expr: sum(increase(goldtower_matches_ended_total{ending="aborted"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: The server aborted a match that it could not go on with.
          runbook: |
            Find "match failed" in the game's log. Its players are free, and it is not rated.
            Its keys stay in Redis for ten minutes: copy them for the bug report.
