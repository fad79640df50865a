# For `promtool test rules`. Each case names every alert that fires, so a false alarm fails it too.
rule_files: [alerts.yml]
evaluation_interval: 15s
tests:
  - name: all is well
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_pairing_last_pass_timestamp_seconds', values: '0+60x20'}
      - {series: 'goldtower_redis_up{instance="a"}', values: '1x20'}
      - {series: 'goldtower_redis_up{instance="b"}', values: '0x20'}
      - {series: 'goldtower_calls_total{code="OK"}', values: '0+1000x20'}
      - {series: 'goldtower_calls_total{code="UNAVAILABLE"}', values: '0+10x20'}
      - {series: 'goldtower_calls_total{code="INVALID_ARGUMENT"}', values: '0+500x20'}
      - {series: 'goldtower_open_streams{method="FindMatch"}', values: '3x20'}
      - {series: 'goldtower_bot_queue_age_seconds', values: '1x20'}
      - {series: 'goldtower_archive_backlog_age_seconds', values: '2x20'}
      - {series: 'goldtower_matches_ended_total{ending="dodged"}', values: '0+1x20'}
      - {series: 'goldtower_outbox_age_seconds{channel="mail"}', values: '20x20'}
      - {series: 'goldtower_deliveries_total{channel="push",outcome="sent"}', values: '0+5x20'}
      - {series: 'goldtower_deliveries_total{channel="push",outcome="failed"}', values: '0+1x20'}
      - {series: 'goldtower_deliveries_total{channel="mail",outcome="refused"}', values: '0+1x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: every game replica is gone
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x5 stale'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerDown"}', value: 1}]

  - name: Redis is gone, and only that is reported
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_redis_up', values: '0x20'}
      - {series: 'goldtower_calls_total{code="UNAVAILABLE"}', values: '0+100x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerMatchesFrozen"}', value: 1}]

  - name: a tenth of calls fail
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_calls_total{code="OK"}', values: '0+900x20'}
      - {series: 'goldtower_calls_total{code="INTERNAL"}', values: '0+100x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerCallsFailing"}', value: 1}]

  - name: the workers are gone
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_bot_queue_age_seconds', values: '0+60x20'}
      - {series: 'goldtower_hint_queue_age_seconds', values: '0+60x20'}
      - {series: 'goldtower_bot_fallbacks_total', values: '0+10x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerBotsStalled"}', value: 1}]

  - name: no worker serves hints
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_bot_queue_age_seconds{lane="quick"}', values: '0x20'}
      - {series: 'goldtower_hint_queue_age_seconds', values: '0+60x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerHintsStalled"}', value: 1}]

  - name: the workers cannot reach the game
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_bot_queue_age_seconds', values: '0x20'}
      - {series: 'goldtower_bot_fallbacks_total', values: '0+10x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerBotsPlayingSafe"}', value: 1}]

  - name: the matchmaker is gone
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_open_streams{method="FindMatch"}', values: '3x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerNobodySeated"}', value: 1}]

  - name: moves are slow
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_call_duration_seconds_bucket{method="Play",le="0.5"}', values: '0+90x20'}
      - {series: 'goldtower_call_duration_seconds_bucket{method="Play",le="1.0"}', values: '0+100x20'}
      - {series: 'goldtower_call_duration_seconds_bucket{method="Play",le="+Inf"}', values: '0+100x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerMovesSlow"}', value: 1}]

  - name: SQL is gone
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_archive_backlog_age_seconds', values: '0+60x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerRatingsLate"}', value: 1}]

  - name: the notifier is gone
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_outbox_age_seconds{channel="push"}', values: '0+60x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerNoticesLate"}', value: 1}]

  - name: the mail server is gone, while pushes go out
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_deliveries_total{channel="push",outcome="sent"}', values: '0+5x20'}
      - {series: 'goldtower_deliveries_total{channel="mail",outcome="sent"}', values: '7x20'}
      - {series: 'goldtower_deliveries_total{channel="mail",outcome="failed"}', values: '0+1x20'}
    promql_expr_test:
      - expr: count by (alertname, channel) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerNoticesFailing",channel="mail"}', value: 1}]

  - name: a match was aborted
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_matches_ended_total{ending="aborted"}', values: '0x15 1x5'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerMatchesAborted"}', value: 1}]

  - name: every web replica is gone
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_process_info{process="web"}', values: '1x5 stale'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerPageDown"}', value: 1}]

  - name: web cannot reach a game that is well
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_process_info{process="web"}', values: '1x20'}
      - {series: 'goldtower_redis_up', values: '1x20'}
      - {series: 'goldtower_web_calls_total{outcome="unreachable"}', values: '0+100x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerPageFailing"}', value: 1}]

  - name: Redis stalls once a minute
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_redis_duration_seconds_count', values: '0+1000x20'}
      - {series: 'goldtower_redis_duration_seconds_bucket{le="1.0"}', values: '0+999x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerRedisStalling"}', value: 1}]

  - name: SQL is slow
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_sql_duration_seconds_bucket{le="1.0"}', values: '0+5x20'}
      - {series: 'goldtower_sql_duration_seconds_bucket{le="2.5"}', values: '0+10x20'}
      - {series: 'goldtower_sql_duration_seconds_bucket{le="+Inf"}', values: '0+10x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerSqlSlow"}', value: 1}]

  - name: Redis comes back empty, with stock settings
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_store_fault{fault="mismatch"}', values: '1x20'}
      - {series: 'goldtower_redis_unsafe_setting{setting="appendonly", accepted="false"}', values: '1x20'}
      - {series: 'goldtower_redis_unsafe_setting{setting="appendfsync", accepted="true"}', values: '1x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="GoldtowerStoreFault"}', value: 1}
          - {labels: '{alertname="GoldtowerRedisUnsafe"}', value: 1}

  - name: a SQLite file is damaged
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_sql_damaged{file="goldtower.db"}', values: '1x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerSqlDamaged"}', value: 1}]

  - name: a tournament fails again and again
    interval: 1m
    input_series:
      - {series: 'goldtower_process_info{process="game"}', values: '1x20'}
      - {series: 'goldtower_tournament_failures_total', values: '0+12x20'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="GoldtowerTournamentStuck"}', value: 1}]
